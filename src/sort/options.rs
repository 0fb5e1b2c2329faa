//! The options that the sorting objects share.

use std::marker::PhantomData;

use super::key::Key;
use super::plan::{Layout, Task};
use crate::call::Call;
use crate::element::Format;
use crate::error::Result;
use crate::gpu::{Arguments, Context, GpuArray};
use crate::passes::order::Order;
use crate::plan::{Plan, Work};

#[derive(Clone, Debug)]
pub(super) struct Options<K> {
    pub gpu: Context,
    pub task: Task,
    /// The layout's offsets or count.
    arrays: Arguments,
    key: PhantomData<K>,
}

impl<K: Key> Options<K> {
    pub(super) fn new(gpu: &Context) -> Self {
        let order = Order::rising(Format::of::<K>());
        let task = Task { order, layout: Layout::Whole, origin: 0, by_ranks: false };
        Self { gpu: gpu.clone(), task, arrays: Arguments::default(), key: PhantomData }
    }

    pub(super) fn lay_out(
        &mut self,
        layout: Layout,
        array: Option<(&'static str, &GpuArray<u32>)>,
    ) {
        (self.task.layout, self.arrays) = (layout, Arguments::default());
        array.inspect(|(name, array)| self.arrays.insert(name, array.raw()));
    }

    pub(super) fn upload_segments(&mut self, offsets: &[u32]) {
        match Layout::segments(offsets).and_then(|layout| Ok((layout, self.gpu.upload(offsets)?))) {
            Ok((layout, offsets)) => self.lay_out(layout, Some(("offsets", &offsets))),
            Err(error) => self.lay_out(Layout::Refused(error), None),
        }
    }

    pub(super) fn call(
        &self,
        plan: impl Fn(&Task, &mut Work) -> Result<()>,
    ) -> Call<'_, impl Plan> {
        Call::holding(&self.gpu, self.arrays.clone(), move |work: &mut Work| plan(&self.task, work))
    }
}

/// The builder methods that several objects have, each of which has `options`.
macro_rules! builders {
    ($($group:ident),*) => { $(builders!(@$group);)* };
    (@descending) => {
        /// Puts the largest key first. Ties still keep their input order.
        #[must_use]
        pub fn descending(mut self) -> Self {
            self.options.task.order.descending = true;
            self
        }
    };
    (@nan_first) => {
        /// Puts NaN before every number, rather than after.
        #[must_use]
        pub fn nan_first(mut self) -> Self {
            self.options.task.order.nan_first = true;
            self
        }
    };
    (@from_one) => {
        /// Counts positions from 1, rather than 0.
        #[must_use]
        pub fn from_one(mut self) -> Self {
            self.options.task.origin = 1;
            self
        }
    };
    (@rows) => {
        /// Treats each contiguous row of `len` keys on its own, in place of any other layout.
        #[must_use]
        pub fn rows(mut self, len: usize) -> Self {
            self.options.lay_out($crate::sort::plan::Layout::Rows(len), None);
            self
        }

        /// Treats each line along the axis of `shape` on its own, in place of any other layout.
        #[must_use]
        pub fn along(mut self, shape: $crate::Shape) -> Self {
            self.options.lay_out($crate::sort::plan::Layout::Along(shape), None);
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
            self.options.upload_segments(offsets);
            self
        }

        /// [`segments`](Self::segments), with offsets that the GPU reads each time that work runs.
        ///
        /// Recorded work cannot report bad offsets, and takes them as no segments at all. Calls on
        /// slices read them back and do report them.
        #[must_use]
        pub fn segments_from(mut self, offsets: &$crate::GpuArray<u32>) -> Self {
            let layout = $crate::sort::plan::Layout::segments_on_gpu(offsets.len());
            self.options.lay_out(layout, Some(("offsets", offsets)));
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
            self.options.lay_out($crate::sort::plan::Layout::Counted, Some(("count", count)));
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
            self.options.task.order.bits = bits.min(8 * size_of::<K>() as u32);
            self
        }
    };
}
