//! Sigma clipping against the oracle.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Center, Clip, Spread};

use super::calls::{Call, Sets};
use super::oracle::{Average, Clipping};
use super::samples::{self, TestSample};
use crate::support::{ROUTES, Route, portable};

fn check<T: TestSample>(dimensions: [usize; 3], clipping: Clipping, samples: &[T]) {
    let call = Call::new(Sets::Stacks(dimensions), Average::Clipped(clipping)).min_count(2);
    let route = ROUTES[samples.len() % 3];
    let outputs = call.run(portable(), route, samples).unwrap();
    let (stacks, doubtful) = (outputs.1.len(), call.verify(samples, &outputs, 1));
    assert!(
        clipping.around_mean || doubtful * 5 <= stacks,
        "{doubtful} of {stacks} could not be checked"
    );

    // Bounds are never estimated, and take another kernel, which must decide alike.
    let call = call.every_measure();
    let (mut results, counts) = call.run(portable(), route, samples).unwrap();
    call.verify(samples, &(results.clone(), counts.clone()), 3);
    results.truncate(stacks);
    call.assert_same(&(results, counts), &outputs);
}

/// Noise with heavy tails, so that every round clips something.
pub fn heavy_tailed(rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) / (rng.f32() + 0.002)
}

#[test]
fn clipping_matches_the_oracle() {
    let rng = &mut Rng::with_seed(1);
    for dimensions in [
        [1, 1, 3],
        [1, 2, 9],
        [1, 7, 90],
        [1, 11, 60],
        [1, 16, 30],
        [1, 17, 30],
        [20, 32, 1],
        [2, 300, 2],
        [2, 2100, 1],
    ] {
        let len = dimensions.iter().product();
        let noise = |rng: &mut Rng, size: f64| {
            Vec::from_iter((0..len).map(|_| f64::from(heavy_tailed(rng)) * size))
        };
        for size in [0.6, 50.0, 50.0] {
            let counts = Vec::from_iter(noise(rng, size).iter().map(|x| (30_000.0 + x) as u16));
            check(dimensions, samples::clipping(rng), &counts);
        }
        for size in [1.0, 1e35, 1e-17, 1e-41] {
            let floats = Vec::from_iter(noise(rng, size).iter().map(|&x| x as f32));
            check(dimensions, samples::clipping(rng), &floats);
        }
        check(
            dimensions,
            samples::clipping(rng),
            &Vec::from_iter(noise(rng, 1e-9).iter().map(|x| 151.2 + x)),
        );
        check(dimensions, samples::clipping(rng), &noise(rng, 1e140));
        check(
            dimensions,
            samples::clipping(rng),
            &Vec::from_iter(noise(rng, 99.0).iter().map(|&x| (1 << 62) + x as i64)),
        );
        check(
            dimensions,
            samples::clipping(rng),
            &Vec::from_iter(noise(rng, 1.0).into_iter().map(rankfold::f16::from_f64)),
        );
        for kind in [0, 3, 4] {
            check(dimensions, Clipping::new(2.9, 2.9), &samples::floats(rng, len, kind, true));
        }
    }
}

#[test]
fn a_sample_just_inside_or_outside_a_bound_is_judged_exactly() {
    // The upper bound is 3 x 1.4826..., and each stack's last sample is one step nearer to passing it.
    let bound = (3.0f64 * 1.482602218505602) as f32;
    let last = |step: u32| f32::from_bits(bound.to_bits() + step - 20);
    let samples = Vec::from_iter((0..40).flat_map(|step| [-1.0, -1.0, 0.0, 1.0, last(step)]));
    let clipping = Clipping { by_mad: true, rounds: 1, ..Clipping::new(3.0, 3.0) };
    let (_, counts) =
        Call::new(Sets::Stacks([40, 5, 1]), Average::Clipped(clipping)).check(portable(), &samples);
    assert!(counts.starts_with(&[5; 20]) && counts.ends_with(&[4; 19]), "{counts:?}");
}

#[test]
fn a_sample_on_a_bound_is_kept() {
    // One among ten lies exactly three deviations from the mean.
    let clipping = Clipping { around_mean: true, ..Clipping::new(3.0, 3.0) };
    let call = Call::new(Sets::Stacks([1, 10, 1]), Average::Clipped(clipping));
    assert_eq!(call.check(portable(), &[0, 0, 0, 0, 0, 0, 0, 0, 0, 1u8]), (vec![0.1], vec![10]));
}

#[test]
fn seven_frames_need_the_mad_to_reject_a_cosmic_ray() {
    let stack = [100, 101, 99, 100, 102, 98, 60_000u16];
    let run = |by_mad| {
        let clipping = Clipping { by_mad, ..Clipping::new(3.0, 3.0) };
        Call::new(Sets::Stacks([1, 7, 1]), Average::Clipped(clipping)).check(portable(), &stack)
    };
    assert_eq!(run(false), (vec![60_600.0 / 7.0], vec![7]));
    assert_eq!(run(true), (vec![100.0], vec![6]));
}

