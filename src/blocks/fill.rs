//! One value everywhere.

use std::marker::PhantomData;

use super::options::Options;
use super::plan;
use crate::call::Call;
use crate::element::{Element, Format, raw};
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::plan::Plan;

/// Writes one value all over a GPU array, in its turn among your other recorded work.
///
/// ```
/// use rankfold::{Context, Fill};
///
/// let gpu = Context::new()?;
/// let (depths, mut encoder) = (gpu.zeros(2)?, gpu.device().create_command_encoder(&Default::default()));
/// Fill::<f32>::new(&gpu).record(&mut encoder, &depths, f32::INFINITY)?;
/// gpu.queue().submit([encoder.finish()]);
/// assert_eq!(gpu.read(&depths)?, [f32::INFINITY; 2]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fill<T> {
    options: Options,
    value: PhantomData<T>,
}

impl<T: Element> Fill<T> {
    /// Fills one whole array.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu), value: PhantomData }
    }

    counting!("elements");
    preparation!("`len` elements", len: usize);

    /// Records the work that sets every element of `array` to `value`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        array: &GpuArray<T>,
        value: T,
    ) -> Result<()> {
        self.call_for(array.len(), raw(value)).with("array", array).record(encoder)
    }

    fn call_for(&self, len: usize, raw: u64) -> Call<'_, impl Plan> {
        self.options
            .call(move |work, counted| plan::fill(work, Format::of::<T>(), len, raw, counted))
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.call_for(len, 0)
    }
}
