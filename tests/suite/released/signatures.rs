//! Every item of the released API but `unstable`. A change that would break a user fails to compile.
//!
//! `tables.rs` explains the tables. A row's generics have the released bounds and no others.

#![allow(dead_code, reason = "compiling is the test")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeBounds;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use rankfold::sum::{
    self, Count, IndexReduce, Max, Mean, Min, Number, Reduction, SegmentReduce, Sum,
};
use rankfold::{Argsort, Key, Payload, Rank, RankSort, Sort, SortPairs, Ties, TopK, UnsignedKey};
use rankfold::{Context, Element, Error, GpuArray, Result, Shape, Timing};
use rankfold::{Edge, ImageFilter, Rolling, Sample, SegmentStatistic, Stack, Statistic, Trim};
use rankfold::{IndexCount, IndexMax, IndexMean, IndexMin, IndexPlan, IndexSum, Skipped};
use rankfold::{SegmentCount, SegmentMax, SegmentMean, SegmentMin, SegmentSum};
use wgpu::{AdapterInfo, Buffer, CommandEncoder, Device, Queue};

// Version 0.1.0: traits, with their supertraits and implementors.

implements! {
    [T: Element] T => [bytemuck::Pod + Debug + Send + Sync];
    [T: Key] T => [Element];
    [T: UnsignedKey] T => [Key];
    [T: Payload] T => [Element];
    [T: Number] T => [Element];
    [T: Sample] T => [Element];
    [T, R: Reduction<T>] R => [Send + Sync];
    [T, R: Reduction<T>] R::Output => [Number];

    [] u8, u16, i16, u32, i32, f32, u64, i64, f64 => [Element];
    [] u32, i32, f32, u64, i64, f64 => [Key];
    [] u32, u64 => [UnsignedKey];
    [] u32, i32, f32 => [Payload + Number];
    [] u8, u16, i16, f32 => [Sample];
}

// Aliases, associated types and second paths.

same_types! {
    [T: Number] <Sum as Reduction<T>>::Output = T;
    [T: Number] <Mean as Reduction<T>>::Output = f32;
    [T: Number] <Min as Reduction<T>>::Output = T;
    [T: Number] <Max as Reduction<T>>::Output = T;

    [T] Result<T> = std::result::Result<T, Error>;
    [T, E] Result<T, E> = std::result::Result<T, E>;
    [] rankfold::wgpu::Device = wgpu::Device;

    [T] IndexSum<T> = IndexReduce<T, Sum>;
    [T] IndexMean<T> = IndexReduce<T, Mean>;
    [T] IndexMin<T> = IndexReduce<T, Min>;
    [T] IndexMax<T> = IndexReduce<T, Max>;
    [] IndexCount = IndexReduce<u32, Count>;
    [T] SegmentSum<T> = SegmentReduce<T, Sum>;
    [T] SegmentMean<T> = SegmentReduce<T, Mean>;
    [T] SegmentMin<T> = SegmentReduce<T, Min>;
    [T] SegmentMax<T> = SegmentReduce<T, Max>;
    [] SegmentCount = SegmentReduce<u32, Count>;

    [T] sum::IndexSum<T> = IndexSum<T>;
    [T] sum::IndexMean<T> = IndexMean<T>;
    [T] sum::IndexMin<T> = IndexMin<T>;
    [T] sum::IndexMax<T> = IndexMax<T>;
    [] sum::IndexCount = IndexCount;
    [T] sum::SegmentSum<T> = SegmentSum<T>;
    [T] sum::SegmentMean<T> = SegmentMean<T>;
    [T] sum::SegmentMin<T> = SegmentMin<T>;
    [T] sum::SegmentMax<T> = SegmentMax<T>;
    [] sum::SegmentCount = SegmentCount;
    [] sum::IndexPlan = IndexPlan;
    [] sum::Skipped = Skipped;
}

// Derived traits, auto traits and conversions.

/// A type with a parameter has each of these traits whenever its parameter does.
macro_rules! follow_their_parameter {
    ($($bound:ident),*) => {$(
        implements! {
            [T: $bound] GpuArray<T>, Sort<T>, SortPairs<T>, Argsort<T>, Rank<T>, TopK<T>, RankSort<T>,
                Stack<T>, Rolling<T>, ImageFilter<T>, SegmentStatistic<T> => [$bound];
        }
    )*};
}

