//! The options that the sorting objects share.

use std::marker::PhantomData;

use super::key::{Key, natural_order};
use super::layout::Layout;
use crate::error::Result;
use crate::gpu::{Context, Job, Profile, RawArray, Work};
use crate::passes::order::{Order, plan_checked};

#[derive(Clone, Debug)]
pub(super) struct Options<K> {
    pub gpu: Context,
    pub order: Order,
    pub layout: Layout,
    pub origin: u32,
    /// Whether the rank sort is used at every length.
    pub by_ranks: bool,
    key: PhantomData<K>,
}

impl<K: Key> Options<K> {
    pub(super) fn new(gpu: &Context) -> Self {
        Self {
            gpu: gpu.clone(),
            order: natural_order::<K>(),
            layout: Layout::Whole,
            origin: 0,
            by_ranks: false,
            key: PhantomData,
        }
    }

    /// `arrays`, then the layout's own.
    fn arguments<'a>(&'a self, arrays: &[&'a RawArray]) -> Vec<&'a RawArray> {
        arrays.iter().copied().chain(self.layout.array()).collect()
    }

    pub(super) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arrays: &[&RawArray],
    ) -> Result<()> {
        self.gpu.record(encoder, work, &self.arguments(arrays))
    }

    pub(super) fn submit(
        &self,
        job: &mut Job<'_>,
        work: &Work,
        arrays: &[&RawArray],
    ) -> Result<()> {
        job.submit(work, &self.arguments(arrays))
    }

    /// Runs work that reads `keys` and writes one word for each.
    pub(super) async fn run_to_words(
        &self,
        work: &Work,
        keys: &[K],
        words: &mut [u32],
    ) -> Result<()> {
        let mut job = Job::new(&self.gpu);
        let (input, output) = (job.uploaded(keys).await?, job.array(keys.len())?);
        self.submit(&mut job, work, &[input.raw(), output.raw()])?;
        job.download(&output, words).await?;
        job.finish().await
    }

    /// The work for a call on a slice of `len` keys, with everything checked.
    pub(super) async fn plan_on_host(
        &self,
        len: usize,
        plan: impl Fn(&Profile) -> Result<Work>,
    ) -> Result<Work> {
        let work = plan_checked(&self.gpu, plan).await?;
        self.layout.check_on_host(&self.gpu, len).await?;
        Ok(work)
    }
}

/// Public methods that several objects have. Each object has `options` and `plan(profile, len)`.
macro_rules! shared_methods {
    ($($group:ident),*) => { $(shared_methods!(@$group);)* };
    (@descending) => {
        /// Puts the largest key first. Ties still keep their input order.
        #[must_use]
        pub fn descending(mut self) -> Self {
            self.options.order.descending = true;
            self
        }
    };
    (@nan_first) => {
        /// Puts NaN before every number, rather than after.
        #[must_use]
        pub fn nan_first(mut self) -> Self {
            self.options.order.nan_first = true;
            self
        }
    };
    (@from_one) => {
        /// Counts positions from 1, rather than 0.
        #[must_use]
        pub fn from_one(mut self) -> Self {
            self.options.origin = 1;
            self
        }
    };
    (@rows) => {
        /// Treats each contiguous row of `len` keys on its own, in place of any other layout.
        #[must_use]
        pub fn rows(mut self, len: usize) -> Self {
            self.options.layout = $crate::sort::layout::Layout::Rows(len);
            self
        }

        /// Treats each line along the axis of `shape` on its own, in place of any other layout.
        #[must_use]
        pub fn along(mut self, shape: $crate::Shape) -> Self {
            self.options.layout = $crate::sort::layout::Layout::Along(shape);
            self
        }
    };
    (@segments) => {
        /// Treats each segment `offsets[s]..offsets[s + 1]` on its own, in place of any other layout.
        ///
        /// The offsets are uploaded once, here. If they fall or pass the end of the keys, every call
        /// is an error. Keys outside every segment stay where they are, have the position 0, and
        /// take no rank.
        #[must_use]
        pub fn segments(mut self, offsets: &[u32]) -> Self {
            use $crate::sort::layout::{Layout, Segments};
            let segments = Segments::upload(&self.options.gpu, offsets);
            self.options.layout = segments.map_or_else(Layout::Refused, Layout::Segments);
            self
        }

        /// [`segments`](Self::segments), with offsets that the GPU reads each time that work runs.
        ///
        /// Recorded work cannot report bad offsets, and takes them as no segments at all. Calls on
        /// slices read them back and do report them.
        #[must_use]
        pub fn segments_from(mut self, offsets: &$crate::GpuArray<u32>) -> Self {
            use $crate::sort::layout::{Layout, Segments};
            self.options.layout = Layout::Segments(Segments::on_gpu(offsets));
            self
        }
    };
    (@count_from) => {
        /// Takes only the first `count[0]` keys, or all if there are fewer, in place of any other
        /// layout. `count` must have one element, which the GPU reads when the work runs.
        ///
        /// The other keys stay where they are, and their position is 0.
        #[must_use]
        pub fn count_from(mut self, count: &$crate::GpuArray<u32>) -> Self {
            self.options.layout = $crate::sort::layout::Layout::Counted(count.clone());
            self
        }
    };
    (@key_bits) => {
        /// Compares only the low `bits` of each key, which saves a pass for every 8 left out.
        ///
        /// Keys that differ only in higher bits tie. More bits than the key has means all of them.
        #[must_use]
        pub fn key_bits(mut self, bits: u32) -> Self
        where
            K: $crate::UnsignedKey,
        {
            self.options.order.bits = bits.min(8 * size_of::<K>() as u32);
            self
        }
    };
    (@prepare) => {
        /// Gets ready to record work on `len` keys: compiles kernels, grows the scratch, and checks
        /// whether this device's subgroups can be trusted. Until then, recorded work avoids them.
        #[cfg(not(target_family = "wasm"))]
        pub fn prepare(&self, len: usize) -> $crate::Result<()> {
            pollster::block_on(self.prepare_async(len))
        }

        /// [`prepare`](Self::prepare), without blocking.
        pub async fn prepare_async(&self, len: usize) -> $crate::Result<()> {
            let gpu = &self.options.gpu;
            gpu.prepare(&$crate::passes::order::plan_checked(gpu, |profile| self.plan(profile, len)).await?)
        }

        /// The bytes of GPU scratch that work on `len` keys needs.
        pub fn scratch_bytes(&self, len: usize) -> $crate::Result<u64> {
            Ok(self.plan(&self.options.gpu.profile(), len)?.scratch_bytes())
        }
    };
}
