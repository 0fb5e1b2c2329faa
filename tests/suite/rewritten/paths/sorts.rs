//! The distribution sort, and the radix sort behind it.

use rankfold::unstable::{knobs, tuned};
use rankfold::{Argsort, Context, Shape, Sort, SortPairs, Ties};

use super::{BITONIC, DISTRIBUTED, LOOSELY_PACKED, RADIX, SPLIT, gpu, told};
use crate::order::oracle::{self, Direction, Layout, TestKey};
use crate::order::runner::{self, check_ranks, check_sorts};
use crate::order::spreads::{LEN, among, bell, crowded, distributing, drawn};
use crate::order::spreads::{overflowing, smooth, unsuspecting};
use crate::support::{ROUTES, Route, assert_same_bits};

/// Checks all three sorts, and gives the steps that any took. Whether some batch had to go through the
/// bitonic network is up to the sample.
fn path<K: TestKey>(gpu: &Context, turn: usize, keys: &[K]) -> u32 {
    let check = || check_sorts(gpu, ROUTES[turn % 3], keys, &Layout::Whole, Direction::nth(turn));
    told(gpu, check)[0] & !BITONIC
}

fn argsort_path<K: TestKey>(gpu: &Context, keys: &[K]) -> u32 {
    let expected = oracle::sorted(keys, &Layout::Whole, Direction::UP).positions;
    told(gpu, || assert_same_bits(&Argsort::new(gpu).run(keys).unwrap(), &expected, "argsort"))[0]
}

fn in_order<K: TestKey>(keys: &[K], direction: Direction) -> Vec<K> {
    oracle::gathered(keys, &oracle::sorted(keys, &Layout::Whole, direction).sources)
}