#[test]
fn the_fewest_samples_to_reject_one_are_just_enough() {
    assert_eq!([3.0, 5.0].map(|sigma| Clip::sigma(sigma).fewest_to_reject()), [8, 24]);
    assert_eq!(Clip::sigmas(f64::MAX, 3.0).around(Center::Mean).fewest_to_reject(), 11);
    assert_eq!([3.0, 1e300].map(|low| Clip::sigmas(low, 1e300).fewest_to_reject()), [8, 0]);
    assert_eq!(Clip::sigma(5.0).spread(Spread::Mad).fewest_to_reject(), 3);
    for (sigma, around_mean) in [(2.5, false), (3.0, false), (5.0, false), (3.0, true), (2.2, true)]
    {
        let clipping = Clipping { around_mean, ..Clipping::new(sigma, sigma) };
        let fewest = Clip::from(clipping).fewest_to_reject();
        for len in [fewest - 1, fewest] {
            let stack =
                Vec::from_iter((0..len).map(|frame| if frame == 0 { 60_000u16 } else { 7 }));
            let call = Call::new(Sets::Stacks([1, len, 1]), Average::Clipped(clipping));
            assert_eq!(call.check(portable(), &stack).1, [fewest as u32 - 1], "{clipping:?}");
        }
    }
}

#[test]
fn distances_are_from_the_exact_median() {
    let call = Call::new(Sets::Stacks([1, 3, 1]), Average::clipped(1.3, 1e300));
    let stack = [30_000.519_531_25, 30_000.517_578_125, 30_000.144_531_25].map(|x: f64| x as f32);
    assert_eq!(call.check(portable(), &stack).1, [2]);
}

#[test]
fn a_floor_keeps_a_quiet_stack_whole() {
    let run = |floor| {
        let clipping = Clipping { by_mad: true, floor, ..Clipping::new(3.0, 3.0) };
        Call::new(Sets::Stacks([1, 6, 1]), Average::Clipped(clipping))
            .check(portable(), &[5, 5, 5, 5, 6, 99u8])
    };
    assert_eq!([run(0.0), run(0.5)], [(vec![5.0], vec![4]), (vec![5.2], vec![5])]);
}

#[test]
fn rounds_go_on_across_dispatches_until_nothing_changes() {
    // Each round takes only the largest.
    let samples = Vec::from_iter((0..200).map(|at| if at < 60 { 16f64.powi(at) } else { 0.5 }));
    for (rounds, kept) in [(16, 184), (17, 183), (usize::MAX, 140)] {
        let clipping = Clipping { rounds, ..Clipping::new(3.0, 3.0) };
        let call = Call::new(Sets::Segments(vec![0, 3, 3, 200]), Average::Clipped(clipping));
        let whole = Call { sets: Sets::Stacks([1, 200, 1]), ..call.clone() };
        assert_eq!(whole.every_measure().check(portable(), &samples).1, [kept]);
        call.check(&tuned(portable(), &[(knobs::ROUNDS_A_DISPATCH, 64)]), &samples);
    }
}

#[test]
fn a_set_with_three_levels_of_moments_is_clipped() {
    let mut rng = Rng::with_seed(2);
    let samples: Vec<i16> = (0..70_000).map(|_| (heavy_tailed(&mut rng) * 8.0) as i16).collect();
    let call =
        Call::new(Sets::Segments(vec![77, 70_000]), Average::clipped(3.0, 3.0)).every_measure();
    assert_eq!(
        call.verify(&samples, &call.run(portable(), Route::Recorded, &samples).unwrap(), 1),
        0
    );
}

#[test]
fn a_sample_clipped_earlier_can_return() {
    // An early round clips 0, but the last bounds are -0.4 and 219.5, as in astropy.
    let stack = [0, 0, 1, 2, 2, 18, 31, 31, 41, 60, 97, 176, 181u8];
    let call = Call::new(Sets::Stacks([1, stack.len(), 1]), Average::clipped(0.5, 3.0));
    assert_eq!(call.check(portable(), &stack), (vec![640.0 / 13.0], vec![13]));
}

#[test]
fn equal_samples_are_all_kept_and_infinities_never() {
    let call = Call::new(Sets::Stacks([3, 3, 1]), Average::clipped(3.0, 3.0));
    let (tiny, huge) = (1e-44, f32::INFINITY);
    let samples = [tiny, tiny, tiny, 3e38, -huge, 3e38, huge, huge, -huge];
    assert_eq!(call.check(portable(), &samples).1, [3, 2, 0]);
}
