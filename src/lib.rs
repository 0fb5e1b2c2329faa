//! Stable sorts, ranks, exact index sums and trimmed means on any GPU, through wgpu.

#![deny(missing_docs, unsafe_code)]

mod element;
mod error;
mod gpu;
mod passes;
mod shader;
mod shape;
mod sort;
pub mod sum;
mod trim;
#[doc(hidden)]
pub mod unstable;

pub use element::Element;
pub use error::{Error, Result};
pub use gpu::{Context, GpuArray};
pub use shape::Shape;
pub use sort::{
    Argsort, Key, Payload, Rank, RankSort, Segments, Sort, SortPairs, Ties, TopK, UnsignedKey,
};
pub use sum::{IndexCount, IndexMax, IndexMean, IndexMin, IndexPlan, IndexSum, Skipped};
pub use sum::{SegmentCount, SegmentMax, SegmentMean, SegmentMin, SegmentSum};
pub use trim::{Edge, ImageFilter, Rolling, Sample, SegmentStatistic, Stack, Statistic, Trim};
pub use wgpu;
