//! Rolling and image windows against the oracle, on both sides of every switch.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Context, Edge};

use super::calls::{Call, Sets};
use super::oracle::{Average, Cut, Window};
use super::samples::{self, EDGES, FLOAT_KINDS, TestSample, for_each_type};
use crate::support::{Route, portable};

fn check_sets<T: TestSample>(gpu: &Context, rng: &mut Rng, sets: Sets) {
    let (Sets::Rolling(dimensions, window) | Sets::Image(dimensions, window)) = sets else {
        unreachable!()
    };
    let size = window.size[0] * window.size[1];
    let call =
        Call::new(sets, samples::average(rng, size)).min_count(samples::min_count(rng, size));
    call.check(gpu, &T::draw(rng, dimensions.iter().product()));
}

fn check_rolling<T: TestSample>(gpu: &Context, rng: &mut Rng, len: usize) {
    let dimensions = match rng.usize(..4) {
        0 | 1 => [1, len + rng.usize(200..400), 1],
        2 => [rng.usize(2..6), rng.usize(1..len + 30), 1],
        _ => [2, rng.usize(1..len.min(12) + 3), [2, 3, 9, 35][rng.usize(..4)]],
    };
    let edge = EDGES[rng.usize(..EDGES.len())];
    let window =
        if rng.bool() { Window::trailing(len, edge) } else { Window::centered([1, len], edge) };
    check_sets::<T>(gpu, rng, Sets::Rolling(dimensions, window));
}

fn check_image<T: TestSample>(gpu: &Context, rng: &mut Rng, size: [usize; 2]) {
    let channels = [1, 1, 3][rng.usize(..3)];
    let dimensions = [rng.usize(1..24), rng.usize(1..44 / channels), channels];
    let window = Window::centered(size, EDGES[rng.usize(..EDGES.len())]);
    check_sets::<T>(gpu, rng, Sets::Image(dimensions, window));
}

fn check_windows(gpu: &Context, lens: &[usize], sizes: &[[usize; 2]]) {
    for &len in lens {
        let mut rng = Rng::with_seed(len as u64);
        for_each_type!(check_rolling(gpu, &mut rng, len));
    }
    for &size in sizes {
        let mut rng = Rng::with_seed((size[0] * 1000 + size[1]) as u64);
        for_each_type!(check_image(gpu, &mut rng, size));
    }
}

#[test]
fn short_rolling_windows_match_the_oracle() {
    check_windows(portable(), &[1, 2, 8, 9, 10, 16, 17, 25, 26, 32, 33, 36, 37, 49, 50, 64], &[]);
}

#[test]
fn small_image_windows_match_the_oracle() {
    let sizes = [[1, 1], [3, 3], [2, 4], [5, 5], [4, 1], [7, 7], [8, 8], [64, 1], [2, 31]];
    check_windows(portable(), &[], &sizes);
}

#[test]
fn long_rolling_windows_match_the_oracle() {
    check_windows(portable(), &[65, 101, 256], &[]);
}

#[test]
fn large_image_windows_match_the_oracle() {
    check_windows(portable(), &[], &[[5, 13], [9, 9], [15, 15], [101, 1], [1, 101], [2, 70]]);
}

#[test]
fn small_windows_match_the_oracle_when_slid_in_batches() {
    let sliding = tuned(portable(), &[(knobs::NETWORK_WINDOW, 0), (knobs::BATCH_SAMPLES, 300)]);
    check_windows(&sliding, &[1, 2, 33], &[[3, 3], [2, 1]]);
}

#[test]
fn every_edge_folds_many_times_on_both_axes() {
    let mut rng = Rng::with_seed(1);
    for edge in EDGES {
        for (size, dimensions) in [([7, 7], [1, 2, 1]), ([7, 7], [3, 1, 2]), ([12, 11], [2, 4, 1])]
        {
            let sets = Sets::Image(dimensions, Window::centered(size, edge));
            let samples = samples::floats(&mut rng, dimensions.iter().product(), 0, false);
            Call::new(sets, Average::Trimmed(Cut::Counts(0, 0)))
                .min_count(1)
                .check(portable(), &samples);
        }
    }
}

