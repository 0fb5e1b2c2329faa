//! Top-k is the start of the stable sort, whether it sorts or selects.

use rankfold::unstable::{self, knobs};
use rankfold::{Context, Shape, TopK};

use super::inputs::{self, PATTERNS, Pattern};
use super::oracle::{self, Direction, Layout, TestKey};
use super::runner;
use crate::support::{ROUTES, assert_same_bits, native, portable};

fn check<K: TestKey>(gpu: &Context, turn: usize, pattern: Pattern, shape: Shape, k: usize) {
    let (keys, direction) =
        (inputs::keys::<K>(pattern, shape.elements(), turn as u64), Direction::nth(turn));
    let sorted = oracle::sorted(&keys, &Layout::Along(shape), direction);
    let first_k = |words: &[u32]| -> Vec<u32> {
        let blocks = words.chunks((shape.axis_len() * shape.inner()).max(1));
        blocks.flat_map(|block| &block[..k * shape.inner()]).copied().collect()
    };
    let top = TopK::new(gpu, k).along(shape);
    let top = if direction.descending { top } else { top.smallest() };
    let top = if direction.nan_first { top.nan_first() } else { top };
    let (values, positions) = runner::top_k(gpu, ROUTES[turn % 3], &top, &keys, shape.lines() * k);
    assert_same_bits(&positions, &first_k(&sorted.positions), (shape, k, pattern, direction));
    assert_same_bits(
        &values,
        &oracle::gathered(&keys, &first_k(&sorted.sources)),
        (shape, k, pattern, direction),
    );
}

#[test]
fn on_both_sides_of_selecting() {
    // Rows that one workgroup sorts, and rows 32 times as long as k, are where selection begins.
    let sizes = [
        (0, 0),
        (5, 0),
        (5, 5),
        (2304, 1),
        (2305, 1),
        (2305, 72),
        (2305, 73),
        (6400, 200),
        (6400, 201),
        (3000, 3000),
    ];
    let mut turn = 0;
    for (len, k) in sizes {
        for pattern in PATTERNS {
            turn += 1;
            check::<f32>(portable(), turn, pattern, Shape::rows(1 + turn % 2, len), k);
        }
    }
}

#[test]
fn many_rows_that_a_workgroup_holds_are_selected_from() {
    let gpu = unstable::tuned(portable(), &[(knobs::sort::FEWEST_SELECTED, 4 * 1025)]);
    for (turn, (rows, len)) in [(5, 1024), (3, 1025), (4, 1025), (2, 2304)].into_iter().enumerate()
    {
        for pattern in PATTERNS {
            check::<f32>(&gpu, turn, pattern, Shape::rows(rows, len), 32);
        }
    }
}

#[test]
fn selections_within_selections() {
    for (turn, pattern) in PATTERNS.into_iter().enumerate() {
        check::<u32>(
            portable(),
            turn,
            pattern,
            Shape::flat(100_003),
            [1, 100, 700, 2000, 3000][turn],
        );
        check::<f64>(portable(), turn, pattern, Shape::rows(2, 20_001), 150);
        check::<f32>(native(), turn, pattern, Shape::rows(3, 32_000), 50);
    }
}

#[test]
fn the_longest_chunks() {
    let keys: Vec<u32> = (0..2_500_001u32).map(|at| at.wrapping_mul(0x9e37_79b9)).collect();
    let (position, &largest) = keys.iter().enumerate().max_by_key(|&(_, key)| key).unwrap();
    assert_eq!(
        TopK::new(portable(), 1).run(&keys).unwrap(),
        (vec![largest], vec![position as u32])
    );
}

#[test]
fn along_any_axis() {
    for (turn, (outer, len, inner, k)) in
        [(2, 9, 3, 4), (1, 4000, 2, 10), (0, 3, 2, 1)].into_iter().enumerate()
    {
        check::<i32>(portable(), turn, Pattern::Random, Shape::new(outer, len, inner), k);
        check::<i64>(portable(), turn + 1, Pattern::FewValued, Shape::new(outer, len, inner), k);
    }
}
