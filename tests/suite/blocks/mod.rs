//! Prefix sums, compaction, gathering, offsets and filling.

mod cases;
mod drive;
mod frames;
pub mod oracle;
pub mod random;
