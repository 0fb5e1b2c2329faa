//! One set of samples that the GPU cannot hold. Its cuts come from tallies, in a few passes over it.

use super::data::Answer;
use super::{Samples, longest_sorted, paging};
use crate::error::Result;
use crate::gpu::{Arguments, Context};
use crate::host::{Job, Part};
use crate::plan::Work;
use crate::shader::Held;
use crate::shader::codes::Measured;
use crate::trim::measure::Measures;
use crate::trim::plan::EachFrame;
use crate::trim::plan::long::LongSet;
use crate::trim::request::Request;
use crate::trim::{Statistic, Trim};

pub(super) async fn run(
    gpu: &Context,
    request: Request,
    samples: Samples<'_>,
    part: Part,
) -> Result<Answer> {
    let calibrated = [EachFrame::Scale, EachFrame::Offset].map(|which| samples.has(which.name()));
    let set = LongSet { request, len: samples.len(), calibrated };
    let answer = if request.needs_order() {
        by_sorting(gpu, set, &samples, part).await?
    } else {
        by_tallies(gpu, set, &samples, part).await?
    };
    part.report(gpu, 1.0);
    Ok(answer)
}

async fn by_sorting(
    gpu: &Context,
    set: LongSet,
    samples: &Samples<'_>,
    part: Part,
) -> Result<Answer> {
    let Request { recipe, measures, types, .. } = set.request;
    let ((mut results, count), trim) =
        paging::judge(gpu, set, samples, part.share(0..2, 3)).await?;
    if let Some(plane) = measures.plane(Measured::Statistic).filter(|_| recipe.is_mean()) {
        // Once clipping has found its cuts, it is a trim.
        let recipe =
            recipe.clip.map_or(recipe, |_| Statistic::from(Trim::counts(trim[0], trim[1])).into());
        let request = Request { recipe, measures: Measures::default(), ..set.request };
        let (mean, _) =
            by_tallies(gpu, LongSet { request, ..set }, samples, part.share(2..3, 3)).await?;
        results[plane * types.result.bytes..][..mean.len()].copy_from_slice(&mean);
    }
    Ok((results, count))
}

async fn by_tallies(
    gpu: &Context,
    mut set: LongSet,
    samples: &Samples<'_>,
    part: Part,
) -> Result<Answer> {
    let chunk_len = longest_sorted(gpu, set.request.types);
    // As keys of their own width, short integers take fewer passes.
    if set.calibrated == [false; 2] {
        set.request.types.held = Held::AnyType;
    }
    let (mut job, passes) = (Job::new(gpu, Arguments::default()), set.passes(gpu.profile())?);
    let chunks = set.len.div_ceil(chunk_len);
    let (all, mut done) = (chunks * passes.iter().filter(|pass| pass.reads()).count(), 0);
    for pass in passes {
        let len = if pass.reads() { set.len } else { 1 };
        for start in (0..len).step_by(chunk_len) {
            let chunk = samples.slice(start..len.min(start + chunk_len));
            job.plan(|work: &mut Work| set.tally(work, pass, chunk.len(), start == 0))?;
            if pass.reads() {
                chunk.upload_all(&mut job).await?;
            }
            let before = done;
            done += usize::from(pass.reads());
            job.submit(part.share(before..done, all)).await?;
        }
    }
    Ok((job.read("results").await?, job.read("counts").await?[0]))
}
