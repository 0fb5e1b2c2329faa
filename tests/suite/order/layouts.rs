//! Axes, segments and counts.

use rankfold::{Shape, SortPairs};

use super::inputs::{self, PATTERNS, Pattern};
use super::oracle::{self, Direction, Layout};
use super::runner::{self, check_sorts};
use crate::support::{ROUTES, Route, native, portable};

#[test]
fn any_axis() {
    let shapes = [(2, 3, 4), (1, 100, 7), (3, 1, 5), (2, 2305, 3), (0, 4, 4), (4, 0, 4), (4, 4, 0)];
    for (turn, (outer, len, inner)) in shapes.into_iter().enumerate() {
        let (layout, total) = (Layout::Along(Shape::new(outer, len, inner)), outer * len * inner);
        for route in ROUTES {
            check_sorts(
                portable(),
                route,
                &inputs::keys::<f32>(Pattern::Random, total, 1),
                &layout,
                Direction::nth(turn),
            );
        }
        check_sorts(
            portable(),
            Route::Recorded,
            &inputs::keys::<i64>(Pattern::Random, total, 2),
            &layout,
            Direction::nth(turn),
        );
    }
}

#[test]
fn segments_of_mixed_lengths() {
    for seed in 0..10 {
        let offsets =
            inputs::offsets(seed as u32 % 2 * 7, inputs::mixed_lengths(150, 14, seed as u64));
        let keys =
            inputs::keys::<f32>(PATTERNS[seed % 5], offsets[150] as usize + seed % 3, seed as u64);
        let layout =
            if seed % 4 < 2 { Layout::Segments(offsets) } else { Layout::GpuSegments(offsets) };
        let gpu = if seed < 7 { portable() } else { native() };
        check_sorts(gpu, ROUTES[seed % 3], &keys, &layout, Direction::nth(seed));
    }
}

#[test]
fn segments_around_a_window_a_batch_and_a_tile() {
    let edges =
        [2015, 2016, 2017, 2303, 2304, 2305, 3328, 3329, 1567, 1568, 1792, 1793, 4608, 4609];
    for lead in [0, 1, 225, 1567] {
        let offsets = inputs::offsets(0, [lead].into_iter().chain(edges).chain([0, 0, 1]));
        let (len, layout) = (offsets[offsets.len() - 1] as usize, Layout::Segments(offsets));
        check_sorts(
            portable(),
            Route::Recorded,
            &inputs::keys::<u32>(Pattern::Random, len, 3),
            &layout,
            Direction::UP,
        );
        check_sorts(
            portable(),
            Route::Blocking,
            &inputs::keys::<f64>(Pattern::FewValued, len, 4),
            &layout,
            Direction::DOWN,
        );
    }
}

#[test]
fn segments_that_are_all_tiny_all_just_too_long_or_nearly_all_empty() {
    let empty = || std::iter::repeat_n(0, 100_000);
    let lengths: [Vec<usize>; 5] = [
        (0..20_000).map(|at| at % 4).collect(),
        vec![2305; 20],
        empty().chain([5]).chain(empty()).chain([9, 2000]).chain(empty()).collect(),
        vec![0],
        vec![],
    ];
    for (turn, lengths) in lengths.into_iter().enumerate() {
        let offsets = inputs::offsets(0, lengths);
        let keys =
            inputs::keys::<i32>(Pattern::Random, offsets[offsets.len() - 1] as usize + turn / 3, 5);
        check_sorts(
            portable(),
            ROUTES[turn % 3],
            &keys,
            &Layout::Segments(offsets),
            Direction::nth(turn),
        );
    }
}

#[test]
fn an_odd_number_of_passes_leaves_short_segments_sorted() {
    let gpu = portable();
    let offsets = inputs::offsets(3, [40, 5000, 7, 2000]);
    let keys: Vec<u32> =
        inputs::keys::<u32>(Pattern::Random, 7060, 6).into_iter().map(|key| key >> 8).collect();
    let sort = SortPairs::new(gpu).key_bits(24).segments(&offsets);
    let expected = oracle::sorted(&keys, &Layout::Segments(offsets), Direction::UP).sources;
    assert_eq!(
        runner::pairs(gpu, Route::Recorded, &sort, &keys),
        (oracle::gathered(&keys, &expected), expected)
    );
}

#[test]
fn a_count_on_the_gpu_bounds_the_sort() {
    for gpu in [portable(), native()] {
        for capacity in [0, 10, 1500, 9000] {
            let keys = inputs::keys::<f32>(Pattern::Random, capacity, 7);
            for (turn, count) in
                [0, 1, 9, 1499, 3328, 4097, 9000, 9001, u32::MAX].into_iter().enumerate()
            {
                check_sorts(
                    gpu,
                    ROUTES[turn % 3],
                    &keys,
                    &Layout::Counted(count),
                    Direction::nth(turn),
                );
            }
        }
    }
}
