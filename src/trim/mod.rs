//! Trimmed and winsorized means, medians and sigma clipping, over stacks, windows and segments.

mod bands;
mod edge;
mod filter;
mod layout;
mod long_segment;
mod plan;
mod rolling;
mod routes;
mod rule;
mod sample;
mod segments;
mod stack;
mod statistic;
mod task;
mod transfer;
pub mod tuning;

pub use edge::Edge;
pub use filter::ImageFilter;
pub use rolling::Rolling;
pub use sample::Sample;
pub use segments::SegmentStatistic;
pub use stack::Stack;
pub use statistic::{Statistic, Trim};