#[test]
fn every_kind_of_float_is_exact_in_a_sliding_sum() {
    let mut rng = Rng::with_seed(2);
    let sets = Sets::Rolling([1, 200, 1], Window::trailing(101, Edge::Wrap));
    for kind in 0..FLOAT_KINDS {
        let samples = samples::floats(&mut rng, 200, kind, false);
        Call::new(sets.clone(), Average::Winsorized(Cut::Counts(3, 9))).check(portable(), &samples);
    }
}

/// Checks a sample of the results, as the oracle is slow on large work.
fn check_some<T: TestSample>(sets: Sets, samples: &[T], checked: usize) {
    let call = Call::new(sets, Average::Trimmed(Cut::Fractions(0.02, 0.1))).min_count(1);
    let outputs = call.run(portable(), Route::Recorded, samples).unwrap();
    call.verify(samples, &outputs, (samples.len() / checked) | 1);
}

#[test]
fn the_longest_rolling_windows_are_right() {
    let mut rng = Rng::with_seed(3);
    for (window, len) in [(1001, 3000), (4000, 97), (4000, 300), (65_535, 700)] {
        let sets = Sets::Rolling([1, len, 1], Window::centered([1, window], Edge::Wrap));
        check_some(sets.clone(), &samples::floats(&mut rng, len, 0, true), 12);
        check_some(sets, &u16::draw(&mut rng, len), 12);
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_largest_image_windows_are_right() {
    let mut rng = Rng::with_seed(4);
    for (size, dimensions) in [
        ([51, 51], [14, 14, 1]),
        ([51, 51], [40, 30, 1]),
        ([101, 101], [37, 41, 2]),
        ([255, 255], [130, 129, 1]),
    ] {
        let (sets, len) = (
            Sets::Image(dimensions, Window::centered(size, Edge::Mirror)),
            dimensions.iter().product(),
        );
        check_some(sets.clone(), &samples::floats(&mut rng, len, 0, true), 25);
        check_some(sets, &i16::draw(&mut rng, len), 25);
    }
}

#[test]
fn the_largest_sums_of_samples_of_every_size_are_right() {
    let mut rng = Rng::with_seed(6);
    let sets = Sets::Image([130, 129, 1], Window::centered([255, 255], Edge::Mirror));
    check_some(sets.clone(), &samples::floats(&mut rng, 130 * 129, 3, false), 8);
    // Samples of two sizes, of which the lesser fill the highest of their digits and so carry often.
    let doubles = |at| if at % 4 == 0 { 1e18 } else { (1.0 + rng.f64()) * 2.0f64.powi(22) };
    let doubles = Vec::from_iter((0..130 * 129).map(doubles));
    check_some(sets, &doubles, 8);
}

#[test]
fn full_tiles_of_small_windows_are_right() {
    let samples = samples::floats(&mut Rng::with_seed(5), 1500 * 1500, 0, true);
    for (size, dimensions) in
        [([3, 3], [1500, 1500, 1]), ([2, 4], [750, 1000, 3]), ([1, 8], [1, 50, 45_000])]
    {
        check_some(
            Sets::Image(dimensions, Window::centered(size, Edge::Symmetric)),
            &samples,
            5000,
        );
    }
}

#[test]
fn empty_arrays_have_no_results() {
    for dimensions in [[0, 5, 1], [5, 0, 1], [2, 2, 0]] {
        for edge in [Edge::Missing, Edge::Wrap] {
            let sets = Sets::Image(dimensions, Window::centered([3, 3], edge));
            assert!(Call::new(sets, Average::Median).check::<f32>(portable(), &[]).0.is_empty());
        }
    }
}
