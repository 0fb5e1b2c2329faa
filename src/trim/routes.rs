//! The methods that stacks, rolling windows and image filters have in common.

/// Adds them to a struct whose field `task` is a [`Task`](super::task::Task).
macro_rules! routes {
    ($name:ident) => {
        impl<T: $crate::Sample> $name<T> {
            /// Gives NaN where fewer than `min_count` samples are present.
            ///
            /// By default all of them must be, so that a NaN spreads as in scipy and pandas. With 1,
            /// missing samples are left out.
            #[must_use]
            pub fn min_count(mut self, min_count: usize) -> Self {
                self.task.min_count = Some(min_count);
                self
            }

            /// Calls `report(done, total)`, in results, as the bands of a call on host data go by.
            #[must_use]
            pub fn on_progress(
                mut self,
                report: impl Fn(usize, usize) + Send + Sync + 'static,
            ) -> Self {
                self.task.progress.0 = Some(std::sync::Arc::new(report));
                self
            }

            /// The results for `samples`, which may be larger than the GPU's memory.
            #[cfg(not(target_family = "wasm"))]
            pub fn run(&self, samples: &[T], shape: $crate::Shape) -> $crate::Result<Vec<f32>> {
                pollster::block_on(self.run_async(samples, shape))
            }

            /// [`run`](Self::run), without blocking.
            pub async fn run_async(
                &self,
                samples: &[T],
                shape: $crate::Shape,
            ) -> $crate::Result<Vec<f32>> {
                self.task.run(samples, shape).await
            }

            /// [`run`](Self::run), into your slices.
            ///
            /// A count is the number of samples present, less those trimmed or clipped. It is 0
            /// where too few were present.
            #[cfg(not(target_family = "wasm"))]
            pub fn run_into(
                &self,
                samples: &[T],
                shape: $crate::Shape,
                results: &mut [f32],
                counts: Option<&mut [u32]>,
            ) -> $crate::Result<()> {
                pollster::block_on(self.run_into_async(samples, shape, results, counts))
            }

            /// [`run_into`](Self::run_into), without blocking.
            pub async fn run_into_async(
                &self,
                samples: &[T],
                shape: $crate::Shape,
                results: &mut [f32],
                counts: Option<&mut [u32]>,
            ) -> $crate::Result<()> {
                self.task.run_into(samples, shape, results, counts).await
            }

            /// [`run`](Self::run), for samples or results that are larger than the host's memory.
            ///
            /// `read(start, samples)` must fill `samples` from position `start` of the flat array.
            /// With a shape of `frames(frames, pixels)` and more than one pixel, each call asks
            /// for a band of one frame. `write(start, results, counts)` is given every result
            /// once. The first error from either ends the call.
            #[cfg(not(target_family = "wasm"))]
            pub fn run_banded<E: From<$crate::Error>>(
                &self,
                shape: $crate::Shape,
                read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
                write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E>,
            ) -> Result<(), E> {
                pollster::block_on(self.run_banded_async(shape, read, write))
            }

            /// [`run_banded`](Self::run_banded), without blocking on the GPU.
            pub async fn run_banded_async<E: From<$crate::Error>>(
                &self,
                shape: $crate::Shape,
                read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
                write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E>,
            ) -> Result<(), E> {
                self.task.run_banded(shape, read, write).await
            }

            /// Records the work on GPU arrays into `encoder`, and submits nothing.
            pub fn record(
                &self,
                encoder: &mut wgpu::CommandEncoder,
                samples: &$crate::GpuArray<T>,
                shape: $crate::Shape,
                results: &$crate::GpuArray<f32>,
                counts: Option<&$crate::GpuArray<u32>>,
            ) -> $crate::Result<()> {
                self.task.record(encoder, samples, shape, results, counts)
            }

            /// Compiles the kernels and grows the scratch that [`record`](Self::record) needs.
            #[cfg(not(target_family = "wasm"))]
            pub fn prepare(&self, shape: $crate::Shape) -> $crate::Result<()> {
                pollster::block_on(self.prepare_async(shape))
            }

            /// [`prepare`](Self::prepare), without blocking.
            pub async fn prepare_async(&self, shape: $crate::Shape) -> $crate::Result<()> {
                self.task.prepare(shape).await
            }

            /// The bytes of scratch that [`record`](Self::record) uses for this shape.
            pub fn scratch_bytes(&self, shape: $crate::Shape) -> $crate::Result<u64> {
                self.task.scratch_bytes(shape)
            }
        }
    };
}

pub(super) use routes;
