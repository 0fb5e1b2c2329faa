//! What a sort should give, found on every core.

use std::cmp::Ordering;

use rankfold::Key;
use rayon::prelude::*;

use crate::harness::Outcome;

/// Rising, with every NaN last.
fn compare<K: PartialOrd>(a: &K, b: &K) -> Ordering {
    let is_nan = |key: &K| key.partial_cmp(key).is_none();
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

pub fn sorted<K: Key + PartialOrd>(keys: &[K]) -> Vec<K> {
    let mut sorted: Vec<K> = keys.par_iter().copied().collect();
    sorted.par_sort_by(compare);
    sorted
}

/// Positions whose (key, position) pairs strictly rise are the one stable order.
pub fn expect_stable_order<K: Key + PartialOrd>(keys: &[K], positions: &[u32]) -> Outcome {
    expect_stable_segments(keys, positions, &[0, keys.len() as u32])
}

pub fn expect_stable_segments<K: Key + PartialOrd>(
    keys: &[K],
    positions: &[u32],
    offsets: &[u32],
) -> Outcome {
    let is_wrong = |ends: &&[u32]| {
        let segment = ends[0] as usize..ends[1] as usize;
        !positions.get(segment.clone()).is_some_and(|order| is_stable(&keys[segment], order))
    };
    match offsets.par_windows(2).find_first(is_wrong) {
        Some(ends) => Err(format!("the positions in {ends:?} are not in stable order").into()),
        None => Ok(()),
    }
}

fn is_stable<K: Key + PartialOrd>(keys: &[K], positions: &[u32]) -> bool {
    /// Shorter work is not worth sharing.
    const GRAIN: usize = 1 << 14;
    let rises = |pair: &[u32]| {
        let by_key = compare(&keys[pair[0] as usize], &keys[pair[1] as usize]);
        by_key.then(pair[0].cmp(&pair[1])).is_lt()
    };
    positions.iter().all(|&at| (at as usize) < keys.len())
        && positions.par_windows(2).with_min_len(GRAIN).all(rises)
}

/// The values and positions of the `k` largest of each row, for keys that are not negative.
pub fn top_k(keys: &[f32], row: usize, k: usize) -> (Vec<f32>, Vec<u32>) {
    let of_row = |row: &[f32]| {
        let mut pairs: Vec<_> = row.iter().map(|key| !key.to_bits()).zip(0u32..).collect();
        pairs.select_nth_unstable(k - 1);
        pairs[..k].sort_unstable();
        Vec::from_iter(pairs[..k].iter().map(|&(_, at)| (row[at as usize], at)))
    };
    keys.par_chunks(row).flat_map_iter(of_row).unzip()
}
