//! Seeded keys and offsets.

use fastrand::Rng;

use super::oracle::{self, Direction, Layout, TestKey};
use crate::exact::{self, from_bits};

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Any bits, with one key in eight from the edges of the type.
    Random,
    Sorted,
    Reversed,
    AllEqual,
    /// Only the edges of the type: zeros, extremes, infinities, NaNs and subnormals.
    FewValued,
}

pub const PATTERNS: [Pattern; 5] =
    [Pattern::Random, Pattern::Sorted, Pattern::Reversed, Pattern::AllEqual, Pattern::FewValued];

fn edge<K: TestKey>(rng: &mut Rng) -> K {
    let sign = 1u64 << (8 * size_of::<K>() - 1);
    let infinity = match exact::Layout::of::<K>() {
        float if float.is_float() => float.infinity(),
        _ => sign - (sign >> 5),
    };
    let magnitudes = [0, 1, infinity - 1, infinity, infinity + 1, sign - 1, 0xffff_ffff, 1 << 32];
    from_bits(magnitudes[rng.usize(..magnitudes.len())] | if rng.bool() { sign } else { 0 })
}

pub fn keys<K: TestKey>(pattern: Pattern, len: usize, seed: u64) -> Vec<K> {
    let mut rng = Rng::with_seed(seed);
    let sorted = |direction| {
        let keys = keys(Pattern::Random, len, seed);
        oracle::gathered(&keys, &oracle::sorted(&keys, &Layout::Whole, direction).sources)
    };
    match pattern {
        Pattern::Random => (0..len)
            .map(|_| if rng.u8(..8) == 0 { edge(&mut rng) } else { from_bits(rng.u64(..)) })
            .collect(),
        Pattern::Sorted => sorted(Direction::UP),
        Pattern::Reversed => sorted(Direction::DOWN),
        Pattern::AllEqual => vec![edge(&mut rng); len],
        Pattern::FewValued => (0..len).map(|_| edge(&mut rng)).collect(),
    }
}

/// A bell of any width about any bits, with one key many times and a few from the edges of the type.
pub fn smooth<K: TestKey>(len: usize, rng: &mut Rng) -> Vec<K> {
    let width = u64::MAX >> (64 - rng.usize(8..=8 * size_of::<K>())) >> 1;
    let low = if rng.bool() { rng.u64(..) } else { width.wrapping_neg() };
    let mut draw = || from_bits(low.wrapping_add(rng.u64(..width) + rng.u64(..width)));
    let mut keys = Vec::from_iter((0..len).map(|_| draw()));
    for _ in 0..len.min(1 << rng.u32(..12)) {
        keys[rng.usize(..len)] = keys[0];
    }
    for _ in 0..len.min(rng.usize(..3)) {
        keys[rng.usize(..len)] = edge(rng);
    }
    keys
}

pub fn offsets(first: u32, lengths: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let mut offsets = vec![first];
    for len in lengths {
        offsets.push(offsets[offsets.len() - 1] + len as u32);
    }
    offsets
}

/// Lengths from nothing to `2^longest_shift`, spread over every scale.
pub fn mixed_lengths(count: usize, longest_shift: u32, seed: u64) -> Vec<usize> {
    let mut rng = Rng::with_seed(seed);
    let mut next = || {
        let shift = rng.u32(..=longest_shift).min(rng.u32(..=longest_shift));
        rng.usize(..=1 << shift)
    };
    (0..count).map(|_| next()).collect()
}
