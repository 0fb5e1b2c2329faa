//! Takes segments to the GPU in batches of whole ones.

use std::ops::Range;

use super::job::Job;
use super::progress::Part;
use super::trial::plan_after_trial;
use crate::error::Result;
use crate::gpu::{Arguments, Context};
use crate::plan::Work;

/// How much a batch may hold. A position is one row of the input.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// With 0, every segment is too long.
    pub segments: usize,
    pub positions: usize,
    /// A segment of up to this many positions may be a batch of its own.
    pub longest: usize,
}

/// The argument with this name, as rows of bytes: a row for each position, or for each segment.
pub(crate) struct Rows<S> {
    pub name: &'static str,
    pub bytes: S,
    pub row_bytes: usize,
}

/// Runs `plan(work, segments, positions)` on each batch, whose `offsets` start at 0.
///
/// Returns the segments that are too long for any batch, which it leaves out, each with its part of
/// the call. Progress counts positions.
pub(crate) async fn run_in_batches(
    gpu: &Context,
    offsets: &[u32],
    limits: Limits,
    input: Option<Rows<&[u8]>>,
    mut outputs: Vec<Rows<&mut [u8]>>,
    plan: impl Fn(&mut Work, usize, usize) -> Result<()>,
) -> Result<Vec<(usize, Part)>> {
    let positions =
        |batch: &Range<usize>| offsets[batch.start] as usize..offsets[batch.end] as usize;
    let is_too_long =
        |batch: &Range<usize>| positions(batch).len() > limits.longest || limits.segments == 0;
    let batches = batches(offsets, limits);
    let (mut most_segments, mut most_positions) = (0, 0);
    for batch in batches.iter().filter(|batch| !is_too_long(batch)) {
        most_segments = most_segments.max(batch.len());
        most_positions = most_positions.max(positions(batch).len());
    }
    let largest =
        plan_after_trial(gpu, |work: &mut Work| plan(work, most_segments, most_positions)).await?;
    let mut job = Job::new(gpu, Arguments::default());
    job.load(largest)?;

    let (mut too_long, mut rebased) = (Vec::new(), Vec::new());
    let (total, mut done) = (positions(&(0..offsets.len() - 1)).len(), 0);
    Part::whole(total).report(gpu, 0.0);
    let mut next_part = |batch: &Range<usize>| {
        done += positions(batch).len();
        Part::whole(total).share(done - positions(batch).len()..done, total)
    };
    for batch in batches {
        let mut destinations = Vec::new();
        for Rows { name, bytes, row_bytes } in &mut outputs {
            destinations
                .extend(bytes.split_off_mut(..batch.len() * *row_bytes).map(|rows| (*name, rows)));
        }
        if is_too_long(&batch) {
            too_long.push(batch);
            continue;
        }
        let Range { start, end } = positions(&batch);
        job.plan(|work: &mut Work| plan(work, batch.len(), end - start))?;
        let mut own = &offsets[batch.start..=batch.end];
        if start > 0 {
            rebased.clear();
            rebased.extend(own.iter().map(|offset| offset - start as u32));
            own = &rebased;
        }
        job.upload("offsets", own).await?;
        if let Some(Rows { name, bytes, row_bytes }) = input {
            job.upload(name, &bytes[start * row_bytes..end * row_bytes]).await?;
        }
        job.submit(next_part(&batch)).await?;
        for (name, rows) in destinations {
            job.download(name, rows).await?;
        }
    }
    job.finish().await?;
    Ok(too_long.iter().map(|batch| (batch.start, next_part(batch))).collect())
}

/// The segments of each batch: as many as fit, and at least one.
fn batches(offsets: &[u32], limits: Limits) -> Vec<Range<usize>> {
    let (mut batches, mut first) = (Vec::new(), 0);
    while first + 1 < offsets.len() {
        let fits = |end: &u32| (end - offsets[first]) as usize <= limits.positions;
        let segments = offsets[first + 1..].partition_point(fits).min(limits.segments).max(1);
        batches.push(first..first + segments);
        first += segments;
    }
    batches
}
