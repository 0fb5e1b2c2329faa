//! The kinds of keys. The peers know those that they sort by the same names.

use fastrand::Rng;

use crate::harness::data::{self, generate, normal, sample};

#[derive(Clone, Copy)]
pub struct Keys<K> {
    pub name: &'static str,
    pub make: fn(usize) -> Vec<K>,
}

pub const U32: Keys<u32> = Keys { name: "u32", make: |n| data::words(n, 1) };
pub const U64: Keys<u64> = Keys { name: "u64", make: |n| sample(n, 1, |rng| rng.u64(..)) };
pub const F32: Keys<f32> = Keys { name: "f32", make: |n| data::unit_floats(n, 1) };
pub const NORMAL_F32: Keys<f32> =
    Keys { name: "normal-f32", make: |n| sample(n, 1, |rng| normal(rng) as f32) };
pub const NORMAL_F64: Keys<f64> = Keys { name: "normal-f64", make: |n| sample(n, 1, normal) };
pub const SMALL_I64: Keys<i64> =
    Keys { name: "small-i64", make: |n| sample(n, 1, |rng| rng.i64(0..1_000_000)) };
pub const LABELS: Keys<u32> =
    Keys { name: "labels", make: |n| sample(n, 1, |rng| rng.u32(..10_000)) };
pub const ALL_EQUAL: Keys<u32> = Keys { name: "all-equal", make: |n| vec![7; n] };

/// Keys on which a sort that counts on an even spread would stumble.
pub const PATTERNS: [Keys<f32>; 13] = [
    Keys { name: "sorted", make: |n| generate(n, |at| at as f32) },
    Keys { name: "reversed", make: |n| generate(n, |at| (n - at) as f32) },
    Keys { name: "few-values", make: |n| sample(n, 1, |rng| rng.u8(..16).into()) },
    Keys { name: "zipf", make: |n| sample(n, 1, |rng| data::zipf(rng) as f32) },
    Keys { name: "clusters", make: |n| sample(n, 1, in_tight_clusters) },
    Keys { name: "third-nan", make: |n| sample(n, 1, |rng| normal_or(rng, 3, f32::NAN)) },
    Keys { name: "one-heavy", make: |n| sample(n, 1, |rng| normal_or(rng, 100, 0.5)) },
    Keys { name: "one-rare", make: |n| sample(n, 1, |rng| normal_or(rng, 4000, 0.5)) },
    Keys { name: "one-outlier", make: with_an_outlier },
    Keys { name: "strided", make: varying_at_a_stride },
    Keys { name: "8-copies", make: with_copies::<8> },
    Keys { name: "32-copies", make: with_copies::<32> },
    Keys { name: "depths", make: |n| sample(n, 1, depth) },
];

/// 64 clusters of 1,024 neighbouring floats.
fn in_tight_clusters(rng: &mut Rng) -> f32 {
    f32::from_bits(f32::from(rng.u8(1..=64)).to_bits() + rng.u32(..1024))
}

/// One key in `rarity` is `heavy`.
fn normal_or(rng: &mut Rng, rarity: u16, heavy: f32) -> f32 {
    if rng.u16(..rarity) == 0 { heavy } else { normal(rng) as f32 }
}

fn with_an_outlier(n: usize) -> Vec<f32> {
    let mut keys = (NORMAL_F32.make)(n);
    keys[n / 3] = f32::MAX;
    keys
}

/// A sample at any stride that is a multiple of 16 would find these smooth.
fn varying_at_a_stride(n: usize) -> Vec<f32> {
    let smooth = (NORMAL_F32.make)(n);
    generate(n, |at| if at % 16 == 0 { smooth[at] } else { 0.5 })
}

fn with_copies<const COPIES: usize>(n: usize) -> Vec<f32> {
    sample(n, 1, |rng| rng.usize(..n.div_ceil(COPIES)) as f32 * 0.37)
}

/// As a stereo camera gives them: holes, and under a thousand distances.
fn depth(rng: &mut Rng) -> f32 {
    if rng.u8(..3) == 0 { f32::NAN } else { 900.0 / f32::from(rng.u16(400..1340)) }
}
