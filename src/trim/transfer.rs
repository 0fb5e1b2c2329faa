//! Takes a task's samples from the host and its results back, band by band.

use std::collections::BTreeMap;
use std::ops::Range;

use super::bands::{Band, Bands};
use super::layout::Layout;
use super::task::{Call, Gather, Task, with_outputs};
use super::{Sample, tuning};
use crate::error::{Error, Result, check_at_most, check_len};
use crate::gpu::{GpuArray, Job};
use crate::passes::order::plan_checked;
use crate::shape::Shape;

/// A bound on the scratch that a sample takes while it is being sorted.
pub(super) const SCRATCH_BYTES_A_SAMPLE: usize = 32;

/// The GPU arrays that every band passes through.
struct Buffers<T> {
    samples: GpuArray<T>,
    results: GpuArray<f32>,
    counts: Option<GpuArray<u32>>,
}

/// How a call is divided under the memory budget.
struct Division {
    bands: Bands,
    call: Call,
}

impl Division {
    fn buffers<T: Sample>(&self, job: &mut Job<'_>) -> Result<Buffers<T>> {
        let largest = self.bands.largest();
        Ok(Buffers {
            samples: job.array(largest.samples())?,
            results: job.array(largest.results())?,
            counts: self.call.counted.then(|| job.array(largest.results())).transpose()?,
        })
    }
}

/// Lends out the parts of a slice, each once and in any order.
struct Parts<'host, T>(BTreeMap<usize, &'host mut [T]>);

impl<'host, T> Parts<'host, T> {
    fn new(whole: &'host mut [T]) -> Self {
        Self(BTreeMap::from([(0, whole)]))
    }

    fn take(&mut self, runs: &[Range<usize>]) -> Vec<&'host mut [T]> {
        let mut take = |run: &Range<usize>| {
            let (&start, free) = self.0.range_mut(..=run.start).next_back()?;
            let (before, rest) = std::mem::take(free).split_at_mut(run.start - start);
            let (part, after) = rest.split_at_mut(run.len());
            *free = before;
            if !after.is_empty() {
                self.0.insert(run.end, after);
            }
            Some(part)
        };
        runs.iter().filter_map(&mut take).collect()
    }
}

impl<T: Sample> Task<T> {
    async fn divide(&self, whole: Layout, counted: bool) -> Result<Division> {
        let (profile, room) = (self.gpu.profile(), self.gpu.band_bytes());
        let result_bytes = if counted { 8 } else { 4 };
        let bytes = |band: Layout| {
            band.samples() as u128 * size_of::<T>() as u128 + band.results() as u128 * result_bytes
        };
        let small = (u128::from(profile.get(tuning::BAND_KIB)) << 10).min(room as u128 / 2);
        let fits = |band: Layout| {
            band.samples() <= profile.max_len::<T>()
                && band.results() <= profile.max_len::<f32>()
                && bytes(band) <= room as u128 / 2
        };
        let bands = Bands::new(whole, self.edge, |band| bytes(band) <= small, fits);
        let most_batch = room / 2 / SCRATCH_BYTES_A_SAMPLE;
        let call = Call { counted, vector_aligned: true, most_batch };
        let work =
            plan_checked(&self.gpu, |profile| self.plan(profile, bands.largest(), call)).await?;
        let needed = bytes(bands.largest()) + u128::from(work.scratch_bytes());
        let needed = needed.try_into().unwrap_or(usize::MAX);
        check_at_most(
            "under this memory budget, the size in bytes of the smallest band",
            needed,
            room,
        )?;
        Ok(Division { bands, call })
    }

