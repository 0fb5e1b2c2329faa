//! How a call on slices divides the memory budget. Every share of it is decided here.

use super::tuning;
use crate::gpu::Context;
use crate::gpu::memory::{RING, SMALLEST_STAGING};

/// Bytes of arrays and scratch that a job may ask for.
#[derive(Clone, Copy)]
pub(crate) struct Budget(usize);

/// The size of a full staging buffer. Both rings together take at most a quarter of the budget.
pub(super) fn staging_bytes(gpu: &Context) -> usize {
    let share = Budget::whole(gpu) / 4 / (2 * RING);
    1 << share.min(gpu.profile().get(tuning::STAGING_KIB) << 10).max(SMALLEST_STAGING).ilog2()
}

impl Budget {
    /// What staging leaves. The pool rounds sizes up, and hands out a slightly larger buffer if it
    /// has one, so a sixth is held back.
    pub(crate) fn of(gpu: &Context) -> Self {
        Self((Self::whole(gpu) - 2 * RING * staging_bytes(gpu)) / 6 * 5)
    }

    fn whole(gpu: &Context) -> usize {
        usize::try_from(gpu.shared.memory.budget()).unwrap_or(usize::MAX)
    }

    /// The share of a band's arrays. Its scratch gets as much again.
    pub(crate) fn for_band(self) -> Self {
        Self(self.0 / 2)
    }

    /// The share of the chunks that stream past. The rest is for what stays on the GPU.
    pub(crate) fn for_chunks(self) -> Self {
        Self(self.0 / 8)
    }

    pub(crate) fn less(self, bytes: usize) -> Self {
        Self(self.0.saturating_sub(bytes))
    }

    pub(crate) fn bytes(self) -> usize {
        self.0
    }

    /// How many items of this size fit.
    pub(crate) fn holds(self, bytes_each: usize) -> usize {
        self.0 / bytes_each.max(1)
    }
}