follow_their_parameter!(Clone, Debug, Send, Sync, Unpin);

implements! {
    [T: Clone, R: Clone] IndexReduce<T, R>, SegmentReduce<T, R> => [Clone];
    [T: Debug, R: Debug] IndexReduce<T, R>, SegmentReduce<T, R> => [Debug];
    [T, R] IndexReduce<T, R>, SegmentReduce<T, R> => [Send + Sync + Unpin];
    [] Context, IndexPlan => [Clone + Debug + Send + Sync + Unpin];

    [] Error, Shape, Timing, Ties, Skipped, Edge, Trim, Statistic, Sum, Mean, Min, Max, Count
        => [Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe];
    [] Sum, Mean, Min, Max, Count => [Copy];
    [] Edge, Trim, Statistic => [Copy + PartialEq];
    [] Timing, Skipped => [Copy + Eq + Default];
    [] Shape => [Copy + Eq + Hash];
    [] Ties => [Copy + Eq + Hash + Default];
    [] Error => [PartialEq + Display + std::error::Error];

    [] Skipped => [From<[u32; 2]>];
    [] Statistic => [From<Trim>];
}

// Variants and fields.

variants!(Error {
    NoAdapter { reason: String },
    NoSuchAdapter { wanted: String, available: Vec<String> },
    Refused { message: String },
    LengthMismatch { name: &'static str, actual: usize, expected: usize },
    PartialRow { name: &'static str, len: usize, row_len: usize },
    TooLarge { what: String, actual: u64, limit: u64 },
    TooSmall { what: String, actual: u64, limit: u64 },
    InvalidOption { what: String, value: String, allowed: String },
    NothingKept { low: usize, high: usize, samples: usize },
    NoSuchAxis { axis: usize, dimensions: usize },
    IndexPastEnd { position: usize, index: u32, targets: usize },
    FallingOffset { position: usize, value: u32, previous: u32 },
    OffsetPastEnd { position: usize, value: u32, len: usize },
    OutOfRange { start: u64, end: u64, len: u64 },
    Misaligned { offset: u64, alignment: u64 },
    MissingUsage { usage: &'static str },
    SharedBuffer { written: &'static str, other: &'static str },
    Internal { message: String },
});
const _: [Error; 2] = [Error::DeviceLost, Error::OutOfMemory];

// A user may cast these to numbers.
const _: () = assert!(Ties::Average as u8 == 0 && Ties::Min as u8 == 1 && Ties::Max as u8 == 2);
const _: () = assert!(Ties::Dense as u8 == 3 && Ties::Ordinal as u8 == 4);

const _: [Edge; 5] = [Edge::Missing, Edge::Symmetric, Edge::Mirror, Edge::Nearest, Edge::Wrap];
const _: fn(f32) -> Edge = Edge::Constant;

const _: Statistic = Statistic::Median;
const _: [fn(Trim) -> Statistic; 2] = [Statistic::TrimmedMean, Statistic::WinsorizedMean];
const _: fn(Statistic) -> Option<[f64; 2]> = |statistic| match statistic {
    Statistic::SigmaClippedMean { low, high, .. } => Some([low, high]),
    _ => None,
};

const _: fn(Timing) -> [Duration; 2] = |Timing { preparing, kernels, .. }| [preparing, kernels];
const _: fn(Skipped) -> (usize, Option<usize>) = |Skipped { count, first, .. }| (count, first);

const _: fn(Sum) -> ! = |no_variant| match no_variant {};
const _: fn(Mean) -> ! = |no_variant| match no_variant {};
const _: fn(Min) -> ! = |no_variant| match no_variant {};
const _: fn(Max) -> ! = |no_variant| match no_variant {};
const _: fn(Count) -> ! = |no_variant| match no_variant {};

// Contexts, arrays and shapes.

methods! {
    [] Context => {
        fn new / new_async() -> Result<Context>;
        fn from_device(device: Device, queue: Queue) -> Self;
        fn adapters / adapters_async() -> Vec<AdapterInfo>;
        fn device(&self) -> &Device;
        fn queue(&self) -> &Queue;
        fn adapter_info(&self) -> AdapterInfo;
        fn zeros<T: Element>(&self, len: usize) -> Result<GpuArray<T>>;
        fn upload<T: Element>(&self, data: &[T]) -> Result<GpuArray<T>>;
        fn write<T: Element>(&self, array: &GpuArray<T>, data: &[T]) -> Result<()>;
        fn read / read_async<T: Element>(&self, array: &GpuArray<T>) -> Result<Vec<T>>;
        fn set_memory_budget(&self, bytes: u64) -> Result<()>;
        fn release_memory(&self) -> ();
        fn start_timing(&self) -> ();
        fn stop_timing(&self) -> Timing;
    }
    [T: Element] GpuArray<T> => {
        fn from_buffer(buffer: &Buffer, byte_offset: u64, len: usize) -> Result<GpuArray<T>>;
        open fn slice(&self, range: impl RangeBounds<usize>) -> Result<GpuArray<T>>;
        fn len(&self) -> usize;
        fn is_empty(&self) -> bool;
        fn buffer(&self) -> &Buffer;
        fn byte_offset(&self) -> u64;
    }
    [] Shape => {
        const fn new(outer: usize, len: usize, inner: usize) -> Self;
        const fn flat(len: usize) -> Self;
        const fn rows(rows: usize, len: usize) -> Self;
        const fn frames(frames: usize, pixels: usize) -> Self;
        fn along(dimensions: &[usize], axis: usize) -> Result<Shape>;
        const fn outer(self) -> usize;
        const fn axis_len(self) -> usize;
        const fn inner(self) -> usize;
        const fn lines(self) -> usize;
        const fn elements(self) -> usize;
    }
}

// Order.

methods! {
    [K: Key] Sort<K>, SortPairs<K>, Argsort<K>, Rank<K>, RankSort<K>, TopK<K> => {
        fn rows(self, len: usize) -> Self;
        fn along(self, shape: Shape) -> Self;
        fn prepare / prepare_async(&self, len: usize) -> Result<()>;
        fn scratch_bytes(&self, len: usize) -> Result<u64>;
    }
    [K: Key] Sort<K>, SortPairs<K>, Argsort<K>, Rank<K>, RankSort<K> => {
        fn new(gpu: &Context) -> Self;
        fn descending(self) -> Self;
    }
    [K: Key] Sort<K>, SortPairs<K>, Argsort<K>, RankSort<K>, TopK<K> => {
        fn nan_first(self) -> Self;
    }
    [K: Key] Sort<K>, SortPairs<K>, Argsort<K>, Rank<K> => {
        fn segments(self, offsets: &[u32]) -> Self;
        fn segments_from(self, offsets: &GpuArray<u32>) -> Self;
    }
    [K: Key] Sort<K>, SortPairs<K>, Argsort<K> => {
        fn count_from(self, count: &GpuArray<u32>) -> Self;
    }
    [K: UnsignedKey] Sort<K>, SortPairs<K>, Argsort<K> => {
        fn key_bits(self, bits: u32) -> Self;
    }
    [K: Key] Sort<K>, RankSort<K> => {
        fn run / run_async(&self, keys: &mut [K]) -> Result<()>;
        fn record(&self, encoder: &mut CommandEncoder, keys: &GpuArray<K>) -> Result<()>;
    }
    [K: Key] RankSort<K> => {
        fn argsort(&self) -> Argsort<K>;
    }
    [K: Key] SortPairs<K> => {
        fn run / run_async<P: Payload>(&self, keys: &mut [K], payloads: &mut [P]) -> Result<()>;
        fn record<P: Payload>(
            &self, encoder: &mut CommandEncoder, keys: &GpuArray<K>, payloads: &GpuArray<P>
        ) -> Result<()>;
    }
    [K: Key] Argsort<K> => {
        fn from_one(self) -> Self;
        fn run / run_async(&self, keys: &[K]) -> Result<Vec<u32>>;
        fn run_into / run_into_async(&self, keys: &[K], positions: &mut [u32]) -> Result<()>;
    }
    [K: Key] Rank<K> => {
        fn ties(self, ties: Ties) -> Self;
        fn run / run_async(&self, keys: &[K]) -> Result<Vec<f64>>;
        fn run_into / run_into_async(&self, keys: &[K], ranks: &mut [f64]) -> Result<()>;
    }
    [K: Key] Argsort<K>, Rank<K> => {
        fn record(
            &self, encoder: &mut CommandEncoder, keys: &GpuArray<K>, results: &GpuArray<u32>
        ) -> Result<()>;
    }
    [K: Key] TopK<K> => {
        fn new(gpu: &Context, k: usize) -> Self;
        fn smallest(self) -> Self;
        fn run / run_async(&self, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)>;
        fn run_into / run_into_async(
            &self, keys: &[K], values: &mut [K], positions: &mut [u32]
        ) -> Result<()>;
        fn record(
            &self, encoder: &mut CommandEncoder, keys: &GpuArray<K>, values: &GpuArray<K>,
            positions: &GpuArray<u32>
        ) -> Result<()>;
    }
}

// Sums.

methods! {
    [T: Number, R] IndexReduce<T, R>, SegmentReduce<T, R> => {
        fn new(gpu: &Context) -> Self;
    }
    [T: Number, R: Reduction<T>] IndexReduce<T, R>, SegmentReduce<T, R> => {
        fn width(self, width: usize) -> Self;
        fn prepare / prepare_async(&self, rows: usize, targets: usize) -> Result<()>;
        fn scratch_bytes(&self, rows: usize, targets: usize) -> Result<u64>;
    }
    [T: Number, R] IndexReduce<T, R> => {
        fn skip_bad(self) -> Self;
        fn report_into(self, report: &GpuArray<u32>) -> Self;
        fn plan / plan_async(&self, indices: &[u32], targets: usize) -> Result<IndexPlan>;
        fn record_plan(
            &self, encoder: &mut CommandEncoder, indices: &GpuArray<u32>, targets: usize
        ) -> Result<IndexPlan>;
    }
    [T: Number, R: Reduction<T>] IndexReduce<T, R> => {
        fn run / run_async(
            &self, results: &mut [R::Output], indices: &[u32], values: &[T]
        ) -> Result<Skipped>;
        fn record(
            &self, encoder: &mut CommandEncoder, results: &GpuArray<R::Output>,
            indices: &GpuArray<u32>, values: &GpuArray<T>
        ) -> Result<()>;
        fn run_planned / run_planned_async(
            &self, results: &mut [R::Output], plan: &IndexPlan, values: &[T]
        ) -> Result<()>;
        fn record_planned(
            &self, encoder: &mut CommandEncoder, results: &GpuArray<R::Output>, plan: &IndexPlan,
            values: &GpuArray<T>
        ) -> Result<()>;
        fn prepare_planned / prepare_planned_async(&self, plan: &IndexPlan) -> Result<()>;
    }
    [] IndexCount => {
        fn run / run_async(&self, counts: &mut [u32], indices: &[u32]) -> Result<Skipped>;
        fn record(
            &self, encoder: &mut CommandEncoder, counts: &GpuArray<u32>, indices: &GpuArray<u32>
        ) -> Result<()>;
        fn prepare / prepare_async(&self, updates: usize, targets: usize) -> Result<()>;
        fn scratch_bytes(&self, updates: usize, targets: usize) -> Result<u64>;
        fn run_planned / run_planned_async(&self, counts: &mut [u32], plan: &IndexPlan) -> Result<()>;
        fn record_planned(
            &self, encoder: &mut CommandEncoder, counts: &GpuArray<u32>, plan: &IndexPlan
        ) -> Result<()>;
        fn prepare_planned / prepare_planned_async(&self, plan: &IndexPlan) -> Result<()>;
    }
    [] IndexPlan => {
        fn updates(&self) -> usize;
        fn targets(&self) -> usize;
        fn skipped(&self) -> Option<Skipped>;
    }
    [T: Number, R: Reduction<T>] SegmentReduce<T, R> => {
        fn run / run_async(&self, offsets: &[u32], values: &[T]) -> Result<Vec<R::Output>>;
        fn run_into / run_into_async(
            &self, offsets: &[u32], values: &[T], results: &mut [R::Output]
        ) -> Result<()>;
        fn record(
            &self, encoder: &mut CommandEncoder, offsets: &GpuArray<u32>, values: &GpuArray<T>,
            results: &GpuArray<R::Output>
        ) -> Result<()>;
    }
    [] SegmentCount => {
        fn run / run_async(&self, offsets: &[u32]) -> Result<Vec<u32>>;
        fn run_into / run_into_async(&self, offsets: &[u32], counts: &mut [u32]) -> Result<()>;
        fn record(
            &self, encoder: &mut CommandEncoder, offsets: &GpuArray<u32>, counts: &GpuArray<u32>
        ) -> Result<()>;
        fn prepare / prepare_async(&self, segments: usize) -> Result<()>;
        fn scratch_bytes(&self, segments: usize) -> Result<u64>;
    }
}

// Trimmed statistics.

methods! {
    [] Trim => {
        const fn counts(low: usize, high: usize) -> Self;
        const fn fractions(low: f64, high: f64) -> Self;
        const fn fraction(each_end: f64) -> Self;
    }
    [] Statistic => {
        const fn sigma_clip(low: f64, high: f64) -> Self;
    }
    [T: Sample] Stack<T>, SegmentStatistic<T> => {
        open fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self;
    }
    [T: Sample] Stack<T> => {
        fn scale(self, each_frame: &[f32]) -> Self;
        fn offset(self, each_frame: &[f32]) -> Self;
    }
    [T: Sample] Rolling<T> => {
        open fn new(gpu: &Context, window: usize, statistic: impl Into<Statistic>) -> Self;
        fn centered(self) -> Self;
    }
    [T: Sample] ImageFilter<T> => {
        open fn new(gpu: &Context, window: [usize; 2], statistic: impl Into<Statistic>) -> Self;
    }
    [T: Sample] Rolling<T>, ImageFilter<T> => {
        fn edge(self, edge: Edge) -> Self;
    }
    [T: Sample] Stack<T>, Rolling<T>, ImageFilter<T>, SegmentStatistic<T> => {
        fn min_count(self, min_count: usize) -> Self;
    }
    [T: Sample] Stack<T>, Rolling<T>, ImageFilter<T> => {
        open fn on_progress(self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self;
        fn run / run_async(&self, samples: &[T], shape: Shape) -> Result<Vec<f32>>;
        fn run_into / run_into_async(
            &self, samples: &[T], shape: Shape, results: &mut [f32], counts: Option<&mut [u32]>
        ) -> Result<()>;
        fn record(
            &self, encoder: &mut CommandEncoder, samples: &GpuArray<T>, shape: Shape,
            results: &GpuArray<f32>, counts: Option<&GpuArray<u32>>
        ) -> Result<()>;
        fn prepare / prepare_async(&self, shape: Shape) -> Result<()>;
        fn scratch_bytes(&self, shape: Shape) -> Result<u64>;

        // The future is `Send` if the closures and the error are, but they need not be.
        open fn run_banded / run_banded_async<E: SendError>(
            &self, shape: Shape,
            read: impl FnMut(usize, &mut [T]) -> Result<(), E> + Send,
            write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E> + Send
        ) -> Result<(), E>;
        open fn run_banded<E: From<Error>>(
            &self, shape: Shape,
            read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
            write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E>
        ) -> Result<(), E>;
        open fn run_banded_async<E: From<Error>>(
            &self, shape: Shape,
            read: impl FnMut(usize, &mut [T]) -> Result<(), E>,
            write: impl FnMut(usize, &[f32], &[u32]) -> Result<(), E>
        ) -> impl Future<Output = Result<(), E>>;
    }
    [T: Sample] SegmentStatistic<T> => {
        fn run / run_async(&self, offsets: &[u32], samples: &[T]) -> Result<Vec<f32>>;
        fn run_into / run_into_async(
            &self, offsets: &[u32], samples: &[T], results: &mut [f32], counts: Option<&mut [u32]>
        ) -> Result<()>;
        fn record(
            &self, encoder: &mut CommandEncoder, offsets: &GpuArray<u32>, samples: &GpuArray<T>,
            results: &GpuArray<f32>, counts: Option<&GpuArray<u32>>
        ) -> Result<()>;
        fn prepare / prepare_async(&self, samples: usize, segments: usize) -> Result<()>;
        fn scratch_bytes(&self, samples: usize, segments: usize) -> Result<u64>;
    }
}

trait SendError: From<Error> + Send {}

/// wgpu's types stand in the signatures above, so its major version is a part of them.
#[test]
fn wgpu_has_the_released_major_version() {
    let lock: Vec<_> = include_str!("../../../Cargo.lock").lines().collect();
    let mut packages = lock.windows(2).filter(|lines| lines[0] == r#"name = "wgpu""#);
    assert!(packages.any(|lines| lines[1].starts_with(r#"version = "31."#)));
}