    /// Queues all the steps of one band.
    async fn queue<'host>(
        &self,
        job: &mut Job<'host>,
        (division, buffers): (&Division, &Buffers<T>),
        layout: Layout,
        samples: Vec<&[T]>,
        outputs: (Vec<&'host mut [f32]>, Vec<&'host mut [u32]>),
    ) -> Result<()> {
        let work = self.plan(&self.gpu.profile(), layout, division.call)?;
        let band = buffers.samples.slice(..layout.samples())?;
        let results = buffers.results.slice(..layout.results())?;
        let counts =
            buffers.counts.as_ref().map(|all| all.slice(..layout.results())).transpose()?;
        job.upload_pieces(&band, samples).await?;
        job.submit(&work, &with_outputs(&[band.raw()], &results, counts.as_ref()))?;
        job.download_pieces(&results, outputs.0).await?;
        match counts {
            Some(counts) => job.download_pieces(&counts, outputs.1).await,
            None => Ok(()),
        }
    }

    pub(super) async fn run(&self, samples: &[T], shape: Shape) -> Result<Vec<f32>> {
        let layout = self.layout(shape)?;
        check_len("samples", samples.len(), layout.samples())?;
        // Stacks of no frames take no samples, however many of them there are.
        let mut results =
            bytemuck::try_zeroed_vec(layout.results()).map_err(|()| Error::OutOfMemory)?;
        self.run_into(samples, shape, &mut results, None).await?;
        Ok(results)
    }

    pub(super) async fn run_into(
        &self,
        samples: &[T],
        shape: Shape,
        results: &mut [f32],
        counts: Option<&mut [u32]>,
    ) -> Result<()> {
        let whole = self.layout(shape)?;
        let total = whole.results();
        check_len("samples", samples.len(), whole.samples())?;
        check_outputs(results, counts.as_deref(), total)?;
        if total > 0 {
            let division = self.divide(whole, counts.is_some()).await?;
            let (mut results, mut counts) = (Parts::new(results), counts.map(Parts::new));
            let mut job = Job::new(&self.gpu);
            let buffers = division.buffers(&mut job)?;
            let mut done = 0;
            for band in division.bands.iter(false) {
                self.progress.report(done, total);
                let pieces = band.samples.into_iter().map(|run| &samples[run]).collect();
                let counts = counts.as_mut().map(|counts| counts.take(&band.results));
                let outputs = (results.take(&band.results), counts.unwrap_or_default());
                self.queue(&mut job, (&division, &buffers), band.layout, pieces, outputs).await?;
                done += band.layout.results();
            }
            job.finish().await?;
        }
        self.progress.report(total, total);
        Ok(())
    }

    pub(super) async fn run_banded<E: From<Error>>(
        &self,
        shape: Shape,
        mut read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
        mut write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let whole = self.layout(shape)?;
        let total = whole.results();
        self.progress.report(0, total);
        if total == 0 {
            return Ok(());
        }
        let division = self.divide(whole, true).await?;
        let largest = division.bands.largest();
        let mut samples = bytemuck::zeroed_vec(largest.samples());
        let (mut results, mut counts) = (vec![0.0; largest.results()], vec![0; largest.results()]);
        let mut fetch = |band: Option<Band>, samples: &mut [T]| {
            for (start, part) in band.iter().flat_map(|band| end_to_end(&band.samples)) {
                read(start, &mut samples[part])?;
            }
            Ok::<_, E>(band)
        };

        let frames = shape.outer() == 1 && !matches!(self.gather, Gather::Image { .. });
        let mut bands = division.bands.iter(frames && shape.inner() > 1);
        let (mut next, mut done) = (fetch(bands.next(), &mut samples)?, 0);
        while let Some(Band { layout, results: runs, .. }) = next {
            let mut job = Job::new(&self.gpu);
            let buffers = division.buffers(&mut job)?;
            let len = layout.results();
            let outputs = (vec![&mut results[..len]], vec![&mut counts[..len]]);
            let pieces = vec![&samples[..layout.samples()]];
            self.queue(&mut job, (&division, &buffers), layout, pieces, outputs).await?;
            // The caller reads the next band while the GPU works on this one.
            next = fetch(bands.next(), &mut samples)?;
            job.finish().await?;
            drop(job);
            for (start, part) in end_to_end(&runs) {
                write(start, &results[part.clone()], &counts[part])?;
            }
            done += len;
            self.progress.report(done, total);
        }
        Ok(())
    }
}

/// Where each run starts in its whole array, and where it lies when the runs are laid end to end.
fn end_to_end(runs: &[Range<usize>]) -> impl Iterator<Item = (usize, Range<usize>)> {
    runs.iter().scan(0, |end, run| {
        *end += run.len();
        Some((run.start, *end - run.len()..*end))
    })
}

pub(super) fn check_outputs(results: &[f32], counts: Option<&[u32]>, len: usize) -> Result<()> {
    check_len("results", results.len(), len)?;
    counts.map_or(Ok(()), |counts| check_len("counts", counts.len(), len))
}
