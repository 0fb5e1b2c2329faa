//! Stable sorts, ranks, exact index sums and trimmed means on any GPU, through wgpu.
//!
//! Open a [`Context`], make an operation on it, and run that:
//!
//! ```
//! use rankfold::{Argsort, Context};
//!
//! let gpu = Context::new()?;
//! let order = Argsort::<f32>::new(&gpu).descending().run(&[0.5, f32::NAN, 2.0])?;
//! assert_eq!(order, [2, 0, 1]);
//! # Ok::<(), rankfold::Error>(())
//! ```
//!
//! | Family | Operations |
//! |---|---|
//! | Order | [`Sort`], [`SortPairs`], [`Argsort`], [`Rank`], [`TopK`], [`RankSort`] |
//! | Reductions by index | [`IndexSumOf`], [`IndexMeanOf`], [`IndexMinOf`], [`IndexMaxOf`], [`IndexArgMinOf`], [`IndexArgMaxOf`], [`IndexCount`], [`PartialTotals`] |
//! | Reductions by segment | [`SegmentSumOf`], [`SegmentMeanOf`], [`SegmentMinOf`], [`SegmentMaxOf`], [`SegmentArgMinOf`], [`SegmentArgMaxOf`], [`SegmentCount`] |
//! | Robust statistics | [`StackOf`], [`RollingOf`], [`ImageFilterOf`], [`FilterOf`], [`SegmentStatisticOf`], [`GroupStatisticOf`] |
//! | Building blocks | [`PrefixSum`], [`Compact`], [`Gather`], [`SegmentOffsets`], [`Fill`], and your own WGSL in a [`Kernel`] |
//!
//! A sum or a mean is the exact real answer, rounded once in the result's type. Use the names that end in
//! `Of`: they take any [`Value`], and then optionally the type of the results, as in `StackOf::<u8, u8>`. The
//! same names without `Of` are their 32-bit forms, which take a few types and give 32 bits.
//!
//! Each operation takes its options by builder, and has the same routes:
//!
//! - `run` works on slices and blocks. Where it returns new memory, `run_into` fills yours instead.
//!   `on_progress` and `cancel_when` watch a long call.
//! - `record` adds the work on [`GpuArray`]s to your encoder. `prepare` compiles and allocates for it.
//!   The submission is yours, so nothing keeps it short or proves that it ran to its end.
//! - Every method that blocks has a twin ending in `_async`, which runs on any executor. A browser
//!   has only those.
//!
//! Bad input is an [`Error`] that names the cause, and leaves your data and encoder as they were.

#![deny(missing_docs, unsafe_code)]

#[macro_use]
mod routes;

mod blocks;
mod call;
mod custom;
mod element;
mod error;
mod gpu;
mod host;
mod passes;
mod plan;
mod shader;
mod shape;
mod sort;
pub mod sum;
mod trim;
#[doc(hidden)]
pub mod unstable;

pub use blocks::{Compact, Fill, Gather, PrefixSum, SegmentOffsets, Word};
pub use custom::{Bindable, Kernel, KernelCall, Threads};
pub use element::{Element, Rounded, Value};
pub use error::{Error, Result};
#[cfg(not(target_family = "wasm"))]
pub use gpu::Timing;
pub use gpu::{Context, GpuArray};
pub use half::{bf16, f16};
pub use host::IndexType;
pub use shape::Shape;
pub use sort::{Argsort, Key, Payload, Rank, RankSort, Sort, SortPairs, Ties, TopK, UnsignedKey};
pub use sum::{
    IndexArgMaxOf, IndexArgMinOf, IndexCountOf, IndexMaxOf, IndexMeanOf, IndexMinOf, IndexSumOf,
    PartialTotals,
};
pub use sum::{IndexCount, IndexMax, IndexMean, IndexMin, IndexPlan, IndexSum, Skipped};
pub use sum::{
    SegmentArgMaxOf, SegmentArgMinOf, SegmentCountOf, SegmentMaxOf, SegmentMeanOf, SegmentMinOf,
    SegmentSumOf,
};
pub use sum::{SegmentCount, SegmentMax, SegmentMean, SegmentMin, SegmentSum};
pub use trim::{Center, Clip, Masked, Measure, QuantileMethod, Spread};
pub use trim::{Edge, ImageFilter, Rolling, Sample, SegmentStatistic, Stack, Statistic, Trim};
pub use trim::{FilterOf, GroupStatisticOf, ImageFilterOf, RollingOf, SegmentStatisticOf, StackOf};
pub use wgpu;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
