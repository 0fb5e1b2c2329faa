//! A statistic of each segment.

use std::marker::PhantomData;

use super::long_segment::LongSegment;
use super::plan::{Arrays, Planner};
use super::rule::Rule;
use super::task::with_outputs;
use super::transfer::{SCRATCH_BYTES_A_SAMPLE, check_outputs};
use super::{Sample, Statistic, tuning};
use crate::error::Result;
use crate::gpu::{Context, GpuArray, Job, Profile, Work};
use crate::passes::order::plan_checked;
use crate::shape::{check_offsets, segment_count};

/// A statistic of each segment of an array: a robust group-by.
///
/// Segment `i` is `offsets[i]..offsets[i + 1]`. One that is empty, or so short that the trim leaves
/// nothing, gives NaN. On host slices, neither the array nor a segment need fit the GPU's memory.
///
/// ```
/// use rankfold::{Context, SegmentStatistic, Statistic};
///
/// let gpu = Context::new()?;
/// let medians = SegmentStatistic::new(&gpu, Statistic::Median);
/// assert_eq!(medians.run(&[0, 3, 5], &[9.0, 1.0, 2.0, 4.0, 5.0])?, [2.0, 4.5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentStatistic<T> {
    gpu: Context,
    statistic: Statistic,
    min_count: Option<usize>,
    sample: PhantomData<T>,
}

impl<T: Sample> SegmentStatistic<T> {
    /// Takes a [`Statistic`], or a [`Trim`](crate::Trim) for a trimmed mean.
    pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
        Self { gpu: gpu.clone(), statistic: statistic.into(), min_count: None, sample: PhantomData }
    }

    /// Gives NaN where fewer than `min_count` samples are present. By default all of a segment's
    /// must be.
    #[must_use]
    pub fn min_count(self, min_count: usize) -> Self {
        Self { min_count: Some(min_count), ..self }
    }

    /// A result for each segment.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, offsets: &[u32], samples: &[T]) -> Result<Vec<f32>> {
        pollster::block_on(self.run_async(offsets, samples))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(&self, offsets: &[u32], samples: &[T]) -> Result<Vec<f32>> {
        let mut results = vec![0.0; offsets.len().saturating_sub(1)];
        self.run_into_async(offsets, samples, &mut results, None).await?;
        Ok(results)
    }

    /// [`run`](Self::run), into your slices. A count is the number of samples present, less those
    /// trimmed, or 0 where too few were present.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(
        &self,
        offsets: &[u32],
        samples: &[T],
        results: &mut [f32],
        counts: Option<&mut [u32]>,
    ) -> Result<()> {
        pollster::block_on(self.run_into_async(offsets, samples, results, counts))
    }

    /// [`run_into`](Self::run_into), without blocking.
    pub async fn run_into_async(
        &self,
        offsets: &[u32],
        samples: &[T],
        mut results: &mut [f32],
        mut counts: Option<&mut [u32]>,
    ) -> Result<()> {
        self.statistic.check_unclipped(0)?;
        check_offsets(offsets, samples.len())?;
        check_outputs(results, counts.as_deref(), offsets.len() - 1)?;
        let bands = Bands::new(&self.gpu, offsets);
        LongSegment::<T>::check_len(bands.longest_streamed)?;
        let (most_segments, most_samples) = (bands.most_segments, bands.most_samples);
        let plan = |profile: &Profile| self.plan(profile, most_segments, most_samples, true);
        plan_checked(&self.gpu, plan).await?;

        let mut job = Job::new(&self.gpu);
        let (all_offsets, all_samples) = (job.array(most_segments + 1)?, job.array(most_samples)?);
        let all_results = job.array(most_segments)?;
        let all_counts = counts.is_some().then(|| job.array(most_segments)).transpose()?;
        let long = (bands.longest_streamed > 0)
            .then(|| LongSegment::new(&self.gpu, &mut job, all_samples.clone()))
            .transpose()?;
        for band in bands.all {
            let segments = band.len() - 1;
            let samples = &samples[band[0] as usize..band[segments] as usize];
            let host_results = results.split_off_mut(..segments).unwrap_or_default();
            let host_counts = counts.as_mut().and_then(|counts| counts.split_off_mut(..segments));
            if let Some(long) = long.as_ref().filter(|_| samples.len() > most_samples) {
                let (result, count) = long.run(&mut job, samples, self.rule(samples.len())).await?;
                host_results.fill(result);
                host_counts.unwrap_or_default().fill(count);
                continue;
            }
            let rebased: Vec<u32> = band.iter().map(|offset| offset - band[0]).collect();
            let inputs = (all_offsets.slice(..band.len())?, all_samples.slice(..samples.len())?);
            let results = all_results.slice(..segments)?;
            let counts = all_counts.as_ref().map(|all| all.slice(..segments)).transpose()?;
            job.upload(&inputs.0, &rebased).await?;
            job.upload(&inputs.1, samples).await?;
            let work = self.plan(&self.gpu.profile(), segments, samples.len(), counts.is_some())?;
            job.submit(
                &work,
                &with_outputs(&[inputs.0.raw(), inputs.1.raw()], &results, counts.as_ref()),
            )?;
            job.download(&results, host_results).await?;
            if let Some((counts, host_counts)) = counts.zip(host_counts) {
                job.download(&counts, host_counts).await?;
            }
        }
        job.finish().await
    }

    /// Records the work on GPU arrays into `encoder`, and submits nothing.
    ///
    /// The offsets are not checked. Bad ones give meaningless results, and do no other harm.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        offsets: &GpuArray<u32>,
        samples: &GpuArray<T>,
        results: &GpuArray<f32>,
        counts: Option<&GpuArray<u32>>,
    ) -> Result<()> {
        let segments = segment_count(offsets.len())?;
        let work = self.plan(&self.gpu.profile(), segments, samples.len(), counts.is_some())?;
        let arrays = with_outputs(&[offsets.raw(), samples.raw()], results, counts);
        self.gpu.record(encoder, &work, &arrays)
    }

    /// Compiles the kernels and grows the scratch that [`record`](Self::record) needs for these sizes.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare(&self, samples: usize, segments: usize) -> Result<()> {
        pollster::block_on(self.prepare_async(samples, segments))
    }

    /// [`prepare`](Self::prepare), without blocking.
    pub async fn prepare_async(&self, samples: usize, segments: usize) -> Result<()> {
        let plan = |profile: &Profile| self.plan(profile, segments, samples, false);
        self.gpu.prepare(&plan_checked(&self.gpu, plan).await?)
    }

    /// The bytes of scratch that [`record`](Self::record) uses for these sizes.
    pub fn scratch_bytes(&self, samples: usize, segments: usize) -> Result<u64> {
        Ok(self.plan(&self.gpu.profile(), segments, samples, false)?.scratch_bytes())
    }

    fn rule(&self, default_min_count: usize) -> Rule {
        let min_count = self.min_count.unwrap_or(default_min_count);
        Rule { statistic: self.statistic, min_count, exact: T::INTEGERS.is_some(), full: 0 }
    }

    fn plan(
        &self,
        profile: &Profile,
        segments: usize,
        samples: usize,
        counted: bool,
    ) -> Result<Work> {
        self.statistic.check_unclipped(0)?;
        profile.check_fits::<u32>("offsets", segments.saturating_add(1))?;
        profile.check_fits::<f32>("samples", samples)?;
        let mut work = Work::new();
        let offsets = work.input::<u32>("offsets", segments + 1);
        let samples = work.input::<T>("samples", samples);
        let arrays = Arrays::declare(&mut work, samples, segments, counted);
        if segments > 0 {
            let planner = Planner::<T>::new(profile, arrays, self.rule(1), samples.len());
            planner.segments(&mut work, offsets, self.min_count.is_none());
        }
        Ok(work)
    }
}

