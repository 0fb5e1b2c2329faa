//! Statistics of the segments of a slice, in batches. One that is too long for any goes on its own.

use super::{Outputs, Samples, long, longest_sorted};
use crate::error::{Result, check_at_most};
use crate::gpu::Context;
use crate::host::segments::{Limits, run_in_batches};
use crate::plan::Work;
use crate::trim::plan::{LONGEST_SET, SetTask, Sets};
use crate::trim::request::Request;

/// The most samples of a batch: enough to fill a GPU, and few enough for the next to travel meanwhile.
const USUAL_BATCH: usize = 1 << 23;

/// `offsets` have been checked.
pub(in crate::trim) async fn run(
    gpu: &Context,
    request: Request,
    offsets: &[u32],
    samples: Samples<'_>,
    mut outputs: Outputs<'_>,
) -> Result<()> {
    if samples.len() > LONGEST_SET {
        let lens = offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        check_at_most("the length of one segment", lens.max().unwrap_or(0), LONGEST_SET)?;
    }
    let longest = longest_sorted(gpu, request.types);
    let positions = (longest / 2).min(USUAL_BATCH);
    let limits = Limits { segments: positions.div_ceil(super::SAMPLES_A_SET), positions, longest };

    let counted = outputs.counts.is_some();
    let plan = |work: &mut Work, count, samples| {
        SetTask { request, sets: Sets::Segments, samples, count, counted }.plan(work)
    };
    let (inputs, rows) = (samples.arrays.clone(), outputs.rows(0..outputs.len));
    for (segment, part) in run_in_batches(gpu, offsets, limits, inputs, rows, plan).await? {
        let samples = samples.slice(offsets[segment] as usize..offsets[segment + 1] as usize);
        outputs.put(segment, long::run(gpu, request, samples, part).await?);
    }
    Ok(())
}
