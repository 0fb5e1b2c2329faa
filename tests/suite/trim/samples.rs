//! Seeded samples and statistics, with every awkward kind among them.

use fastrand::Rng;
use rankfold::{Edge, Value, bf16, f16};

use super::calls::{Call, Long, MEASURES, Sets};
use super::oracle::{Average, Clipping, Cut, Method};
use crate::exact::{Layout, bits_of, from_bits};
use crate::hard::{self, Terms};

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

/// A trimmed mean, a winsorized mean or a median that keeps something of `size` samples.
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

pub fn clipping(rng: &mut Rng) -> Clipping {
    let mut sigma = || rng.choice([3.0, 3.0, 0.6, 1.3, 2.1, 5.0, f64::MAX]).unwrap();
    Clipping {
        sigmas: [sigma(), sigma()],
        around_mean: rng.u8(..3) == 0,
        by_mad: rng.bool(),
        rounds: rng.choice([1, 2, 5, 5, 20]).unwrap(),
        floor: rng.choice([0.0, 0.0, 0.0, 0.7, 1e-60]).unwrap(),
    }
}

pub const METHODS: [Method; 5] =
    [Method::Linear, Method::Lower, Method::Higher, Method::Nearest, Method::Midpoint];

/// Any statistic that these sets, of about `size` samples each, can take, with any of its options.
pub fn call<T: TestSample>(rng: &mut Rng, sets: Sets, size: usize, samples: &[T]) -> Call {
    let q = [0.0, 1.0, 0.25, 0.1, 1e-300, rng.f64(), rng.f64()][rng.usize(..7)];
    let average = match rng.usize(..if sets.are_windows() { 8 } else { 11 }) {
        0..3 => average(rng, size),
        3 => Average::Quantile(q, Method::Linear),
        4 => Average::Quantile(q, rng.choice(METHODS).unwrap()),
        5 => Average::Rank(rng.usize(..size)),
        6 | 7 => Average::Mad,
        _ => Average::Clipped(clipping(rng)),
    };
    let mut call = Call::new(sets, average).min_count(min_count(rng, size));
    if rng.u8(..4) == 0 {
        let rarity = rng.choice([2, 9, 4 * size]).unwrap();
        call.mask = Some(Long(samples.iter().map(|_| rng.usize(..rarity) == 0).collect()));
    }
    call.missing = rng.choice(samples).filter(|_| rng.u8(..5) == 0).map(|&sample| bits_of(sample));
    if !call.sets.are_windows() && rng.u8(..3) == 0 {
        call.measures = (0..MEASURES.len()).collect();
        rng.shuffle(&mut call.measures);
        call.measures.truncate(rng.usize(1..=MEASURES.len()));
    }
    let is_mean =
        matches!(average, Average::Trimmed(_) | Average::Winsorized(_) | Average::Clipped(_));
    if matches!(call.sets, Sets::Stacks(_)) && is_mean && rng.u8(..3) == 0 {
        call.weights = Some(weights(rng, size));
    }
    call
}

pub fn weights(rng: &mut Rng, frames: usize) -> Long<f64> {
    let kind = rng
        .choice([Terms::Ordinary, Terms::Ordinary, Terms::WholeRange, Terms::Subnormal])
        .unwrap();
    let (drawn, few) = (kind.draw::<f64>(rng, frames), rng.bool());
    Long(
        drawn
            .iter()
            .map(
                |weight| {
                    if few { [0.0, 0.1, drawn[0].abs()][rng.usize(..3)] } else { weight.abs() }
                },
            )
            .collect(),
    )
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
