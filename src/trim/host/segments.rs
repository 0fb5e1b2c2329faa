//! Statistics of the segments of a slice: in batches, or by three passes over one that is too long.

use bytemuck::{cast_slice, cast_slice_mut};

use super::SORTING_BYTES_A_SAMPLE;
use crate::element::{Element, Format};
use crate::error::{Result, check_at_most};
use crate::gpu::{Arguments, Context};
use crate::host::segments::{Limits, Rows, run_in_batches};
use crate::host::{Budget, Job, Part};
use crate::plan::Work;
use crate::shader::codes::LongStep;
use crate::trim::plan::long_segment::{BINS, Pass, Search};
use crate::trim::plan::{Rule, SegmentTask};
use crate::trim::tuning;

/// `offsets` have been checked, and the outputs have an element for each segment.
pub(in crate::trim) async fn run<T: Element>(
    gpu: &Context,
    task: SegmentTask,
    offsets: &[u32],
    samples: &[T],
    results: &mut [f32],
    mut counts: Option<&mut [u32]>,
) -> Result<()> {
    let SegmentTask { format, recipe, min_count } = task;
    if samples.len() > i32::MAX as usize {
        let lens = offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        check_at_most("the length of one segment", lens.max().unwrap_or(0), i32::MAX as usize)?;
    }
    let profile = gpu.profile();
    let longest = Budget::of(gpu)
        .holds(SORTING_BYTES_A_SAMPLE)
        .min(profile.max_len(Format::F32) - 1)
        .min(profile.get(tuning::SORTED_SEGMENT));
    // Each segment of a batch takes room too.
    let usual = (longest / 2).min(profile.get(tuning::BATCH_SAMPLES));
    let limits = Limits { segments: usual, positions: usual, longest };

    let counted = counts.is_some();
    let input = Rows { name: "samples", bytes: cast_slice(samples), row_bytes: format.bytes };
    let words = |name, bytes| Rows { name, bytes, row_bytes: 4 };
    let mut outputs = vec![words("results", cast_slice_mut(results))];
    outputs.extend(counts.as_deref_mut().map(|counts| words("counts", cast_slice_mut(counts))));
    let plan = |work: &mut Work, segments, samples| task.plan(work, [samples, segments], counted);
    for (segment, part) in run_in_batches(gpu, offsets, limits, Some(input), outputs, plan).await? {
        let samples = &samples[offsets[segment] as usize..offsets[segment + 1] as usize];
        let rule = Rule { recipe, min_count: min_count.unwrap_or(samples.len()), full: 0 };
        let (result, count) = select(gpu, rule, samples, longest, part).await?;
        results[segment] = result;
        counts.iter_mut().for_each(|counts| counts[segment] = count);
        part.report(gpu, 1.0);
    }
    Ok(())
}

/// The result and the count of one segment, whose samples go to the GPU `chunk_len` at a time.
async fn select<T: Element>(
    gpu: &Context,
    rule: Rule,
    samples: &[T],
    chunk_len: usize,
    part: Part,
) -> Result<(f32, u32)> {
    let mut job = Job::new(gpu, Arguments::default());
    let (step, cuts) = (LongStep::TallyHighHalves, Default::default());
    let first = Pass { format: Format::of::<T>(), rule, step, cuts };
    pass(&mut job, first, samples, chunk_len, part.share(0..1, 3)).await?;
    let tallies = job.read::<u32>("tallies").await?;
    let present = tallies.iter().map(|&tally| tally as usize).sum();
    let (cut, kept) = rule.recipe.low_and_kept(present);
    if kept == 0 || present < rule.min_count {
        return Ok((f32::NAN, 0));
    }
    let [low, high] =
        [Search::new(cut).narrowed(&tallies)?, Search::new(cut + kept - 1).narrowed(&tallies)?];

    let second = Pass { step: LongStep::TallyLowHalves, cuts: [low, high], ..first };
    pass(&mut job, second, samples, chunk_len, part.share(1..2, 3)).await?;
    let tallies = job.read("tallies").await?;
    let high_tallies = if high.prefix == low.prefix { &tallies } else { &tallies[BINS..] };
    let cuts = [low.narrowed(&tallies)?, high.narrowed(high_tallies)?];

    pass(
        &mut job,
        Pass { step: LongStep::Add, cuts, ..first },
        samples,
        chunk_len,
        part.share(2..3, 3),
    )
    .await?;
    let last = Pass { step: LongStep::Finish, cuts, rule: Rule { full: present, ..rule }, ..first };
    pass(&mut job, last, &samples[..1], 1, part.share(3..3, 3)).await?;
    Ok((job.read("results").await?[0], job.read("counts").await?[0]))
}

async fn pass<T: Element>(
    job: &mut Job<'_>,
    pass: Pass,
    samples: &[T],
    chunk_len: usize,
    part: Part,
) -> Result<()> {
    for (index, chunk) in samples.chunks(chunk_len).enumerate() {
        job.plan(|work: &mut Work| pass.plan(work, chunk.len(), index == 0))?;
        job.upload("samples", chunk).await?;
        job.submit(part.share(index..index + 1, samples.len().div_ceil(chunk_len))).await?;
    }
    Ok(())
}
