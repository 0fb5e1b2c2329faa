//! A statistic over stacks or windows, with all of its options.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::layout::{Axis, Layout};
use super::plan::{Arrays, Planner};
use super::rule::Rule;
use super::{Edge, Sample, Statistic, tuning};
use crate::error::{Error, Result, check_at_least, check_at_most, check_len};
use crate::gpu::{Context, GpuArray, Profile, RawArray, Work};
use crate::passes::order::plan_checked;
use crate::shape::Shape;

const LONGEST_ROLLING_WINDOW: usize = 65_535;
const LONGEST_IMAGE_SIDE: usize = 101;
/// One thread passes over a stack six times, and some drivers cap its loops.
const DEEPEST_CLIPPED_STACK: usize = 65_535;

#[derive(Clone, Debug)]
pub(super) enum Gather {
    Stack,
    Rolling { window: usize },
    Image { height: usize, width: usize },
}

#[derive(Clone, Default)]
pub(super) struct Progress(pub Option<Arc<dyn Fn(usize, usize) + Send + Sync>>);

impl Progress {
    pub(super) fn report(&self, done: usize, total: usize) {
        if let Some(report) = &self.0 {
            report(done, total);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.0.is_some() { "reported" } else { "not reported" })
    }
}

/// What a plan depends on that is not known until a call.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub counted: bool,
    /// Whether the samples can be read as whole vectors of four words.
    pub vector_aligned: bool,
    /// The most samples to sort in scratch at a time.
    pub most_batch: usize,
}

impl Call {
    const RECORDED: Self = Self { counted: false, vector_aligned: true, most_batch: usize::MAX };
}

#[derive(Clone, Debug)]
pub(super) struct Task<T> {
    pub gpu: Context,
    pub gather: Gather,
    pub statistic: Statistic,
    pub min_count: Option<usize>,
    pub edge: Edge,
    pub centered: bool,
    pub scale: Option<Arc<[f32]>>,
    pub offset: Option<Arc<[f32]>>,
    pub progress: Progress,
    sample: PhantomData<T>,
}

impl<T: Sample> Task<T> {
    pub(super) fn new(gpu: &Context, gather: Gather, statistic: Statistic, edge: Edge) -> Self {
        Self {
            gpu: gpu.clone(),
            gather,
            statistic,
            min_count: None,
            edge,
            centered: false,
            scale: None,
            offset: None,
            progress: Progress::default(),
            sample: PhantomData,
        }
    }

    /// Checks the options against `shape`.
    pub(super) fn layout(&self, shape: Shape) -> Result<Layout> {
        let (outer, len, inner) = (shape.outer(), shape.axis_len(), shape.inner());
        let layout = match self.gather {
            Gather::Stack => {
                self.check_stack(len)?;
                [Axis::kept(outer), Axis::reduced(len), Axis::kept(inner)]
            }
            Gather::Rolling { window } => {
                let along = self.window("the window", len, window, LONGEST_ROLLING_WINDOW)?;
                self.statistic.check_unclipped(window)?;
                [Axis::kept(outer), along, Axis::kept(inner)]
            }
            Gather::Image { height, width } => {
                let down = self.window("the window's height", outer, height, LONGEST_IMAGE_SIDE)?;
                let across = self.window("the window's width", len, width, LONGEST_IMAGE_SIDE)?;
                self.statistic.check_unclipped(height * width)?;
                [down, across, Axis::kept(inner)]
            }
        };
        let layout = Layout(layout);
        let elements = layout.samples().max(layout.results());
        check_at_most("the number of elements in the shape", elements, usize::MAX / 4)?;
        Ok(layout)
    }

    fn window(&self, what: &str, len: usize, window: usize, limit: usize) -> Result<Axis> {
        check_at_least(what, window, 1)?;
        check_at_most(what, window, limit)?;
        self.edge.check::<T>()?;
        let axis = Axis::sliding(len, window, if self.centered { window / 2 } else { window - 1 });
        Ok(if self.edge == Edge::Missing { axis.within_reach() } else { axis })
    }

