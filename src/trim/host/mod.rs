//! Takes samples from the host and results back.

mod arrays;
mod bands;
mod data;
pub(super) mod groups;
mod lender;
mod long;
mod paging;
pub(super) mod segments;

pub(super) use data::{Outputs, Samples};

use super::plan::Types;
use super::tuning;
use crate::gpu::Context;
use crate::host::Budget;

/// A segment or a group takes at most as much room as this many samples do.
const SAMPLES_A_SET: usize = 3;

/// A bound on the memory that a sample takes while it is being sorted.
fn sorting_bytes(types: Types) -> usize {
    8 * types.in_scratch().bytes
}

/// The most samples of sets that go to the GPU at a time.
fn longest_sorted(gpu: &Context, types: Types) -> usize {
    let profile = gpu.profile();
    Budget::of(gpu)
        .holds(sorting_bytes(types))
        .min(profile.max_len(types.in_scratch()) - 1)
        .min(profile.get(tuning::SORTED_SEGMENT))
}
