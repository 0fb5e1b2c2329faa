//! Sums, means, minima, maxima and counts, by index and by segment.
//!
//! Most code needs only the aliases at the crate's root, such as [`IndexSumOf`] and [`SegmentSumOf`].
//! The types here are what they stand for, and let code be generic over the reduction.

#[macro_use]
mod options;

mod by_index;
mod count;
mod host;
mod index;
mod index_plan;
mod partial;
mod plan;
mod reduction;
mod segment;
mod sourced;
pub(crate) mod tuning;

pub use index::{IndexReduce, IndexReduceOf};
pub use index_plan::IndexPlan;
pub use partial::PartialTotals;
pub use reduction::{ArgMax, ArgMin, Count, Gives, Max, Mean, Min, Number, Reduction, Sum};
pub use segment::{SegmentReduce, SegmentReduceOf};
pub use sourced::WithSources;

use crate::element::Value;
pub use crate::host::Skipped;

/// `a[i[k]] += b[k]`. A float is the exact sum rounded once; integers wrap at 64 bits.
pub type IndexSumOf<T, O = <T as Value>::Sum> = IndexReduceOf<T, Sum, O>;
/// The mean of each target's values, exact and rounded once; NaN where it has none.
pub type IndexMeanOf<T, O = <T as Value>::Mean> = IndexReduceOf<T, Mean, O>;
/// `a[i[k]] = min(a[i[k]], b[k])`.
pub type IndexMinOf<T, O = T> = IndexReduceOf<T, Min, O>;
/// `a[i[k]] = max(a[i[k]], b[k])`.
pub type IndexMaxOf<T, O = T> = IndexReduceOf<T, Max, O>;
/// The `k` of each target's least value.
pub type IndexArgMinOf<T> = IndexReduceOf<T, ArgMin, u32>;
/// The `k` of each target's greatest value.
pub type IndexArgMaxOf<T> = IndexReduceOf<T, ArgMax, u32>;
/// [`IndexCount`] with values, so that it can skip NaN.
pub type IndexCountOf<T> = IndexReduceOf<T, Count, u32>;
/// `a[i[k]] += 1`.
pub type IndexCount = IndexReduce<u32, Count>;

/// The sum of each segment. A float is the exact sum rounded once; integers wrap at 64 bits.
pub type SegmentSumOf<T, O = <T as Value>::Sum> = SegmentReduceOf<T, Sum, O>;
/// The mean of each segment, exact and rounded once; NaN for an empty one.
pub type SegmentMeanOf<T, O = <T as Value>::Mean> = SegmentReduceOf<T, Mean, O>;
/// The least value of each segment; the greatest `O` for an empty one.
pub type SegmentMinOf<T, O = T> = SegmentReduceOf<T, Min, O>;
/// The greatest value of each segment; the least `O` for an empty one.
pub type SegmentMaxOf<T, O = T> = SegmentReduceOf<T, Max, O>;
/// Where in each segment its least value lies.
pub type SegmentArgMinOf<T> = SegmentReduceOf<T, ArgMin, u32>;
/// Where in each segment its greatest value lies.
pub type SegmentArgMaxOf<T> = SegmentReduceOf<T, ArgMax, u32>;
/// [`SegmentCount`] with values, so that it can skip NaN.
pub type SegmentCountOf<T> = SegmentReduceOf<T, Count, u32>;
/// The length of each segment.
pub type SegmentCount = SegmentReduce<u32, Count>;

/// The 32-bit form of [`IndexSumOf`]: `f32`, `i32` or `u32` into the same type, in which integers wrap.
pub type IndexSum<T> = IndexReduce<T, Sum>;
/// The 32-bit form of [`IndexMeanOf`]: `f32`, `i32` or `u32` into `f32`.
pub type IndexMean<T> = IndexReduce<T, Mean>;
/// The 32-bit form of [`IndexMinOf`].
pub type IndexMin<T> = IndexReduce<T, Min>;
/// The 32-bit form of [`IndexMaxOf`].
pub type IndexMax<T> = IndexReduce<T, Max>;
/// The 32-bit form of [`SegmentSumOf`]: `f32`, `i32` or `u32` into the same type, in which integers wrap.
pub type SegmentSum<T> = SegmentReduce<T, Sum>;
/// The 32-bit form of [`SegmentMeanOf`]: `f32`, `i32` or `u32` into `f32`.
pub type SegmentMean<T> = SegmentReduce<T, Mean>;
/// The 32-bit form of [`SegmentMinOf`].
pub type SegmentMin<T> = SegmentReduce<T, Min>;
/// The 32-bit form of [`SegmentMaxOf`].
pub type SegmentMax<T> = SegmentReduce<T, Max>;