/// The runs of segments that go to the GPU at once.
struct Bands<'a> {
    /// The offsets of each.
    all: Vec<&'a [u32]>,
    most_segments: usize,
    /// A band with more samples than this is one segment, which is streamed.
    most_samples: usize,
    longest_streamed: usize,
}

impl<'a> Bands<'a> {
    fn new(gpu: &Context, mut offsets: &'a [u32]) -> Self {
        let profile = gpu.profile();
        let longest = (gpu.band_bytes() / SCRATCH_BYTES_A_SAMPLE)
            .min(profile.max_len::<f32>() - 1)
            .min(profile.get(tuning::SORTED_SEGMENT) as usize);
        let usual = (longest / 2).min(profile.get(tuning::BATCH_SAMPLES) as usize);
        let mut bands =
            Self { all: Vec::new(), most_segments: 0, most_samples: 0, longest_streamed: 0 };
        while let [start, ends @ ..] = offsets
            && !ends.is_empty()
        {
            let segments =
                ends.partition_point(|end| (end - start) as usize <= usual).min(usual).max(1);
            let samples = (offsets[segments] - start) as usize;
            if samples > longest {
                bands.longest_streamed = bands.longest_streamed.max(samples);
            }
            bands.most_segments = bands.most_segments.max(segments);
            bands.most_samples = bands.most_samples.max(samples.min(longest));
            bands.all.push(&offsets[..=segments]);
            offsets = &offsets[segments..];
        }
        bands
    }
}
