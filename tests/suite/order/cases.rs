//! Inputs that other GPU sorts got wrong, with the right answers written out.

use rankfold::unstable::{self, knobs};
use rankfold::{Argsort, Key, Rank, RankSort, Sort, Ties, TopK};

use super::inputs::{self, Pattern};
use super::oracle::{self, Direction, Layout};
use super::runner::{self, sorted_by};
use crate::support::{ROUTES, Route, assert_same_bits, digest, native, portable};

/// Checks the planner's choice and the rank sort, through every route.
#[track_caller]
fn assert_argsort<K: Key>(
    keys: &[K],
    options: impl Fn(Argsort<K>) -> Argsort<K>,
    expected: &[u32],
) {
    let gpu = portable();
    for route in ROUTES {
        for (name, argsort) in
            [("planned", Argsort::new(gpu)), ("rank sort", RankSort::new(gpu).argsort())]
        {
            assert_same_bits(
                &runner::argsort(gpu, route, &options(argsort), keys),
                expected,
                (name, route),
            );
        }
    }
}

#[track_caller]
fn assert_sort<K: Key>(keys: &[K], expected: &[K]) {
    let gpu = portable();
    for route in ROUTES {
        assert_same_bits(&sorted_by!(gpu, route, Sort::new(gpu), keys), expected, route);
        assert_same_bits(&sorted_by!(gpu, route, RankSort::new(gpu), keys), expected, route);
    }
}

#[test]
fn grade_down_is_a_permutation_with_ties_in_input_order() {
    for len in [150, 250, 500] {
        let keys: Vec<f32> = (0..len).map(|at| (at * 37 % 41) as f32).collect();
        let keys = &keys;
        let holding =
            |value| (1..=len).filter(move |&position| keys[position as usize - 1] == value as f32);
        let expected: Vec<u32> = (0..41).rev().flat_map(holding).collect();
        assert_argsort(keys, |argsort| argsort.descending().from_one(), &expected);
    }
}

#[test]
fn a_reversed_row_of_several_tiles_is_sorted() {
    for len in [1024, 4096] {
        let keys: Vec<u32> = (0..len).map(|at| len - at).collect();
        assert_sort(&keys, &(1..=len).collect::<Vec<_>>());
    }
}

#[test]
fn ties_are_broken_by_position_in_the_array_not_in_the_tile() {
    for (len, second_tile) in [(512, 256), (2048, 1024)] {
        let mut keys: Vec<i32> = (1..=len).collect();
        (keys[2], keys[second_tile as usize]) = (4, 4);
        let expected: Vec<u32> = (0..4)
            .chain([second_tile])
            .chain(4..second_tile)
            .chain(second_tile + 1..len as u32)
            .collect();
        assert_argsort(&keys, |argsort| argsort, &expected);
    }
}

#[test]
fn rows_longer_than_a_workgroup_are_sorted() {
    let gpu = portable();
    for (turn, len) in [1024, 1025, 2048, 8193, 32_000].into_iter().enumerate() {
        let row: Vec<u32> = (0..len).rev().collect();
        for rows in [1, 3] {
            let keys = row.repeat(rows);
            for route in ROUTES {
                assert_eq!(
                    runner::argsort(gpu, route, &Argsort::new(gpu).rows(row.len()), &keys),
                    keys
                );
            }
            let by_ranks = RankSort::new(gpu).rows(row.len()).argsort();
            assert_eq!(runner::argsort(gpu, ROUTES[turn % 3], &by_ranks, &keys), keys);
        }
    }
}

#[test]
fn negative_nan_goes_last_in_every_algorithm() {
    for last in [31, 32, 128, 2303, 2304] {
        let mut keys: Vec<f32> = (0..=last).map(|at| at as f32).collect();
        keys[..6].fill(f32::from_bits(0xffc0_0000));
        assert_argsort(&keys, |argsort| argsort, &(6..=last).chain(0..6).collect::<Vec<_>>());
    }
}

