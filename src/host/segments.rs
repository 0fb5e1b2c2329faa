//! Takes segments to the GPU in batches of whole ones.

use std::collections::BTreeMap;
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
#[derive(Clone, Copy)]
pub(crate) struct Rows<S> {
    pub name: &'static str,
    pub bytes: S,
    pub row_bytes: usize,
}

impl<'a> Rows<&'a [u8]> {
    pub(crate) fn of(&self, rows: &Range<usize>) -> &'a [u8] {
        &self.bytes[rows.start * self.row_bytes..rows.end * self.row_bytes]
    }
}

/// Runs `plan(work, segments, positions)` on each batch, whose `offsets` start at 0. Outputs that
/// share a name lie end to end in its array.
///
/// Returns the segments that are too long for any batch, which it leaves out, each with its part of
/// the call. Progress counts positions.
pub(crate) async fn run_in_batches(
    gpu: &Context,
    offsets: &[u32],
    limits: Limits,
    inputs: Vec<Rows<&[u8]>>,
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
        let mut destinations = BTreeMap::<_, Vec<_>>::new();
        for Rows { name, bytes, row_bytes } in &mut outputs {
            let rows = bytes.split_off_mut(..batch.len() * *row_bytes);
            destinations.entry(*name).or_default().extend(rows);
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
        for rows in &inputs {
            job.upload(rows.name, rows.of(&(start..end))).await?;
        }
        job.submit(next_part(&batch)).await?;
        for (name, rows) in destinations {
            job.download_pieces(name, rows).await?;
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
