//! Inputs on which other libraries have gone wrong, by every method and route.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Context, Edge};

use super::calls::{Call, Sets};
use super::oracle::{Average, Cut, Window};
use super::samples::TestSample;
use crate::support::{Route, assert_same_bits, digest, portable};

const NAN: f32 = f32::NAN;

/// The planner's own choice; then no networks; then sorting in scratch for every stack.
fn methods() -> [Context; 3] {
    let off = [(knobs::NETWORK_WINDOW, 0), (knobs::NETWORK_DEPTH, 0), (knobs::SELECT_DEPTH, 0)];
    [0, 2, 3].map(|count| tuned(portable(), &off[..count]))
}

fn cut(low: usize, high: usize) -> Average {
    Average::Trimmed(Cut::Counts(low, high))
}

/// The results must end with `ending`, to about six digits.
#[track_caller]
fn assert_ends<T: TestSample<Mean = f32>>(call: &Call, samples: &[T], ending: &[f32]) {
    for gpu in methods() {
        let (results, _) = call.check(&gpu, samples);
        for (result, expected) in results[results.len() - ending.len()..].iter().zip(ending) {
            let close = (result - expected).abs() <= expected.abs() * 1e-6;
            assert!(close || (result.is_nan() && expected.is_nan()), "{results:?} of {call:?}");
        }
    }
}

/// The samples as one stack and as one segment.
#[track_caller]
fn assert_whole(average: Average, min_count: Option<usize>, samples: &[f32], expected: f32) {
    for sets in [Sets::Stacks([1, samples.len(), 1]), Sets::Segments(vec![0, samples.len() as u32])]
    {
        assert_ends(&Call::new(sets, average).min_count(min_count), samples, &[expected]);
    }
}

#[test]
fn a_hundred_frames_stored_pixel_after_pixel_keep_their_middle() {
    let falling = |index: usize| (index / 100 * 1000 + 99 - index % 100) as f32;
    let samples: Vec<f32> = (0..300).map(falling).collect();
    assert_ends(
        &Call::new(Sets::Stacks([3, 100, 1]), cut(1, 1)),
        &samples,
        &[49.5, 1049.5, 2049.5],
    );

    // A window of 8 on rising frames must forget the small values that it has passed.
    let rising: Vec<f32> = samples.into_iter().rev().collect();
    let rolling = Sets::Rolling([3, 100, 1], Window::trailing(8, Edge::Missing));
    assert_ends(&Call::new(rolling, cut(1, 1)), &rising, &[93.5, 94.5, 95.5]);
}

#[test]
fn a_huge_value_is_forgotten_once_the_window_has_passed() {
    let call = Call::new(Sets::Rolling([1, 7, 1], Window::trailing(2, Edge::Missing)), cut(0, 0));
    assert_ends(&call, &[1e35f32, 1e17, 1.0, 2.0, 3.0, 4.0, 5.0], &[1.5, 2.5, 3.5, 4.5]);
}

#[test]
fn a_cut_value_has_no_effect() {
    assert_whole(cut(1, 1), None, &[1.0, 2.0, 3.0, 4.0, 1e30], 3.0);
    assert_whole(cut(1, 1), None, &[f32::NEG_INFINITY, 2.0, 3.0, 4.0, f32::INFINITY], 3.0);
}

#[test]
fn huge_values_do_not_overflow() {
    assert_whole(cut(0, 0), None, &[3e38; 5], 3e38);
    assert_whole(
        Average::Winsorized(Cut::Counts(1, 1)),
        None,
        &[0.0, 2e38, 3e38, 3e38, 3.4e38],
        2.6e38,
    );
}

#[test]
fn many_nearly_equal_values_do_not_drift() {
    let samples: Vec<f32> = (0..1000).map(|at| f32::from_bits(0.1f32.to_bits() + at % 3)).collect();
    assert_whole(cut(100, 100), None, &samples, 0.1);
    let rolling = Sets::Rolling([1, 20, 1], Window::trailing(1000, Edge::Wrap));
    assert_ends(&Call::new(rolling, cut(100, 100)), &samples[..20], &[0.1; 20]);
}

