//! Every pattern, on both sides of every length at which the algorithm changes.

use rankfold::unstable::{self, knobs};
use rankfold::{Argsort, Context, RankSort, SortPairs};

use super::inputs::{self, PATTERNS, Pattern};
use super::oracle::{self, Direction, Layout, TestKey};
use super::runner::{self, check_sorts, sorted_by};
use crate::support::{ROUTES, Route, assert_same_bits, native, portable};

fn check_lengths<K: TestKey>(gpu: &Context, lengths: &[usize], patterns: &[Pattern]) {
    let mut turn = 0;
    for &len in lengths {
        for &pattern in patterns {
            turn += 1;
            let rows = 1 + turn % 2 * 2;
            let keys = inputs::keys::<K>(pattern, rows * len, turn as u64);
            check_sorts(gpu, ROUTES[turn % 3], &keys, &Layout::Rows(len), Direction::nth(turn / 2));
        }
    }
}

fn around(switches: &[usize]) -> Vec<usize> {
    switches.iter().flat_map(|&len| [len, len + 1]).collect()
}

fn longest_ranked() -> usize {
    knobs::order::LONGEST_RANKED.default as usize
}

#[test]
fn narrow_keys_at_default_limits() {
    // Nothing, the rank sort, one workgroup, and one and two radix tiles.
    let lengths = around(&[0, longest_ranked(), 2304, 3328, 6656]);
    check_lengths::<f32>(portable(), &lengths, &PATTERNS);
    check_lengths::<u32>(portable(), &lengths, &[Pattern::Random, Pattern::FewValued]);
    check_lengths::<i32>(portable(), &lengths, &[Pattern::Random, Pattern::FewValued]);
}

#[test]
fn wide_keys_at_default_limits() {
    let lengths = around(&[longest_ranked(), 1792, 3328]);
    check_lengths::<f64>(portable(), &lengths, &PATTERNS);
    check_lengths::<u64>(portable(), &lengths, &[Pattern::Random, Pattern::FewValued]);
    check_lengths::<i64>(portable(), &lengths, &[Pattern::Random, Pattern::FewValued]);
}

#[test]
fn narrow_keys_at_the_adapters_limits() {
    // What 256, 512 and 1024 threads hold, then whole tiles of both sizes of the sort with ballots.
    check_lengths::<f32>(native(), &around(&[2304, 4608, 9216, 2 * 5120, 3 * 3584]), &PATTERNS);
    check_lengths::<i32>(native(), &[9217], &PATTERNS);
}

#[test]
fn wide_keys_at_the_adapters_limits() {
    check_lengths::<f64>(native(), &around(&[1792, 3584, 5120]), &PATTERNS);
}

#[test]
fn ballots_for_any_subgroup_size() {
    let gpu = unstable::tuned(native(), &[(knobs::order::ANY_SUBGROUP_SIZE, 1)]);
    for (turn, pattern) in PATTERNS.into_iter().enumerate() {
        let keys = inputs::keys::<u32>(pattern, 12_000, turn as u64);
        let expected = oracle::sorted(&keys, &Layout::Whole, Direction::UP).positions;
        assert_same_bits(&Argsort::new(&gpu).run(&keys).unwrap(), &expected, pattern);
    }
}

#[test]
fn the_radix_sort_counts_several_tiles_to_a_workgroup() {
    // A row has three tiles; in a row of one, the counts cancel. Blocks begin to hold two tiles at
    // 64, and again at 1024 once they are scanned.
    const ROW: usize = 2 * 3328 + 100;
    let scanned = knobs::order::RADIX_SCAN_TILES.default as usize;
    for rows in
        [64, scanned, 1024].into_iter().flat_map(|tiles| [(tiles - 1) / 3, tiles.div_ceil(3)])
    {
        let keys: Vec<u32> =
            (0..(rows * ROW) as u32).map(|at| at.wrapping_mul(0x9e37_79b9) >> 24).collect();
        let positions = Argsort::new(portable()).rows(ROW).key_bits(8).run(&keys).unwrap();
        assert_same_bits(
            &positions,
            &oracle::sorted(&keys, &Layout::Rows(ROW), Direction::UP).positions,
            rows,
        );
    }
}

#[test]
fn the_rank_sort_at_every_way_of_sharing_workgroups() {
    let gpu = portable();
    for (turn, len) in [1, 3, 4, 5, 341, 512, 513, 1023, 1024, 1025, 2049].into_iter().enumerate() {
        for pattern in PATTERNS {
            let keys = inputs::keys::<f32>(pattern, len * (1 + 2100 / len), turn as u64);
            let expected = oracle::sorted(&keys, &Layout::Rows(len), Direction::DOWN);
            let (sort, route) = (RankSort::new(gpu).descending().rows(len), ROUTES[turn % 3]);
            assert_same_bits(
                &runner::argsort(gpu, route, &sort.argsort(), &keys),
                &expected.positions,
                (len, pattern),
            );
            assert_same_bits(
                &sorted_by!(gpu, route, sort, keys),
                &oracle::gathered(&keys, &expected.sources),
                (len, pattern),
            );
        }
    }
}

#[test]
fn random_shapes() {
    let mut rng = fastrand::Rng::with_seed(3);
    for turn in 0..60 {
        let scale = rng.u32(..13);
        let len = rng.usize(1..=1 << scale);
        let keys = inputs::keys::<f32>(
            PATTERNS[turn % 5],
            len * rng.usize(1..=1 + 6000 / len),
            rng.u64(..),
        );
        let gpu = if rng.bool() { portable() } else { native() };
        check_sorts(gpu, ROUTES[turn % 3], &keys, &Layout::Rows(len), Direction::nth(turn));
    }
}

#[test]
fn only_the_low_bits_count_when_bounded() {
    let gpu = portable();
    for len in [20, 1000, 5000] {
        let (narrow, wide) = (
            inputs::keys::<u32>(Pattern::Random, len, 4),
            inputs::keys::<u64>(Pattern::Random, len, 5),
        );
        for bits in [0, 1, 8, 9, 16, 17, 24, 31, 32, 33, 40, 64, 99] {
            let mask = u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0);
            let order = |keys: &mut dyn Iterator<Item = u64>| {
                let masked: Vec<u64> = keys.map(|key| key & mask).collect();
                oracle::sorted(&masked, &Layout::Whole, Direction::DOWN).positions
            };
            let expected = order(&mut narrow.iter().map(|&key| key.into()));
            let sorted = runner::pairs(
                gpu,
                Route::Recorded,
                &SortPairs::new(gpu).descending().key_bits(bits),
                &narrow,
            );
            assert_eq!(
                sorted,
                (oracle::gathered(&narrow, &expected), expected),
                "{len} keys, {bits} bits"
            );
            let positions = Argsort::new(gpu).descending().key_bits(bits).run(&wide).unwrap();
            assert_same_bits(&positions, &order(&mut wide.iter().copied()), (len, bits));
        }
    }
}
