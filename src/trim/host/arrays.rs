//! Stacks and windows of an array on the host, band by band.

use std::ops::Range;

use bytemuck::cast_slice;

use super::bands::{Band, Bands, Runs, SHORTEST_RUN};
use super::data::Answer;
use super::lender::Lender;
use super::{Outputs, Samples, long, sorting_bytes};
use crate::element::{Element, Format};
use crate::error::{Error, Result, check_at_most, check_len};
use crate::host::{Budget, Job, Part, zeroed};
use crate::plan::Work;
use crate::trim::options::Options;
use crate::trim::plan::{Axes, EachFrame, Gather, Route};
use crate::trim::tuning;

/// With more frames than this, tiny ones are a series of several columns, not files to read one by one.
const MOST_TINY_FRAMES: usize = 4096;
/// The samples that are read at a time to find those of one stack among them.
const PICKED_FROM: usize = 1 << 16;

impl<T: Element, O: Element> Options<T, O> {
    /// Bands that fit the memory budget, or `None` for stacks that must each come a part at a time.
    fn divide(&self, whole: Axes, counted: bool) -> Result<Option<(Bands, Route)>> {
        // The tile of a very large window can take more than the share of scratch.
        let within = |parts: u128| self.divide_within(whole, counted, parts);
        within(1).or_else(|_| within(2)).or_else(|_| within(4))
    }

    /// With one of so many `parts` of the usual room for a band's arrays.
    fn divide_within(
        &self,
        whole: Axes,
        counted: bool,
        parts: u128,
    ) -> Result<Option<(Bands, Route)>> {
        let (profile, budget, request) =
            (self.gpu.profile(), Budget::of(&self.gpu), self.task.request);
        let (types, planes) = (request.types, request.measures.len);
        let sample_bytes = (size_of::<T>() + usize::from(request.masked)) as u128;
        let result_bytes = (planes * size_of::<O>() + if counted { 4 } else { 0 }) as u128;
        let bytes = |band: Axes| {
            band.samples() as u128 * sample_bytes + band.results() as u128 * result_bytes
        };
        let room = budget.for_band().bytes() as u128 / parts;
        let small = room.min((profile.get(tuning::BAND_KIB) as u128) << 10);
        let fits = |band: Axes| {
            band.samples() <= profile.max_len(types.sample)
                && band.results()
                    <= profile.max_len(Format::U32).min(profile.max_len(types.result) / planes)
                && bytes(band) <= room
        };
        let bands = Bands::new(whole, self.task.edge, |band| bytes(band) <= small, fits);
        let most_batch = budget.for_band().holds(sorting_bytes(types));
        let route = Route { counted, vector_aligned: Some(true), most_batch };
        let what = match self.task.given(EachFrame::Weights) {
            Some(_) => "under this memory budget, the size in bytes of one stack with weights",
            None => "under this memory budget, the size in bytes of the smallest band",
        };
        let bytes = self.call(Ok(bands.largest()), route).job_bytes();
        let fitting = bytes.and_then(|bytes| check_at_most(what, bytes, budget.bytes()));
        let can_stream = matches!(self.task.gather, Gather::Stack)
            && self.task.given(EachFrame::Weights).is_none();
        if can_stream && (fitting.is_err() || whole.window() > profile.get(tuning::SORTED_SEGMENT))
        {
            return Ok(None);
        }
        fitting.map(|()| Some((bands, route)))
    }

    /// A job for bands of up to this size. It uploads the builders' arrays again, this time with proof.
    async fn start<'host>(&self, largest: Axes, route: Route) -> Result<Job<'host>> {
        let mut job = self.call(Ok(largest), route).start().await?;
        for (name, table) in &self.tables {
            job.upload(name, table).await?;
        }
        Ok(job)
    }

    pub(in crate::trim) async fn run(
        &self,
        whole: Axes,
        samples: &[T],
        mask: Option<&[bool]>,
    ) -> Result<Vec<O>> {
        check_len("samples", samples.len(), whole.samples())?;
        let mut results = zeroed(whole.results() * self.task.request.measures.len)?;
        self.run_into(whole, samples, mask, &mut results, None).await.map(|()| results)
    }

    pub(in crate::trim) async fn run_into(
        &self,
        whole: Axes,
        samples: &[T],
        mask: Option<&[bool]>,
        results: &mut [O],
        mut counts: Option<&mut [u32]>,
    ) -> Result<()> {
        let (total, request) = (whole.results(), self.task.request);
        check_len("samples", samples.len(), whole.samples())?;
        let (inputs, counted) = (Samples::new(samples, mask)?, counts.is_some());
        let mut outputs = Outputs::new(&request, total, results, counts.as_deref_mut())?;
        if total == 0 {
        } else if let Some((bands, route)) = self.divide(whole, counted)? {
            let (mut results, mut counts) = (Lender::new(results), counts.map(Lender::new));
            let mut job = self.start(bands.largest(), route).await?;
            let mut done = 0;
            for band in bands.iter() {
                job.plan(|work: &mut Work| self.task.plan(work, band.axes, route))?;
                inputs.upload(&mut job, || band.samples(Runs::Joined)).await?;
                job.submit(Part::whole(total).share(done..done + band.axes.results(), total))
                    .await?;
                job.download_pieces("results", results.take(band.planes(request.measures.len)))
                    .await?;
                if let Some(counts) = &mut counts {
                    job.download_pieces("counts", counts.take(band.planes(1))).await?;
                }
                done += band.axes.results();
            }
            job.settle().await?;
        } else {
            let mut read = |start: usize, part: &mut [T], flags: &mut [bool]| {
                part.copy_from_slice(&samples[start..][..part.len()]);
                mask.inspect(|mask| flags.copy_from_slice(&mask[start..][..flags.len()]));
                Ok::<_, Error>(())
            };
            for stack in 0..total {
                let (depth, is_contiguous) = (whole.window(), whole.lines()[2].len == 1);
                let answer = if is_contiguous {
                    self.stream(inputs.slice(stack * depth..(stack + 1) * depth), stack, total)
                        .await?
                } else {
                    self.pick_and_stream(whole, stack, &mut read).await?
                };
                outputs.put(stack, answer);
            }
        }
        Part::whole(total).report(&self.gpu, 1.0);
        Ok(())
    }

