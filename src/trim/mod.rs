//! Robust statistics of stacks, windows, segments and groups.

// A new statistic must not pass for an old one.
#![deny(clippy::wildcard_enum_match_arm)]

#[macro_use]
mod request;
#[macro_use]
mod options;

mod clip;
mod edge;
mod filter;
mod groups;
mod host;
mod image_filter;
mod measure;
mod plan;
mod recipe;
mod rolling;
mod sample;
mod segments;
mod stack;
mod statistic;
pub mod tuning;
mod window;

pub use clip::{Center, Clip, Spread};
pub use edge::Edge;
pub use filter::FilterOf;
pub use groups::GroupStatisticOf;
pub use image_filter::{ImageFilter, ImageFilterOf};
pub use measure::Measure;
pub use request::Masked;
pub use rolling::{Rolling, RollingOf};
pub use sample::Sample;
pub use segments::{SegmentStatistic, SegmentStatisticOf};
pub use stack::{Stack, StackOf};
pub use statistic::{QuantileMethod, Statistic, Trim};
