//! Statistics of the segments of a slice: in batches, or by several passes over one that is too long.

use bytemuck::{cast_slice, cast_slice_mut};

use super::sorting_bytes;
use crate::element::{Element, from_raw};
use crate::error::{Result, check_at_most};
use crate::gpu::{Arguments, Context};
use crate::host::segments::{Limits, Rows, run_in_batches};
use crate::host::{Budget, Job, Part};
use crate::plan::Work;
use crate::shader::codes::LongStep;
use crate::trim::plan::long_segment::{BINS, Pass, Search, TALLIED_BITS};
use crate::trim::plan::{Rule, SegmentTask, Types};
use crate::trim::tuning;

/// `offsets` have been checked, and the outputs have an element for each segment.
pub(in crate::trim) async fn run<T: Element, O: Element>(
    gpu: &Context,
    task: SegmentTask,
    offsets: &[u32],
    samples: &[T],
    results: &mut [O],
    mut counts: Option<&mut [u32]>,
) -> Result<()> {
    let SegmentTask { types, recipe, min_count } = task;
    if samples.len() > i32::MAX as usize {
        let lens = offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        check_at_most("the length of one segment", lens.max().unwrap_or(0), i32::MAX as usize)?;
    }
    let profile = gpu.profile();
    let longest = Budget::of(gpu)
        .holds(sorting_bytes(types))
        .min(profile.max_len(types.in_scratch()) - 1)
        .min(profile.get(tuning::SORTED_SEGMENT));
    // Each segment of a batch takes room too.
    let usual = (longest / 2).min(profile.get(tuning::BATCH_SAMPLES));
    let limits = Limits { segments: usual, positions: usual, longest };

    let counted = counts.is_some();
    let input = Rows { name: "samples", bytes: cast_slice(samples), row_bytes: size_of::<T>() };
    let mut outputs =
        vec![Rows { name: "results", bytes: cast_slice_mut(results), row_bytes: size_of::<O>() }];
    let of_counts = |counts| Rows { name: "counts", bytes: cast_slice_mut(counts), row_bytes: 4 };
    outputs.extend(counts.as_deref_mut().map(of_counts));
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
async fn select<T: Element, O: Element>(
    gpu: &Context,
    rule: Rule,
    samples: &[T],
    chunk_len: usize,
    part: Part,
) -> Result<(O, u32)> {
    let mut job = Job::new(gpu, Arguments::default());
    let types = Types::of::<T, O>();
    let tallying = types.sample.bits().div_ceil(TALLIED_BITS) as usize;
    let share = |at: usize| part.share(at..at + 1, tallying + 1);
    let mut next = Pass { types, rule, step: LongStep::Tally, known: 0, cuts: Default::default() };
    for at in 0..tallying {
        pass(&mut job, next, samples, chunk_len, share(at)).await?;
        let tallies = job.read::<u32>("tallies").await?;
        if at == 0 {
            let present = tallies.iter().map(|&tally| tally as usize).sum();
            let (cut, kept) = rule.recipe.low_and_kept(present);
            if kept == 0 || present < rule.min_count {
                return Ok((from_raw(types.result.nan()), 0));
            }
            (next.rule.full, next.cuts) = (present, [cut, cut + kept - 1].map(Search::new));
        }
        let [low, high] = next.cuts;
        let of_high = if high.prefix == low.prefix { &tallies } else { &tallies[BINS..] };
        next.cuts = [low.narrowed(next.known, &tallies)?, high.narrowed(next.known, of_high)?];
        next.known += TALLIED_BITS;
    }
    pass(&mut job, Pass { step: LongStep::Add, ..next }, samples, chunk_len, share(tallying))
        .await?;
    let last = Pass { step: LongStep::Finish, ..next };
    pass(&mut job, last, &samples[..1], 1, part.share(1..1, 1)).await?;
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
