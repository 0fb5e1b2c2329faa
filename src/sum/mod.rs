//! Sums, means, minima, maxima and counts, by index and by segment.
//!
//! Most code needs only the aliases at the crate's root, such as [`IndexSum`] and [`SegmentSum`].
//! The types here are what they stand for, and let code be generic over the reduction.

mod count;
mod host;
mod index;
mod index_plan;
mod plan;
mod reduction;
mod segment;
pub(crate) mod tuning;

pub use index::{IndexReduce, Skipped};
pub use index_plan::IndexPlan;
pub use reduction::{Count, Max, Mean, Min, Number, Reduction, Sum};
pub use segment::SegmentReduce;

/// `a[i[k]] += b[k]`. An `f32` result is the exact sum rounded once; integers wrap.
pub type IndexSum<T> = IndexReduce<T, Sum>;
/// The mean of each target's values, exact and rounded once to `f32`; NaN where it has none.
pub type IndexMean<T> = IndexReduce<T, Mean>;
/// `a[i[k]] = min(a[i[k]], b[k])`.
pub type IndexMin<T> = IndexReduce<T, Min>;
/// `a[i[k]] = max(a[i[k]], b[k])`.
pub type IndexMax<T> = IndexReduce<T, Max>;
/// `a[i[k]] += 1`.
pub type IndexCount = IndexReduce<u32, Count>;

/// The sum of each segment. An `f32` result is the exact sum rounded once; integers wrap.
pub type SegmentSum<T> = SegmentReduce<T, Sum>;
/// The mean of each segment, exact and rounded once to `f32`; NaN for an empty one.
pub type SegmentMean<T> = SegmentReduce<T, Mean>;
/// The least value of each segment; the type's greatest value for an empty one.
pub type SegmentMin<T> = SegmentReduce<T, Min>;
/// The greatest value of each segment; the type's least value for an empty one.
pub type SegmentMax<T> = SegmentReduce<T, Max>;
/// The length of each segment.
pub type SegmentCount = SegmentReduce<u32, Count>;
