//! Seeded samples and statistics, with every awkward kind among them.

use fastrand::Rng;
use rankfold::{Edge, Value, bf16, f16};

use super::oracle::{Average, Cut};
use crate::exact::{Layout, from_bits};
use crate::hard;

pub const EDGES: [Edge; 6] =
    [Edge::Missing, Edge::Symmetric, Edge::Mirror, Edge::Nearest, Edge::Wrap, Edge::Constant(7.0)];

pub trait TestSample: PartialEq + Value {
    fn draw(rng: &mut Rng, len: usize) -> Vec<Self> {
        hard::bits(rng, Layout::of::<Self>(), len).into_iter().map(from_bits).collect()
    }
}

macro_rules! others {
    ($($type:ty),*) => { $(impl TestSample for $type {})* };
}

others!(i8, u32, i32, u64, i64, f16, bf16, f64);

macro_rules! integers {
    ($($type:ident),*) => {$(
        impl TestSample for $type {
            fn draw(rng: &mut Rng, len: usize) -> Vec<Self> {
                let ends = [$type::MIN, $type::MAX, $type::MAX - 1, 0];
                let tied = rng.usize(..3) == 0;
                (0..len).map(|_| if tied { ends[rng.usize(..4)] } else { rng.$type(..) }).collect()
            }
        }
    )*};
}

integers!(u8, u16, i16);

impl TestSample for f32 {
    fn draw(rng: &mut Rng, len: usize) -> Vec<Self> {
        let (kind, spoiled) = (rng.usize(..FLOAT_KINDS), rng.bool());
        floats(rng, len, kind, spoiled)
    }
}

pub const FLOAT_KINDS: usize = 7;

/// With `spoiled`, some samples are missing, infinite or huge.
pub fn floats(rng: &mut Rng, len: usize, kind: usize, spoiled: bool) -> Vec<f32> {
    let odd =
        [0x7fc0_0000, 0xffc0_0000, 0x7f80_0001, u32::MAX, 0x7f80_0000, 0xff80_0000, 0x7149_f2ca];
    let rarity = [3, 20, 400][rng.usize(..3)];
    let mut draw = || match kind {
        _ if spoiled && rng.usize(..rarity) == 0 => f32::from_bits(odd[rng.usize(..odd.len())]),
        0 => rng.f32() * 200.0 - 100.0,
        1 => [-0.0, 0.0, 1.0, -2.5][rng.usize(..4)],
        2 => f32::from_bits(0.1f32.to_bits() + rng.u32(..4)),
        3 => f32::from_bits(rng.u32(..0x7f80_0000) | (rng.u32(..2) << 31)),
        4 => {
            f32::from_bits(rng.u32(0x7f00_0000..0x7f80_0000) | (u32::from(rng.u8(..4) == 0) << 31))
        }
        5 => f32::from_bits(rng.u32(..0x0100_0000)),
        _ => -f32::from_bits(rng.u32(..0x0180_0000)) * if rng.u8(..3) == 0 { -1.0 } else { 1.0 },
    };
    (0..len).map(|_| draw()).collect()
}

/// A statistic that keeps something of `size` samples.
pub fn average(rng: &mut Rng, size: usize) -> Average {
    let (low, fraction) = (rng.usize(..size.div_ceil(2)), rng.f64() * 0.7);
    let cut = match rng.usize(..5) {
        0 => Cut::Counts(0, 0),
        1 => Cut::Counts(low, rng.usize(..size - low)),
        2 => Cut::Counts(rng.usize(..size - low), low),
        3 => Cut::Fractions(0.29, 0.1),
        _ => Cut::Fractions(fraction, rng.f64() * (0.99 - fraction)),
    };
    [Average::Trimmed(cut), Average::Trimmed(cut), Average::Winsorized(cut), Average::Median]
        [rng.usize(..4)]
}

pub fn min_count(rng: &mut Rng, size: usize) -> Option<usize> {
    [None, Some(1), Some(1), Some(rng.usize(..=size + 1))][rng.usize(..4)]
}

/// Calls a generic function for each type of sample, and more often for `f32`.
macro_rules! for_each_type {
    ($check:ident $arguments:tt) => {{
        $check::<u8> $arguments;
        $check::<u16> $arguments;
        $check::<i16> $arguments;
        for _ in 0..4 {
            $check::<f32> $arguments;
        }
    }};
}

pub(super) use for_each_type;