fn clusters(width: u32) -> Vec<f32> {
    drawn(LEN, |rng| f32::from_bits(f32::from(rng.u8(1..=64)).to_bits() + rng.u32(..width)))
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn smooth_floats_are_distributed() {
    let gpu = gpu();
    let gpu = &distributing(&gpu);
    let spreads = [
        in_order(&smooth(LEN), Direction::UP),
        in_order(&smooth(LEN), Direction::DOWN),
        among(smooth(LEN), &[f32::MAX, f32::NAN, -0.0, f32::NEG_INFINITY, 1e-45, -0.0, f32::NAN]),
        among(smooth(LEN), &[-f32::NAN, 0.0, f32::INFINITY, -1e-45, 0.0, -f32::NAN]),
        among(drawn(LEN, |rng| 1000.0 + rng.f32()), &[-1e30]),
        drawn(LEN, |rng| bell(rng) as f32 + 1.7),
        drawn(LEN, |rng| (40.0 * bell(rng)).exp() as f32),
    ];
    for (turn, keys) in spreads.iter().enumerate() {
        assert_eq!(path(gpu, turn, keys), DISTRIBUTED, "{turn}");
    }
    let others = [[-f64::NAN, -0.0, f64::MIN], [f64::NAN, 0.0, 5e-324]];
    for turn in 0..4 {
        let keys = among(drawn(LEN / 4, bell), &others[turn / 2]);
        assert_eq!(path(gpu, turn + 1, &keys), DISTRIBUTED, "{turn}");
    }
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn smooth_integers_are_distributed() {
    let gpu = gpu();
    let gpu = &distributing(&gpu);
    let paths = [
        path(gpu, 0, &among(drawn(LEN, |rng| rng.u32(..)), &[u32::MAX, 0, u32::MAX, 0])),
        path(gpu, 1, &drawn(LEN, |rng| rng.i32(-2000..2000))),
        path(gpu, 2, &among(drawn(LEN, |rng| rng.u64(..)), &[u64::MAX, 0, u64::MAX, 0])),
        path(gpu, 3, &drawn(LEN, |rng| rng.i64(0..5000))),
        path(gpu, 4, &among(drawn(LEN, |rng| (1 << 60) + rng.i64(0..1 << 33)), &[i64::MIN, 0])),
    ];
    assert_eq!(paths, [DISTRIBUTED; 5]);
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn every_size_of_tile_and_batch() {
    let gpu = gpu();
    // In little memory, narrow pairs go to the radix sort.
    for (knob, narrow) in [
        ((knobs::order::DISTRIBUTION_KIB, 16), DISTRIBUTED | RADIX),
        ((knobs::order::LONG_BATCHES, 1), DISTRIBUTED),
    ] {
        let gpu = &tuned(&distributing(&gpu), &[knob]);
        // Whole tiles of both sizes, and one key more.
        for (turn, len) in [15_360, 15_361].into_iter().enumerate() {
            assert_eq!(path(gpu, turn, &smooth(len)), narrow, "{knob:?}");
            assert_eq!(path(gpu, turn, &drawn(len, bell)), DISTRIBUTED, "{knob:?}");
        }
    }
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn each_width_has_its_shortest_line() {
    let gpu = gpu();
    let shortest = [
        (knobs::order::SHORTEST_DISTRIBUTED, 20_000),
        (knobs::order::SHORTEST_WIDE_DISTRIBUTED, 10_000),
    ];
    let gpu = &tuned(&gpu, &shortest);
    assert_eq!([19_999, 20_000].map(|len| path(gpu, 0, &smooth(len))), [RADIX, DISTRIBUTED]);
    assert_eq!([9999, 10_000].map(|len| path(gpu, 0, &drawn(len, bell))), [RADIX, DISTRIBUTED]);
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn crowds_on_both_sides_of_the_bitonic_network() {
    let gpu = gpu();
    let gpu = &unsuspecting(&gpu);
    let uniform = || drawn(20_000, |rng| rng.u32(..));
    // Neighbours merge for at most 36 steps, which sort a stretch of 211.
    for (copies, steps) in [(7, 0), (40, 0), (200, 0), (212, BITONIC), (600, BITONIC)] {
        let keys = among(uniform(), &vec![1 << 30; copies]);
        assert_eq!(argsort_path(gpu, &keys), DISTRIBUTED | steps, "{copies}");
        // Keys that differ, but too little for the cells.
        let cluster = Vec::from_iter((0..copies as u32).map(|at| (1 << 30) + at * 37 % 101));
        assert_eq!(path(gpu, copies, &among(uniform(), &cluster)), DISTRIBUTED, "{copies}");
    }
    assert_eq!(argsort_path(gpu, &crowded(LEN)), DISTRIBUTED | BITONIC);
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn the_sample_declines_keys_with_many_copies() {
    let gpu = gpu();
    let gpu = &distributing(&gpu);
    let mut hiding = vec![0.5; LEN];
    hiding.iter_mut().step_by(2).zip(smooth(LEN)).for_each(|(key, other)| *key = other);
    let spreads = [
        drawn(LEN, |rng| rng.u8(..16).into()),
        drawn(LEN, |rng| rng.f32().powi(-5).floor()),
        clusters(16),
        drawn(LEN, |rng| if rng.u8(..3) == 0 { f32::NAN } else { bell(rng) as f32 }),
        among(smooth(LEN), &[0.25; 5000]),
        hiding,
        // As the depths of a point cloud have them.
        drawn(
            LEN,
            |rng| if rng.u8(..3) == 0 { f32::NAN } else { 900.0 / f32::from(rng.u16(1..940)) },
        ),
    ];
    for (turn, keys) in spreads.iter().enumerate() {
        assert_eq!(path(gpu, turn, keys), RADIX, "{turn}");
    }
    let with_copies = |copies| drawn(LEN, |rng| rng.u32(..LEN as u32 / copies) as f32 * 0.37);
    assert_eq!([16, 160].map(|copies| path(gpu, 0, &with_copies(copies))), [DISTRIBUTED, RADIX]);
    // One key that is common, though not enough to show in the average.
    let watchful = tuned(gpu, &[(knobs::order::MOST_COPIES, 3)]);
    let with_one = |copies| among(smooth(LEN), &vec![0.25; copies]);
    assert_eq!([10, 200].map(|copies| path(&watchful, 0, &with_one(copies))), [DISTRIBUTED, RADIX]);
    // Dense integers are spread by their positions, unless those are neighbours too.
    let dense = drawn(LEN, |rng| rng.u32(..1000));
    assert_eq!(path(gpu, 0, &dense), DISTRIBUTED);
    assert_eq!(path(gpu, 0, &in_order(&dense, Direction::UP)), RADIX);
    assert_eq!(argsort_path(gpu, &drawn(1_500_000, |rng| rng.u32(..1800))), RADIX);
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn the_counts_decline_what_the_sample_missed() {
    let gpu = gpu();
    let gpu = &unsuspecting(&gpu);
    assert_eq!(path(gpu, 0, &among(smooth(LEN), &[0.25; 5000])), RADIX, "a part");
    assert_eq!(path(gpu, 1, &overflowing(LEN)), SPLIT | RADIX, "a bucket");
    assert_eq!(path(gpu, 2, &clusters(1024)), SPLIT | RADIX, "clusters");
    // No two of these values fit one batch.
    let keys = Vec::from_iter((0..1500 * 770).map(|at| at % 1500 * 1_000_000u32));
    assert_eq!(argsort_path(gpu, &keys), SPLIT | LOOSELY_PACKED | RADIX);
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn ties_that_differ_are_declined_only_in_place() {
    let gpu = gpu();
    let gpu = &distributing(&gpu);
    let odd_nan = f32::from_bits(0x7fc0_07a2);
    for (turn, ties) in [[0.0, -0.0], [-f32::NAN, f32::NAN], [odd_nan; 2]].iter().enumerate() {
        let keys = among(smooth(20_000), &ties.repeat(9));
        assert_eq!(argsort_path(gpu, &keys) & !BITONIC, DISTRIBUTED);
        assert_eq!(path(gpu, turn, &keys), DISTRIBUTED | RADIX);
        let wide = Vec::from_iter(keys.iter().map(|&key| f64::from(key)));
        assert_eq!(path(gpu, turn, &wide), DISTRIBUTED | RADIX);
    }
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn bits_that_do_not_count_are_kept() {
    let gpu = gpu();
    let gpu = &distributing(&gpu);
    for (bits, ignored, in_place) in [(24, 0, RADIX), (25, 0, DISTRIBUTED), (40, 1, RADIX)] {
        let mask = (1 << bits) - 1;
        let keys = drawn(20_000, |rng| rng.u64(..=mask) | rng.u64(5..=5 + ignored) << 60);
        let masked = Vec::from_iter(keys.iter().map(|key| key & mask));
        let sources = oracle::sorted(&masked, &Layout::Whole, Direction::DOWN).sources;
        let expected = oracle::gathered(&keys, &sources);
        let sorts = || {
            let mut sorted = keys.clone();
            Sort::new(gpu).descending().key_bits(bits).run(&mut sorted).unwrap();
            assert!(sorted == expected);
            let sort = SortPairs::new(gpu).descending().key_bits(bits);
            assert!(runner::pairs(gpu, Route::Recorded, &sort, &keys) == (sorted, sources.clone()));
        };
        assert_eq!(told(gpu, sorts)[0] & !BITONIC, in_place, "{bits}");
        let argsort = Argsort::new(gpu).descending().key_bits(bits);
        let steps = told(gpu, || assert!(argsort.run(&keys).unwrap() == sources))[0] & !BITONIC;
        assert_eq!(steps, if bits > 24 { DISTRIBUTED } else { RADIX });
    }
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn counts_and_ranks_are_distributed_but_not_several_lines() {
    let gpu = gpu();
    let (gpu, keys) = (&distributing(&gpu), smooth(30_000));
    let steps = |turn: usize, layout| {
        let check = || check_sorts(gpu, ROUTES[turn % 3], &keys, &layout, Direction::nth(turn));
        told(gpu, check)[0] & !BITONIC
    };
    for (turn, count) in [29_999, u32::MAX, 5121].into_iter().enumerate() {
        assert_eq!(steps(turn, Layout::Counted(count)), DISTRIBUTED, "{count}");
    }
    for (turn, count) in [0, 1, 2, 700].into_iter().enumerate() {
        assert_eq!(steps(turn, Layout::Counted(count)) & !RADIX, 0, "{count}");
    }
    assert_eq!(steps(0, Layout::Rows(15_000)), RADIX);
    assert_eq!(steps(0, Layout::Along(Shape::frames(15_000, 2))), RADIX);
    let keys = among(keys, &[0.0, f32::NAN, -0.0, -f32::NAN, 1.0, 1.0]);
    for (turn, ties) in [Ties::Average, Ties::Dense, Ties::Ordinal].into_iter().enumerate() {
        let check = || check_ranks(gpu, ROUTES[turn], &keys, &Layout::Whole, turn == 1, ties);
        assert_eq!(told(gpu, check)[0] & !BITONIC, DISTRIBUTED);
    }
}

#[test]
#[ignore = "it compiles the sorts anew: the stage `rewritten` runs it"]
fn digits_that_all_keys_agree_on_are_not_sorted_by() {
    let gpu = gpu();
    // The digits that vary, and those whose passes only move: in place, and in an argsort.
    let cases: [(u8, u32, u32); 6] = [
        (0b0000_0111, 0b1000_0000, 0b1000_0000),
        (0b0000_0011, 0, 0b1100_0000),
        (0b0000_0000, 0, 0b1000_0001),
        (0b1001_1100, 0, 0b0000_0011),
        (0b0101_0101, 0b1010_1010, 0b1010_1010),
        (0b1111_1111, 0, 0),
    ];
    for (turn, (varying, moved_in_place, moved)) in cases.into_iter().enumerate() {
        let mask = u64::from_le_bytes(std::array::from_fn(|at| (varying >> at & 1) * 255));
        let keys = drawn(9000, |rng| rng.u64(..) & mask | 0x1234_5678_9abc_def0 & !mask);
        let passes = |run: &dyn Fn()| told(&gpu, run)[1..3].to_vec();
        let sort = || Sort::new(&gpu).run(&mut keys.clone()).unwrap();
        assert_eq!(passes(&sort), [varying.into(), moved_in_place], "{varying:b}");
        let argsort = || drop(Argsort::new(&gpu).run(&keys).unwrap());
        assert_eq!(passes(&argsort), [varying.into(), moved], "{varying:b}");
        for layout in [Layout::Whole, Layout::Rows(4500), Layout::Segments(vec![5, 9, 8000])] {
            check_sorts(&gpu, ROUTES[turn % 3], &keys, &layout, Direction::nth(turn));
            check_ranks(&gpu, ROUTES[turn % 3], &keys, &layout, false, Ties::Min);
        }
    }
    // Narrow keys are watched only in a long sort.
    let keys = drawn(20_000, |rng| f32::from(rng.u8(1..16)));
    let scanning = tuned(&gpu, &[(knobs::order::RADIX_SCAN_TILES, 3)]);
    for (gpu, sorted_by) in [(&*gpu, 0b1111), (&scanning, 0b1100)] {
        let check = || check_sorts(gpu, Route::Blocking, &keys, &Layout::Whole, Direction::DOWN);
        assert_eq!(told(gpu, check)[1], sorted_by);
    }
}
