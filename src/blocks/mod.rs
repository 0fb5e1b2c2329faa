//! The steps between sorts and sums: prefix sums, compaction, gathering, offsets and filling.

#[macro_use]
mod options;

mod compact;
mod fill;
mod gather;
mod offsets;
mod plan;
mod prefix_sum;

pub use compact::Compact;
pub use fill::Fill;
pub use gather::Gather;
pub use offsets::SegmentOffsets;
pub use prefix_sum::{PrefixSum, Word};
