//! The options and the methods that stacks and windows share.

use std::marker::PhantomData;
use std::sync::Arc;

use super::plan::{Axes, Gather, Route, Task};
use super::request::Request;
use super::{Edge, Statistic};
use crate::call::Call;
use crate::element::Element;
use crate::error::Result;
use crate::gpu::{Arguments, Context, GpuArray};
use crate::plan::{Plan, Work};
use crate::shape::Shape;

#[derive(Clone, Debug)]
pub(super) struct Options<T, O> {
    pub gpu: Context,
    pub task: Task,
    /// The arrays that builders gave, on the GPU and on the host.
    arrays: Arguments,
    pub tables: Vec<(&'static str, Arc<[u8]>)>,
    types: PhantomData<(T, O)>,
}

/// What a call says of its array.
pub(super) trait Dimensions: Copy {
    fn listed(self) -> Vec<usize>;
}

impl Dimensions for Shape {
    fn listed(self) -> Vec<usize> {
        vec![self.outer(), self.axis_len(), self.inner()]
    }
}

impl Dimensions for &[usize] {
    fn listed(self) -> Vec<usize> {
        self.to_vec()
    }
}

impl<T: Element, O: Element> Options<T, O> {
    pub(super) fn new(gpu: &Context, gather: Gather, statistic: Statistic, edge: Edge) -> Self {
        let task = Task::new(Request::new::<T, O>(statistic), gather, edge);
        let (arrays, tables) = Default::default();
        Self { gpu: gpu.clone(), task, arrays, tables, types: PhantomData }
    }

    /// Uploads an argument that every call has.
    pub(super) fn keep<S: Element>(&mut self, name: &'static str, table: &[S]) -> Result<()> {
        self.arrays.insert(name, self.gpu.upload(table)?.raw());
        self.tables.retain(|(known, _)| *known != name);
        self.tables.push((name, bytemuck::cast_slice(table).into()));
        Ok(())
    }

    pub(super) fn axes(&self, dimensions: impl Dimensions) -> Result<Axes> {
        self.task.axes(&dimensions.listed())
    }

    pub(super) fn call(
        &self,
        axes: Result<Axes>,
        route: Route,
    ) -> Call<'_, impl Plan + use<'_, T, O>> {
        let plan = move |work: &mut Work| self.task.plan(work, axes.clone()?, route);
        Call::holding(&self.gpu, self.arrays.clone(), plan)
    }

