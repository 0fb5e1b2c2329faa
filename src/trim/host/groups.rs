//! Statistics of the groups of a slice. Where the GPU cannot hold them all, the host first deals the
//! samples into bands of neighbouring groups.

use std::ops::Range;

use super::{Outputs, SAMPLES_A_SET, Samples, long, longest_sorted};
use crate::call::Call;
use crate::error::{Result, check_at_most, check_len};
use crate::gpu::Context;
use crate::host::segments::Rows;
use crate::host::{IndexSlice, Part, zeroed};
use crate::plan::Work;
use crate::trim::plan::{LONGEST_SET, SetTask, Sets};
use crate::trim::request::Request;

/// Bands are made of up to this many ranges of groups, whose counts stay in the cache.
const MOST_RANGES: usize = 4096;

/// With `groups`, every index must be below that.
pub(in crate::trim) fn check_indices(
    indices: IndexSlice<'_>,
    samples: usize,
    groups: Option<usize>,
) -> Result<()> {
    check_len("indices", indices.len(), samples)?;
    let Some(groups) = groups else { return Ok(()) };
    indices.bad(groups)?.1.map_or(Ok(()), |position| Err(indices.refusal(position, groups)))
}

/// The samples of some groups, with indices that count from the first of those.
struct Band {
    groups: Range<usize>,
    indices: Vec<u32>,
    arrays: Vec<Rows<Vec<u8>>>,
}

struct Run<'a, 'b> {
    gpu: &'a Context,
    request: Request,
    outputs: Outputs<'b>,
    /// The samples that the GPU has room for.
    room: usize,
    /// The samples that are done with, and all of them.
    progress: Range<usize>,
}

pub(in crate::trim) async fn run(
    gpu: &Context,
    request: Request,
    indices: IndexSlice<'_>,
    samples: Samples<'_>,
    outputs: Outputs<'_>,
) -> Result<()> {
    let (groups, room, total) = (outputs.len, longest_sorted(gpu, request.types), samples.len());
    check_at_most("the number of groups", groups, u32::MAX as usize)?;
    let mut run = Run { gpu, request, outputs, room, progress: 0..total };
    Part::whole(total).report(gpu, 0.0);
    let mut bands = run.take(0..groups, indices, samples, false).await?;
    while let Some(Band { groups, indices, arrays }) = bands.pop() {
        let samples = arrays.iter().fold(Samples::none(indices.len()), |samples, rows| {
            samples.with(rows.name, &rows.bytes, rows.row_bytes)
        });
        bands.extend(run.take(groups, IndexSlice::new(&indices), samples, true).await?);
    }
    Part::whole(total).report(gpu, 1.0);
    Ok(())
}

impl Run<'_, '_> {
    fn fits(&self, samples: usize, groups: usize) -> bool {
        samples.saturating_add(groups.saturating_mul(SAMPLES_A_SET)) <= self.room
    }

    /// Gives the results of these groups, or else smaller bands. One that `is_dealt` has no bad index.
    async fn take(
        &mut self,
        groups: Range<usize>,
        indices: IndexSlice<'_>,
        samples: Samples<'_>,
        is_dealt: bool,
    ) -> Result<Vec<Band>> {
        let (gpu, request, len) = (self.gpu, self.request, samples.len());
        let (fits, is_single) = (self.fits(len, groups.len()), is_dealt && groups.len() == 1);
        if !fits && !is_single {
            return self.deal(groups, &indices.narrow()?, &samples);
        }
        let Range { start, end } = self.progress;
        let part = Part::whole(end).share(start..start + len, end);
        self.progress.start += len;
        if !fits {
            check_at_most("the number of samples in one group", len, LONGEST_SET)?;
            self.outputs.put(groups.start, long::run(gpu, request, samples, part).await?);
        } else if !groups.is_empty() {
            let (count, counted) = (groups.len(), self.outputs.counts.is_some());
            let task = SetTask { request, sets: Sets::Groups, samples: len, count, counted };
            let mut job = Call::new(gpu, |work: &mut Work| task.plan(work)).start().await?;
            samples.upload_all(&mut job).await?;
            job.upload_indices("indices", indices).await?;
            job.submit(part).await?;
            let mut rows = self.outputs.rows(groups);
            if let Some(counts) = rows.pop_if(|_| counted) {
                job.download("counts", counts.bytes).await?;
            }
            job.download_pieces("results", rows.into_iter().map(|rows| rows.bytes).collect())
                .await?;
            job.finish().await?;
        }
        Ok(Vec::new())
    }

    /// Each band fits, or has only one range of groups.
    fn deal(
        &self,
        groups: Range<usize>,
        indices: &[u32],
        samples: &Samples<'_>,
    ) -> Result<Vec<Band>> {
        let shift = groups.len().div_ceil(MOST_RANGES).next_power_of_two().ilog2();
        let good =
            || indices.iter().enumerate().filter(|&(_, &index)| (index as usize) < groups.len());
        let mut counts = vec![0; groups.len().div_ceil(1 << shift)];
        good().for_each(|(_, &index)| counts[(index >> shift) as usize] += 1);

        let (mut spans, mut band_of) = (Vec::<(Range<usize>, usize)>::new(), Vec::new());
        for (range, count) in counts.into_iter().enumerate() {
            let own = range << shift..((range + 1) << shift).min(groups.len());
            match spans.last_mut() {
                Some((span, len)) if self.fits(*len + count, own.end - span.start) => {
                    (span.end, *len) = (own.end, *len + count)
                }
                _ => spans.push((own, count)),
            }
            band_of.push(spans.len() - 1);
        }
        let empty = |(span, len): &(Range<usize>, usize)| {
            let room = |rows: &Rows<&[u8]>| {
                Ok(Rows {
                    name: rows.name,
                    bytes: zeroed(len * rows.row_bytes)?,
                    row_bytes: rows.row_bytes,
                })
            };
            let (indices, arrays) =
                (zeroed(*len)?, samples.arrays.iter().map(room).collect::<Result<_>>()?);
            Ok(Band { groups: groups.start + span.start..groups.start + span.end, indices, arrays })
        };
        let mut bands = spans.iter().map(empty).collect::<Result<Vec<_>>>()?;
        let mut filled = vec![0; bands.len()];
        for (position, &index) in good() {
            let at = band_of[(index >> shift) as usize];
            let (band, next) = (&mut bands[at], filled[at]);
            band.indices[next] = index - spans[at].0.start as u32;
            for (to, from) in band.arrays.iter_mut().zip(&samples.arrays) {
                let row = from.of(&(position..position + 1));
                to.bytes[next * row.len()..][..row.len()].copy_from_slice(row);
            }
            filled[at] += 1;
        }
        Ok(bands)
    }
}
