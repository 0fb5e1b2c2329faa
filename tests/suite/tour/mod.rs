//! Every operation once, checked against the oracles, with nothing that blocks.
//!
//! The tests of devices and faults take this tour, and so does the browser.

pub mod blocks;
pub mod distribution;
pub mod mishaps;
mod order;
pub mod sums;
mod trim;

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use rankfold::{Context, Element, Result, wgpu};

use crate::exact::{Layout, from_bits};
use crate::support::{assert_same_bits, digest};

#[derive(Clone, Copy, Debug)]
pub enum Way<'a> {
    /// On slices.
    Async,
    /// Prepared, recorded and submitted.
    Recorded,
    /// Recorded into this encoder at the first poll. Submit it before polling again.
    Deferred(&'a RefCell<wgpu::CommandEncoder>),
}

pub const WAYS: [Way; 2] = [Way::Async, Way::Recorded];

/// One run of an operation, on about `len` elements that depend on `len` alone.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub gpu: &'a Context,
    pub way: Way<'a>,
    pub len: usize,
}

/// Panics at a wrong result. Gives a digest of the results that no device may change.
pub type Run<'a> = Pin<Box<dyn Future<Output = Result<u64>> + 'a>>;

pub struct Stop {
    pub name: &'static str,
    pub run: fn(Call<'_>) -> Run<'_>,
}

macro_rules! stops {
    ($($function:expr,)*) => {
        &[$(Stop { name: stringify!($function), run: |call| Box::pin($function(call)) },)*]
    };
}

pub const STOPS: &[Stop] = {
    use rankfold::sum::{ArgMax, Max, Mean, Min, Sum};
    use rankfold::{bf16, f16};
    stops![
        order::sort,
        order::sort_halves,
        order::sort_pairs,
        order::argsort_along_an_axis,
        order::argsort_segments,
        order::argsort_counted,
        order::rank_sort,
        order::average_ranks,
        order::dense_ranks,
        order::top_k,
        sums::by_index::<f32, Sum, 1>,
        sums::by_index::<f32, Mean, 3>,
        sums::by_index::<i32, Min, 1>,
        sums::by_index::<u32, Max, 8>,
        sums::count_by_index,
        sums::planned,
        sums::by_segment::<f32, Sum>,
        sums::by_segment::<i32, Mean>,
        sums::by_segment::<f32, Min>,
        sums::by_segment::<u32, Max>,
        sums::count_by_segment,
        sums::any_by_index::<f64, Sum, f64>,
        sums::any_by_index::<i64, ArgMax, u32>,
        sums::any_by_index::<f16, Min, f16>,
        sums::any_by_segment::<bf16, Mean, f64>,
        sums::any_by_segment::<i32, Sum, i64>,
        trim::stack::<u16, u16, 12>,
        trim::stack::<f32, f32, 300>,
        trim::stack::<f64, f64, 300>,
        trim::stack::<f16, f32, 7>,
        trim::scaled_stack,
        trim::clipped_stack,
        trim::weighted_stack,
        trim::one_stack,
        trim::rolling::<f32, f32, 8>,
        trim::rolling::<f32, f64, 101>,
        trim::rolling::<i64, i64, 101>,
        trim::filter::<u8, u8>,
        trim::filter::<f64, f64>,
        trim::volume,
        trim::clipped_groups,
        trim::segments::<f32, f32>,
        trim::segments::<f64, f32>,
        blocks::prefix_sum,
        blocks::compact::<u32>,
        blocks::compact::<u8>,
        blocks::gather::<f32>,
        blocks::gather::<f16>,
        blocks::offsets,
        blocks::own_kernel,
        blocks::sum_with_sources::<1>,
        blocks::sum_with_sources::<8>,
    ]
};

/// Lengths for the rank sort, the merge sort and the radix sort, and for direct, digit and sorted sums.
pub const LENGTHS: [usize; 3] = [27, 1000, 18_000];

/// The digest of [`whole`], on every device and by every way.
pub const DIGEST: u64 = 17_724_194_690_191_629_784;

pub async fn whole(gpu: &Context, way: Way<'_>) -> u64 {
    let mut digests = Vec::new();
    for len in LENGTHS {
        for stop in STOPS {
            let outcome = (stop.run)(Call { gpu, way, len }).await;
            digests.push(outcome.unwrap_or_else(|error| panic!("{} of {len}: {error}", stop.name)));
        }
    }
    digest(&digests)
}

impl Call<'_> {
    fn is_on_slices(self) -> bool {
        matches!(self.way, Way::Async)
    }

    /// From arithmetic alone, so that no generator's version or word size can change a digest.
    fn values<T>(self, len: usize, from_bits: impl Fn(u64) -> T) -> Vec<T> {
        let value = |at: u64| {
            let mixed = (at + ((self.len as u64) << 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            from_bits(mixed ^ mixed >> 32)
        };
        (0..len as u64).map(value).collect()
    }

    /// Any integers, or floats that are mostly of like size, with a few of any size or none.
    fn numbers<T: Element>(self, len: usize) -> Vec<T> {
        let layout = Layout::of::<T>();
        let near_one = (layout.top_field() / 2).saturating_sub(7) << layout.fraction_bits();
        self.values(len, |bits| match bits.rotate_left(24) {
            any if !layout.is_float() || bits % 97 == 0 => from_bits(any),
            any => {
                from_bits(any & layout.sign() | (near_one + any % (12 << layout.fraction_bits())))
            }
        })
    }

    /// Segments of growing length, one of them empty and the last about half of all.
    fn offsets(self) -> Vec<u32> {
        let len = self.len as u32;
        let squares = (0..).map(|at: u32| at * at).take_while(|&offset| offset < len / 2);
        [0].into_iter().chain(squares).chain([len]).collect()
    }

    async fn record(
        self,
        prepare: impl Future<Output = Result<()>>,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        if let Way::Deferred(encoder) = self.way {
            record(&mut encoder.borrow_mut())?;
            let mut polls = [Poll::Pending].into_iter();
            return poll_fn(|_| polls.next().unwrap_or(Poll::Ready(Ok(())))).await;
        }
        prepare.await?;
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        record(&mut encoder)?;
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    #[track_caller]
    fn expect<T: Element>(self, actual: &[T], expected: &[T]) -> u64 {
        assert_same_bits(actual, expected, self);
        digest(actual)
    }
}
