//! Takes samples from the host and results back, band by band.

mod bands;
mod lender;
pub(super) mod segments;

use std::ops::Range;

use bands::{Band, Bands, Runs, SHORTEST_RUN};
use bytemuck::cast_slice;
use lender::Lender;

use super::options::Options;
use super::plan::{Axes, CALIBRATION, Gather, Route, Types};
use super::tuning;
use crate::element::{Element, Format};
use crate::error::{Error, Result, check_at_most, check_len};
use crate::host::{Budget, Job, Part, zeroed};
use crate::plan::Work;
use crate::shape::Shape;

/// With more frames than this, tiny ones are a series of several columns, not files to read one by one.
const MOST_TINY_FRAMES: usize = 4096;

/// A bound on the scratch that a sample takes while it is being sorted.
fn sorting_bytes(types: Types) -> usize {
    8 * types.in_scratch().bytes
}

impl<T: Element, O: Element> Options<T, O> {
    /// Bands that fit the memory budget.
    fn divide(&self, whole: Axes, counted: bool) -> Result<(Bands, Route)> {
        let (profile, budget) = (self.gpu.profile(), Budget::of(&self.gpu));
        let result_bytes = size_of::<O>() as u128 + if counted { 4 } else { 0 };
        let bytes = |band: Axes| {
            band.samples() as u128 * size_of::<T>() as u128 + band.results() as u128 * result_bytes
        };
        let room = budget.for_band().bytes() as u128;
        let small = room.min((profile.get(tuning::BAND_KIB) as u128) << 10);
        let fits = |band: Axes| {
            band.samples() <= profile.max_len(self.task.types.sample)
                && band.results()
                    <= profile.max_len(Format::U32).min(profile.max_len(self.task.types.result))
                && bytes(band) <= room
        };
        let bands = Bands::new(whole, self.task.edge, |band| bytes(band) <= small, fits);
        let most_batch = budget.for_band().holds(sorting_bytes(self.task.types));
        let route = Route { counted, vector_aligned: Some(true), most_batch };
        let what = "under this memory budget, the size in bytes of the smallest band";
        check_at_most(what, self.call(Ok(bands.largest()), route).job_bytes()?, budget.bytes())?;
        Ok((bands, route))
    }

    /// A job for bands of up to this size. It uploads any scale and offset again, this time with proof.
    async fn start<'host>(&self, largest: Axes, route: Route) -> Result<Job<'host>> {
        let mut job = self.call(Ok(largest), route).start().await?;
        for (name, each_frame) in CALIBRATION.into_iter().zip(&self.each_frame) {
            if let Some(each_frame) = each_frame {
                job.upload(name, each_frame).await?;
            }
        }
        Ok(job)
    }

    pub(super) async fn run(&self, samples: &[T], shape: Shape) -> Result<Vec<O>> {
        let axes = self.axes(shape)?;
        check_len("samples", samples.len(), axes.samples())?;
        let mut results = zeroed(axes.results())?;
        self.run_into(samples, shape, &mut results, None).await.map(|()| results)
    }

    pub(super) async fn run_into(
        &self,
        samples: &[T],
        shape: Shape,
        results: &mut [O],
        counts: Option<&mut [u32]>,
    ) -> Result<()> {
        let whole = self.axes(shape)?;
        let total = whole.results();
        check_len("samples", samples.len(), whole.samples())?;
        check_outputs(results, counts.as_deref(), total)?;
        if total > 0 {
            let (bands, route) = self.divide(whole, counts.is_some())?;
            let (mut results, mut counts) = (Lender::new(results), counts.map(Lender::new));
            let mut job = self.start(bands.largest(), route).await?;
            let mut done = 0;
            for band in bands.iter() {
                job.plan(|work: &mut Work| self.task.plan(work, band.axes, route))?;
                let pieces = band.samples(Runs::Joined).map(|run| cast_slice(&samples[run]));
                job.upload_pieces("samples", pieces).await?;
                job.submit(Part::whole(total).share(done..done + band.axes.results(), total))
                    .await?;
                job.download_pieces("results", results.take(band.results())).await?;
                if let Some(counts) = &mut counts {
                    job.download_pieces("counts", counts.take(band.results())).await?;
                }
                done += band.axes.results();
            }
            job.settle().await?;
        }
        Part::whole(total).report(&self.gpu, 1.0);
        Ok(())
    }

    pub(super) async fn run_banded<E: From<Error>>(
        &self,
        shape: Shape,
        mut read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
        mut write: impl FnMut(usize, &[O], &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let whole = self.axes(shape)?;
        let total = whole.results();
        Part::whole(total).report(&self.gpu, 0.0);
        if total == 0 {
            return Ok(());
        }
        let (bands, route) = self.divide(whole, true)?;
        let largest = bands.largest();
        let mut samples = zeroed(largest.samples())?;
        let (mut results, mut counts) = (zeroed(largest.results())?, zeroed(largest.results())?);
        let by_frame = match self.task.gather {
            Gather::Stack => true,
            Gather::Rolling { .. } => {
                shape.axis_len() <= MOST_TINY_FRAMES || shape.inner() >= SHORTEST_RUN
            }
            Gather::Image { .. } => false,
        };
        let has_frames = by_frame && shape.outer() == 1 && shape.inner() > 1;
        let listing = if has_frames { Runs::OnePerFrame } else { Runs::Joined };
        let mut fetch = |band: Option<Band>, samples: &mut [T]| {
            for (start, part) in band.iter().flat_map(|band| end_to_end(band.samples(listing))) {
                read(start, &mut samples[part])?;
            }
            Ok::<_, E>(band)
        };

        let mut bands = bands.iter();
        let (mut next, mut done) = (fetch(bands.next(), &mut samples)?, 0);
        while let Some(band) = next {
            let (axes, len) = (band.axes, band.axes.results());
            let part = Part::whole(total).share(done..done + len, total);
            let mut job = self.start(largest, route).await?;
            job.plan(|work: &mut Work| self.task.plan(work, axes, route))?;
            job.upload("samples", &samples[..axes.samples()]).await?;
            job.submit(part).await?;
            job.download("results", &mut results[..len]).await?;
            job.download("counts", &mut counts[..len]).await?;
            // The caller reads the next band while the GPU works on this one.
            next = fetch(bands.next(), &mut samples)?;
            job.settle().await?;
            drop(job);
            for (start, part) in end_to_end(band.results()) {
                write(start, &results[part.clone()], &counts[part])?;
            }
            done += len;
            part.report(&self.gpu, 1.0);
        }
        Ok(())
    }
}

/// Where each run starts in its whole array, and where it lies when the runs are laid end to end.
fn end_to_end(
    runs: impl Iterator<Item = Range<usize>>,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    runs.scan(0, |end, run| {
        *end += run.len();
        Some((run.start, *end - run.len()..*end))
    })
}

pub(super) fn check_outputs<O>(results: &[O], counts: Option<&[u32]>, len: usize) -> Result<()> {
    check_len("results", results.len(), len)?;
    counts.map_or(Ok(()), |counts| check_len("counts", counts.len(), len))
}
