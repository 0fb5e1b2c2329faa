//! The options and the methods that stacks, rolling windows and image filters share.

use std::marker::PhantomData;
use std::sync::Arc;

use super::plan::{Axes, CALIBRATION, Gather, Route, Task, Types};
use super::{Edge, Statistic};
use crate::call::Call;
use crate::element::Element;
use crate::error::{Error, Result};
use crate::gpu::{Arguments, Context};
use crate::plan::{Plan, Work};
use crate::shape::Shape;

#[derive(Clone, Debug)]
pub(super) struct Options<T, O> {
    pub gpu: Context,
    pub task: Task,
    /// Any scale and offset, on the GPU and on the host.
    arrays: Arguments,
    pub each_frame: [Option<Arc<[u8]>>; 2],
    types: PhantomData<(T, O)>,
}

impl<T: Element, O: Element> Options<T, O> {
    pub(super) fn new(gpu: &Context, gather: Gather, statistic: Statistic, edge: Edge) -> Self {
        let (types, recipe) = (Types::of::<T, O>(), statistic.recipe());
        let (min_count, centered, calibration, arrays, each_frame) = Default::default();
        let task =
            Task { types, constant: None, gather, recipe, min_count, edge, centered, calibration };
        Self { gpu: gpu.clone(), task, arrays, each_frame, types: PhantomData }
    }

    /// Uploads one of [`CALIBRATION`].
    pub(super) fn calibrate<S: Element + Into<f64>>(&mut self, which: usize, each_frame: &[S]) {
        let name = CALIBRATION[which];
        let array = match each_frame.iter().position(|&value| !value.into().is_finite()) {
            Some(frame) => {
                Err(Error::invalid(format!("{name}[{frame}]"), each_frame[frame].into(), "finite"))
            }
            None => self.gpu.upload(each_frame),
        };
        let inserted = array.map(|array| self.arrays.insert(name, array.raw()));
        self.each_frame[which] = Some(bytemuck::cast_slice(each_frame).into());
        self.task.calibration[which] = Some(inserted.map(|()| each_frame.len()));
    }

    pub(super) fn axes(&self, shape: Shape) -> Result<Axes> {
        self.task.axes(&self.gpu.profile(), shape)
    }

    pub(super) fn call(&self, axes: Result<Axes>, route: Route) -> Call<'_, impl Plan> {
        let plan = move |work: &mut Work| self.task.plan(work, axes.clone()?, route);
        Call::holding(&self.gpu, self.arrays.clone(), plan)
    }

    pub(super) fn recorded_call(
        &self,
        shape: Shape,
        counted: bool,
        vector_aligned: Option<bool>,
    ) -> Call<'_, impl Plan> {
        self.call(self.axes(shape), Route { counted, vector_aligned, most_batch: usize::MAX })
    }
}

/// The public methods of a struct whose field `options` is [`Options`], with results of this type.
macro_rules! methods_on_shapes {
    ($output:ty) => {
        /// Gives NaN where fewer than `min_count` samples are present.
        ///
        /// By default all of them must be, so that a NaN spreads as in scipy and pandas. With 1,
        /// missing samples are left out.
        #[must_use]
        pub fn min_count(mut self, min_count: usize) -> Self {
            self.options.task.min_count = Some(min_count);
            self
        }

        watching!("results", options.gpu);
        preparation!("this shape", shape: $crate::Shape);

        with_blocking!(
            /// The results for `samples`, which may be larger than the GPU's memory.
            #[blocking(run)]
            pub async fn run_async(&self, samples: &[T], shape: $crate::Shape) -> $crate::Result<Vec<$output>> {
                self.options.run(samples, shape).await
            }

            /// [`run`](Self::run), into your slices.
            ///
            /// A count is the number of samples present, less those trimmed or clipped. It is 0
            /// where too few were present.
            #[blocking(run_into)]
            pub async fn run_into_async(
                &self,
                samples: &[T],
                shape: $crate::Shape,
                results: &mut [$output],
                counts: Option<&mut [u32]>,
            ) -> $crate::Result<()> {
                self.options.run_into(samples, shape, results, counts).await
            }

            /// [`run`](Self::run), for samples or results that are larger than the host's memory.
            ///
            /// `read(start, samples)` must fill `samples` from position `start` of the flat array.
            /// With a shape of `frames(frames, pixels)` and more than one pixel, each call asks
            /// for a band of one frame; only a [`Rolling`](crate::Rolling) over more than 4,096
            /// frames of under 1,024 pixels asks for many frames at once.
            /// `write(start, results, counts)` is given every result once. The first error from
            /// either ends the call.
            #[blocking(run_banded)]
            pub async fn run_banded_async<E: From<$crate::Error>>(
                &self,
                shape: $crate::Shape,
                read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
                write: impl FnMut(usize, &[$output], &[u32]) -> Result<(), E>,
            ) -> Result<(), E> {
                self.options.run_banded(shape, read, write).await
            }
        );

        /// Records the work on GPU arrays into `encoder`, and submits nothing.
        pub fn record(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            samples: &$crate::GpuArray<T>,
            shape: $crate::Shape,
            results: &$crate::GpuArray<$output>,
            counts: Option<&$crate::GpuArray<u32>>,
        ) -> $crate::Result<()> {
            let aligned = samples.raw().is_vector_aligned();
            let call = self.options.recorded_call(shape, counts.is_some(), Some(aligned));
            call.with("samples", samples).with("results", results).with("counts", counts).record(encoder)
        }

        fn call(&self, shape: $crate::Shape) -> $crate::call::Call<'_, impl $crate::plan::Plan> {
            self.options.recorded_call(shape, false, None)
        }
    };
}

/// The methods of such a struct that say what a window finds past the edges.
macro_rules! methods_on_edges {
    () => {
        /// Sets what lies past the edges.
        #[must_use]
        pub fn edge(mut self, edge: $crate::Edge) -> Self {
            (self.options.task.edge, self.options.task.constant) = (edge, None);
            self
        }

        /// [`Edge::Constant`](crate::Edge::Constant), with any value of the samples' own type.
        #[must_use]
        pub fn constant(self, sample: T) -> Self {
            let mut filled = self.edge($crate::Edge::Constant(0.0));
            filled.options.task.constant = Some($crate::element::raw(sample));
            filled
        }
    };
}