    pub(super) fn call_on(
        &self,
        axes: Result<Axes>,
        samples: &GpuArray<T>,
        results: &GpuArray<O>,
        counts: Option<&GpuArray<u32>>,
    ) -> Call<'_, impl Plan + use<'_, T, O>> {
        let route = Route::recorded(counts.is_some(), Some(samples.raw().is_vector_aligned()));
        self.call(axes, route)
            .with("samples", samples)
            .with("results", results)
            .with("counts", counts)
    }
}

/// The routes of a struct with [`Options`] at this path, for results of this type, and with any mask.
macro_rules! routes_on_arrays {
    ($output:ty, $($options:ident).+, $shape:ident: $dimensions:ty $(, $mask:ident: $flag:ty)?) => {
        with_blocking!(
            /// The results for `samples`, which may be larger than the GPU's memory.
            #[blocking(run)]
            pub async fn run_async(
                &self,
                samples: &[T],
                $($mask: &[$flag],)?
                $shape: $dimensions,
            ) -> $crate::Result<Vec<$output>> {
                let options = &self.$($options).+;
                options.run(options.axes($shape)?, samples, optional!($($mask)?)).await
            }

            /// [`run`](Self::run), into your slices.
            ///
            /// A count is the number of samples present, less those trimmed or clipped. It is 0
            /// where too few were present.
            #[blocking(run_into)]
            pub async fn run_into_async(
                &self,
                samples: &[T],
                $($mask: &[$flag],)?
                $shape: $dimensions,
                results: &mut [$output],
                counts: Option<&mut [u32]>,
            ) -> $crate::Result<()> {
                let options = &self.$($options).+;
                options.run_into(options.axes($shape)?, samples, optional!($($mask)?), results, counts).await
            }

            /// [`run`](Self::run), for samples or results that are larger than the host's memory.
            ///
            /// `read(start, samples)` must fill `samples`, and any mask that it is given, from position
            /// `start` of the flat array.
            /// With a shape of `frames(frames, pixels)` and more than one pixel, each call asks
            /// for a band of one frame; frames of under 1,024 pixels come many at once only to a
            /// [`Rolling`](crate::Rolling) over more than 4,096 of them, or to a stack that outgrows the budget.
            /// `write(start, results, counts)` is given every result once. The first error from
            /// either ends the call.
            #[blocking(run_banded)]
            pub async fn run_banded_async<E: From<$crate::Error>>(
                &self,
                $shape: $dimensions,
                read: impl FnMut(usize, &mut [T] $(, &mut [$flag])?) -> Result<(), E>,
                write: impl FnMut(usize, &[$output], &[u32]) -> Result<(), E>,
            ) -> Result<(), E> {
                let (options, mut read) = (&self.$($options).+, read);
                let read = move |start, samples: &mut [T], _mask: &mut [bool]| {
                    $(let $mask = _mask;)?
                    read(start, samples $(, $mask)?)
                };
                options.run_banded(options.axes($shape)?, read, write).await
            }

            /// Runs on GPU arrays, and waits. Unlike recorded work, it is cut into short submissions, reports
            /// progress and can be cancelled.
            #[blocking(run_on_gpu)]
            pub async fn run_on_gpu_async(
                &self,
                samples: &$crate::GpuArray<T>,
                $($mask: &$crate::GpuArray<u8>,)?
                $shape: $dimensions,
                results: &$crate::GpuArray<$output>,
                counts: Option<&$crate::GpuArray<u32>>,
            ) -> $crate::Result<()> {
                let options = &self.$($options).+;
                let call = options.call_on(options.axes($shape), samples, results, counts);
                call$(.with("mask", $mask))?.run(results.len()).await
            }
        );

        /// Records the work on GPU arrays into `encoder`, and submits nothing.
        pub fn record(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            samples: &$crate::GpuArray<T>,
            $($mask: &$crate::GpuArray<u8>,)?
            $shape: $dimensions,
            results: &$crate::GpuArray<$output>,
            counts: Option<&$crate::GpuArray<u32>>,
        ) -> $crate::Result<()> {
            let options = &self.$($options).+;
            let call = options.call_on(options.axes($shape), samples, results, counts);
            call$(.with("mask", $mask))?.record(encoder)
        }

        fn call<'a>(&'a self, $shape: $dimensions) -> $crate::call::Call<'a, impl $crate::plan::Plan> {
            let options = &self.$($options).+;
            options.call(options.axes($shape), $crate::trim::plan::Route::recorded(false, None))
        }
    };
}

/// The methods that both forms have of an operation on a [`Shape`], whose field `options` is [`Options`].
macro_rules! methods_on_shapes {
    ($output:ty) => {
        requesting!(counts, options.task.request);
        watching!("results", options.gpu);
        preparation!("this shape", shape: $crate::Shape);
        routes_on_arrays!($output, options, shape: $crate::Shape);
    };
}

/// Lets such an operation take a mask, or a value that means missing.
macro_rules! masked_on_shapes {
    ($operation:ident) => {
        impl<T: Value, O: Rounded<T>> $operation<T, O> {
            requesting!(gaps, options.task.request);
        }

        impl<T: Value, O: Rounded<T>> $crate::Masked<$operation<T, O>> {
            preparation!("this shape", shape: $crate::Shape);
            routes_on_arrays!(O, operation.options, shape: $crate::Shape, mask: bool);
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