#[test]
fn one_huge_sample_does_not_overflow_the_deviation() {
    let mut samples: Vec<f32> = (0..40).map(|at| 100.0 + (at - 19) as f32 / 8.0).collect();
    samples[39] = 1e30;
    assert_ends(
        &Call::new(Sets::Stacks([1, 40, 1]), Average::clipped(3.0, 3.0)),
        &samples,
        &[100.0],
    );
}

#[test]
fn a_nan_spoils_only_the_windows_that_hold_it() {
    let call =
        Call::new(Sets::Rolling([1, 7, 1], Window::centered([1, 3], Edge::Symmetric)), cut(0, 0));
    let samples = [1.0, NAN, 3.0, 4.0, 5.0, 6.0, 7.0];
    assert_ends(&call, &samples, &[NAN, NAN, NAN, 4.0, 5.0, 6.0, 20.0 / 3.0]);
    assert_ends(&call.min_count(1), &samples, &[1.0, 2.0, 3.5, 4.0, 5.0, 6.0, 20.0 / 3.0]);
}

#[test]
fn a_nan_is_not_trimmed_as_a_high_value() {
    let samples = [0.0, 1.0, NAN, 2.0, 3.0, 4.0, -NAN, 5.0, 6.0, 7.0, NAN];
    assert_whole(Average::Trimmed(Cut::Fractions(0.3, 0.3)), Some(1), &samples, 3.5);
}

#[test]
fn a_cut_takes_only_part_of_a_run_of_ties() {
    let call =
        Call::new(Sets::Image([5, 6, 1], Window::centered([3, 3], Edge::Symmetric)), cut(2, 2));
    assert_ends(&call, &[100u8; 30], &[100.0; 30]);
    assert_whole(cut(1, 1), None, &[1.0, 1.0, 1.0, 5.0, 9.0], 7.0 / 3.0);
}

#[test]
fn a_window_may_be_longer_than_the_data() {
    let median = |len| {
        Call::new(
            Sets::Rolling([1, len, 1], Window::centered([1, 5], Edge::Symmetric)),
            Average::Median,
        )
    };
    assert_ends(&median(2), &[1f32, 2.0], &[2.0, 1.0]);
    assert_ends(&median(1), &[2f32], &[2.0]);
}

#[test]
fn a_picture_of_bytes_is_filtered_at_every_size() {
    let mut rng = Rng::with_seed(1);
    let shade = |index: usize| (index / 96 + index % 96 / 12 * 20) as u8;
    let picture: Vec<u8> = (0..64 * 96)
        .map(|at| if rng.u8(..20) == 0 { 255 } else { shade(at) + rng.u8(..9) })
        .collect();
    for side in [3, 5, 15, 51] {
        let sets = Sets::Image([64, 96, 1], Window::centered([side, side], Edge::Symmetric));
        let call = Call::new(sets, Average::Trimmed(Cut::Fractions(0.25, 0.25)));
        for route in crate::support::ROUTES {
            call.verify(&picture, &call.run(portable(), route, &picture).unwrap(), 2 * side + 1);
        }
    }
}

#[test]
fn integer_results_have_one_digest_on_every_device_and_by_every_method() {
    let samples: Vec<i16> =
        (0..6000u32).map(|at| ((at * at).wrapping_mul(2_654_435_761) >> 16) as i16).collect();
    let window = |size| Window::centered(size, Edge::Mirror);
    let all_sets = [
        Sets::Stacks([1, 15, 400]),
        Sets::Stacks([20, 300, 1]),
        Sets::Rolling([2, 3000, 1], window([1, 31])),
        Sets::Image([40, 50, 3], window([9, 11])),
        Sets::Segments(vec![0, 7, 7, 100, 6000]),
    ];
    let cut = Cut::Fractions(0.1, 0.2);
    let averages = [Average::Trimmed(cut), Average::Winsorized(cut), Average::Median];
    let calls: Vec<Call> = all_sets
        .iter()
        .flat_map(|sets| averages.map(|average| Call::new(sets.clone(), average)))
        .collect();
    let [first, others @ ..] = methods().map(|gpu| {
        calls
            .iter()
            .flat_map(|call| call.run(&gpu, Route::Blocking, &samples).unwrap().0)
            .collect::<Vec<f32>>()
    });
    others.iter().for_each(|other| assert_same_bits(other, &first, "another method"));
    assert_eq!(digest(&first), 7_764_742_289_603_868_447);
}