#[test]
fn zeros_tie_and_keep_their_signs() {
    let keys = [-0.0f32, 0.0, -0.0];
    assert_argsort(&keys, |argsort| argsort, &[0, 1, 2]);
    assert_argsort(&keys, Argsort::descending, &[0, 1, 2]);
    assert_sort(&keys, &keys);
}

#[test]
fn descending_order_does_not_flip_ties() {
    assert_argsort(&[0, 1, 0], Argsort::descending, &[1, 0, 2]);
}

#[test]
fn padding_never_displaces_a_real_key() {
    assert_argsort(&[u32::MAX, 0, u32::MAX], |argsort| argsort, &[1, 0, 2]);
    let infinity = f32::INFINITY;
    for route in ROUTES {
        let top = runner::top_k(
            portable(),
            route,
            &TopK::new(portable(), 4),
            &[-infinity, 1.0, -infinity, infinity, -infinity],
            4,
        );
        assert_eq!(top, (vec![infinity, 1.0, -infinity, -infinity], vec![3, 1, 0, 2]));
    }
}

#[test]
fn nan_is_not_ranked_as_infinity() {
    let keys = [1.0, f32::INFINITY, f32::NAN, f32::NEG_INFINITY, f32::INFINITY];
    for route in ROUTES {
        let ranks = runner::ranks(portable(), route, Rank::new(portable()), Ties::Average, &keys);
        assert_same_bits(&ranks, &[2.0, 3.5, f64::NAN, 1.0, 3.5], route);
    }
}

#[test]
fn a_million_keys_are_sorted_with_and_without_subgroups() {
    let len = 1_000_003u64;
    let keys: Vec<u32> = (0..len).map(|at| (7919 * at % len) as u32).collect();
    let any_size = unstable::tuned(native(), &[(knobs::order::ANY_SUBGROUP_SIZE, 1)]);
    let runs = ROUTES
        .map(|route| (portable(), route))
        .into_iter()
        .chain([(native(), Route::Blocking), (&any_size, Route::Recorded)]);
    for (gpu, route) in runs {
        assert!(
            sorted_by!(gpu, route, Sort::new(gpu), keys).into_iter().eq(0..len as u32),
            "{route:?}"
        );
    }
    let has_subgroups = native().device().features().contains(rankfold::wgpu::Features::SUBGROUP);
    assert_eq!(unstable::subgroup_sorts_work(native()), has_subgroups.then_some(true));
    assert_eq!(unstable::subgroup_sorts_work(portable()), None);
}

#[test]
fn more_workgroups_than_one_dimension_holds() {
    // Rows of two give the transposition a workgroup for every 256 elements.
    let len = 65_535 * 256 + 2;
    let keys: Vec<u32> = (0..len as u32).rev().collect();
    let positions =
        Argsort::new(portable()).along(rankfold::Shape::frames(2, len / 2)).run(&keys).unwrap();
    assert!(positions[..len / 2].iter().all(|&position| position == 1));
    assert!(positions[len / 2..].iter().all(|&position| position == 0));
}

#[test]
fn the_rank_sort_takes_its_longest_row() {
    let keys = inputs::keys::<f32>(Pattern::Random, 65_536, 1);
    let expected = oracle::sorted(&keys, &Layout::Whole, Direction::DOWN).positions;
    assert_same_bits(
        &RankSort::new(portable()).descending().argsort().run(&keys).unwrap(),
        &expected,
        "positions",
    );
}

#[test]
fn every_device_gives_the_same_digest() {
    let keys = inputs::keys::<f32>(Pattern::Random, 60_000, 2);
    for gpu in [portable(), native()] {
        let positions = Argsort::new(gpu).run(&keys).unwrap();
        let ranks = Rank::new(gpu).rows(1000).run(&keys).unwrap();
        assert_eq!(
            (digest(&positions), digest(&ranks)),
            (5033555315762357869, 15456677134750474975)
        );
    }
}
