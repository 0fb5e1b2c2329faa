//! From sorted keys to segments.

use std::marker::PhantomData;

use super::options::Options;
use super::plan::Segmenting;
use crate::call::Call;
use crate::element::{Format, raw};
use crate::error::{Error, Result};
use crate::gpu::{Context, GpuArray};
use crate::host::Part;
use crate::plan::{Plan, Work};
use crate::shape::segment_count;
use crate::sort::UnsignedKey;

/// The `n + 1` offsets at which sorted keys reach 0, 1, ... `n`, which operations on segments take.
///
/// Segment `s` then holds the keys that equal `s`. Keys of `n` or more lie after the last offset.
///
/// ```
/// use rankfold::{Context, SegmentOffsets};
///
/// let offsets = SegmentOffsets::<u32>::new(&Context::new()?).run(&[0, 0, 2, 2, 2, 9], 3)?;
/// assert_eq!(offsets, [0, 2, 2, 5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentOffsets<K> {
    options: Options,
    segmenting: Segmenting,
    key: PhantomData<K>,
}

impl<K: UnsignedKey> SegmentOffsets<K> {
    /// Takes each whole key for the number of its segment.
    pub fn new(gpu: &Context) -> Self {
        let segmenting = Segmenting { format: Format::of::<K>(), shift: 0 };
        Self { options: Options::new(gpu), segmenting, key: PhantomData }
    }

    /// Takes `key >> bits` for it, as where a tile stands above a depth. Only those bits need be sorted.
    #[must_use]
    pub fn shift(mut self, bits: u32) -> Self {
        self.segmenting.shift = bits;
        self
    }

    counting!("keys");
    watching!("keys", options.gpu);
    preparation!("these sizes", len: usize, segments: usize);

    with_blocking!(
        /// The offsets of so many `segments` of `keys`. Keys out of order are an error.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &[K], segments: usize) -> Result<Vec<u32>> {
            let keys = self.options.counted(keys).await?;
            let plan = |work: &mut Work| self.segmenting.plan(work, keys.len(), segments, false);
            let mut job = self.options.start(plan).await?;
            let segment = |key: K| raw(key) >> self.segmenting.shift_of_raw();
            let falls = |&[one, next]: &[K; 2]| segment(next) < segment(one);
            if let Some(before) = keys.array_windows().position(falls) {
                return Err(Error::Unsorted { position: before + 1 });
            }
            job.upload("keys", keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            let offsets = job.read("offsets").await?;
            job.finish().await.map(|()| offsets)
        }
    );

    /// Records the work that fills `offsets`, which has one more element than there are segments.
    ///
    /// Keys out of order give offsets that mean nothing, though none passes the end of the keys.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        offsets: &GpuArray<u32>,
    ) -> Result<()> {
        let call = self.call(keys.len(), segment_count(offsets.len())?);
        call.with("keys", keys).with("offsets", offsets).record(encoder)
    }

    fn call(&self, len: usize, segments: usize) -> Call<'_, impl Plan> {
        self.options.call(move |work, counted| self.segmenting.plan(work, len, segments, counted))
    }
}
