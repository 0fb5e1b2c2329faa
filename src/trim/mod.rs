//! Trimmed and winsorized means, medians and sigma clipping, over stacks, windows and segments.

// A new statistic must not pass for an old one.
#![deny(clippy::wildcard_enum_match_arm)]

#[macro_use]
mod options;

mod edge;
mod filter;
mod host;
mod plan;
mod rolling;
mod sample;
mod segments;
mod stack;
mod statistic;
pub mod tuning;

pub use edge::Edge;
pub use filter::{ImageFilter, ImageFilterOf};
pub use rolling::{Rolling, RollingOf};
pub use sample::Sample;
pub use segments::{SegmentStatistic, SegmentStatisticOf};
pub use stack::{Stack, StackOf};
pub use statistic::{Statistic, Trim};