    fn check_stack(&self, depth: usize) -> Result<()> {
        self.statistic.check(depth)?;
        self.gpu.profile().check_fits::<f32>("one stack", depth)?;
        if matches!(self.statistic, Statistic::SigmaClippedMean { .. }) {
            check_at_most(
                "for sigma clipping, the number of frames",
                depth,
                DEEPEST_CLIPPED_STACK,
            )?;
        }
        for (name, values) in [("scale", &self.scale), ("offset", &self.offset)] {
            let Some(values) = values else { continue };
            check_len(name, values.len(), depth)?;
            if let Some(frame) = values.iter().position(|value| !value.is_finite()) {
                return Err(Error::invalid(format!("{name}[{frame}]"), values[frame], "finite"));
            }
        }
        Ok(())
    }

    /// A scale and an offset for each frame, or nothing if the samples stand as they are.
    fn calibration(&self, depth: usize) -> Vec<u32> {
        if self.scale.is_none() && self.offset.is_none() {
            return Vec::new();
        }
        let of = |values: &Option<Arc<[f32]>>, frame: usize, default: f32| {
            values.as_ref().map_or(default, |values| values[frame]).to_bits()
        };
        (0..depth)
            .flat_map(|frame| [of(&self.scale, frame, 1.0), of(&self.offset, frame, 0.0)])
            .collect()
    }

    /// The work for a checked layout. Its arguments are the samples, the results and any counts.
    pub(super) fn plan(&self, profile: &Profile, layout: Layout, call: Call) -> Result<Work> {
        profile.check_fits::<T>("samples", layout.samples())?;
        profile.check_fits::<f32>("results", layout.results())?;
        let mut work = Work::new();
        let samples = work.input::<T>("samples", layout.samples());
        let arrays = Arrays::declare(&mut work, samples, layout.results(), call.counted);
        if layout.results() == 0 {
            return Ok(work);
        }
        let (nominal, calibration) = match self.gather {
            Gather::Stack => (layout.window(), self.calibration(layout.window())),
            Gather::Rolling { window } => (window, Vec::new()),
            Gather::Image { height, width } => (height * width, Vec::new()),
        };
        let rule = Rule {
            statistic: self.statistic,
            min_count: self.min_count.unwrap_or(nominal),
            exact: T::INTEGERS.is_some(),
            full: layout.window(),
        };
        let batch = call.most_batch.min(profile.get(tuning::BATCH_SAMPLES) as usize);
        let planner = Planner::<T>::new(profile, arrays, rule, batch);
        match self.gather {
            Gather::Stack => planner.stacks(&mut work, layout, &calibration, call.vector_aligned),
            _ => planner.windows(&mut work, layout, self.edge),
        }
        Ok(work)
    }

    pub(super) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        samples: &GpuArray<T>,
        shape: Shape,
        results: &GpuArray<f32>,
        counts: Option<&GpuArray<u32>>,
    ) -> Result<()> {
        let vector_aligned = samples.raw().is_vector_aligned();
        let call = Call { counted: counts.is_some(), vector_aligned, ..Call::RECORDED };
        let work = self.plan(&self.gpu.profile(), self.layout(shape)?, call)?;
        self.gpu.record(encoder, &work, &with_outputs(&[samples.raw()], results, counts))
    }

    pub(super) async fn prepare(&self, shape: Shape) -> Result<()> {
        let layout = self.layout(shape)?;
        for vector_aligned in [true, false] {
            let call = Call { vector_aligned, ..Call::RECORDED };
            self.gpu.prepare(
                &plan_checked(&self.gpu, |profile| self.plan(profile, layout, call)).await?,
            )?;
        }
        Ok(())
    }

    pub(super) fn scratch_bytes(&self, shape: Shape) -> Result<u64> {
        Ok(self.plan(&self.gpu.profile(), self.layout(shape)?, Call::RECORDED)?.scratch_bytes())
    }
}

/// The last arguments of any of this family's work.
pub(super) fn with_outputs<'a>(
    inputs: &[&'a RawArray],
    results: &'a GpuArray<f32>,
    counts: Option<&'a GpuArray<u32>>,
) -> Vec<&'a RawArray> {
    inputs.iter().copied().chain([results.raw()]).chain(counts.map(GpuArray::raw)).collect()
}