    /// One of so many stacks.
    async fn stream<'a>(
        &'a self,
        mut samples: Samples<'a>,
        stack: usize,
        total: usize,
    ) -> Result<Answer> {
        for (name, table) in &self.tables {
            samples = samples.with(name, table, self.task.request.types.scaled().bytes);
        }
        let part = Part::whole(total).share(stack..stack + 1, total);
        long::run(&self.gpu, self.task.request, samples, part).await
    }

    /// Room for so many samples, and for their mask if they have one.
    fn room(&self, len: usize) -> Result<(Vec<T>, Vec<bool>)> {
        let flags = bytemuck::try_zeroed_vec(if self.task.request.masked { len } else { 0 });
        Ok((zeroed(len)?, flags.map_err(|()| Error::OutOfMemory)?))
    }

    async fn pick_and_stream<E: From<Error>>(
        &self,
        whole: Axes,
        stack: usize,
        read: &mut impl FnMut(usize, &mut [T], &mut [bool]) -> Result<(), E>,
    ) -> Result<Answer, E> {
        let (depth, inner, masked) =
            (whole.window(), whole.lines()[2].len, self.task.request.masked);
        let ((mut samples, mut mask), (mut run, mut flags)) =
            (self.room(depth)?, self.room(PICKED_FROM)?);
        let frames_a_run = if inner >= SHORTEST_RUN { 1 } else { PICKED_FROM / inner };
        for first in (0..depth).step_by(frames_a_run) {
            let len = (frames_a_run.min(depth - first) - 1) * inner + 1;
            let flags = &mut flags[..if masked { len } else { 0 }];
            read((stack / inner * depth + first) * inner + stack % inner, &mut run[..len], flags)?;
            samples[first..]
                .iter_mut()
                .zip(run[..len].iter().step_by(inner))
                .for_each(|(to, from)| *to = *from);
            mask.iter_mut()
                .skip(first)
                .zip(flags.iter().step_by(inner))
                .for_each(|(to, from)| *to = *from);
        }
        Ok(self
            .stream(Samples::new(&samples, masked.then_some(&mask))?, stack, whole.results())
            .await?)
    }

    pub(in crate::trim) async fn run_banded<E: From<Error>>(
        &self,
        whole: Axes,
        mut read: impl FnMut(usize, &mut [T], &mut [bool]) -> Result<(), E>,
        mut write: impl FnMut(usize, &[O], &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (total, request) = (whole.results(), self.task.request);
        Part::whole(total).report(&self.gpu, 0.0);
        if total == 0 {
            return Ok(());
        }
        let Some((bands, route)) = self.divide(whole, true)? else {
            for stack in 0..total {
                let (results, count) = self.pick_and_stream(whole, stack, &mut read).await?;
                for (plane, result) in results.chunks(size_of::<O>()).enumerate() {
                    write(
                        plane * total + stack,
                        &[bytemuck::pod_read_unaligned(result)],
                        &[count],
                    )?;
                }
            }
            return Ok(());
        };
        let (largest, planes) = (bands.largest(), request.measures.len);
        let mut room = self.room(largest.samples())?;
        let (mut results, mut counts) =
            (zeroed(planes * largest.results())?, zeroed(largest.results())?);
        let listing = self.listing(whole);
        let mut fetch = |band: Option<Band>, (samples, mask): &mut (Vec<T>, Vec<bool>)| {
            for (start, part) in band.iter().flat_map(|band| end_to_end(band.samples(listing))) {
                read(start, &mut samples[part.clone()], mask.get_mut(part).unwrap_or_default())?;
            }
            Ok::<_, E>(band)
        };

        let mut bands = bands.iter();
        let (mut next, mut done) = (fetch(bands.next(), &mut room)?, 0);
        while let Some(band) = next {
            let (axes, len) = (band.axes, band.axes.results());
            let part = Part::whole(total).share(done..done + len, total);
            let mut job = self.start(largest, route).await?;
            job.plan(|work: &mut Work| self.task.plan(work, axes, route))?;
            job.upload("samples", &room.0[..axes.samples()]).await?;
            if request.masked {
                job.upload::<u8>("mask", cast_slice(&room.1[..axes.samples()])).await?;
            }
            job.submit(part).await?;
            job.download("results", &mut results[..planes * len]).await?;
            job.download("counts", &mut counts[..len]).await?;
            // The caller reads the next band while the GPU works on this one.
            next = fetch(bands.next(), &mut room)?;
            job.settle().await?;
            drop(job);
            for (start, part) in end_to_end(band.planes(planes)) {
                write(start, &results[part.clone()], &counts[part.start % len..][..part.len()])?;
            }
            done += len;
            part.report(&self.gpu, 1.0);
        }
        Ok(())
    }

    fn listing(&self, whole: Axes) -> Runs {
        let [outer, along, inner] = whole.lines().map(|axis| axis.len);
        let by_frame = match self.task.gather {
            Gather::Stack => true,
            Gather::Rolling { .. } => along <= MOST_TINY_FRAMES || inner >= SHORTEST_RUN,
            Gather::Image { .. } | Gather::Any(_) => false,
        };
        if by_frame && outer == 1 && inner > 1 { Runs::OnePerFrame } else { Runs::Joined }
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
