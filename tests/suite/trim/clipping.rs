//! Sigma clipping against the oracle.

use fastrand::Rng;

use super::calls::{Call, Sets, assert_result};
use super::oracle::Average;
use super::samples::{self, TestSample};
use crate::support::{ROUTES, portable};

/// A sample within rounding of a bound may fall on either side, so stacks with one are passed over.
fn check<T: TestSample>(dimensions: [usize; 3], (low, high): (f64, f64), samples: &[T]) {
    let call = Call::new(Sets::Stacks(dimensions), Average::Clipped(low, high)).min_count(2);
    let outputs = ROUTES.map(|route| call.run(portable(), route, samples).unwrap());
    let (stacks, mut checked) = (dimensions[0] * dimensions[2], 0);
    for index in 0..stacks {
        let stack = call.set(samples, index);
        let [tight, loose] =
            [0.99999, 1.00001].map(|by| Average::Clipped(low * by, high * by).of(&stack, Some(2)));
        if tight == loose {
            outputs.iter().for_each(|outputs| assert_result(&tight, outputs, index, &call));
            checked += 1;
        }
    }
    assert!(checked * 10 >= stacks * 8, "only {checked} of {stacks} stacks could be checked");
}

/// Noise with heavy tails, so that every round clips something.
fn heavy_tailed(rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) / (rng.f32() + 0.002)
}

#[test]
fn clipping_matches_the_oracle() {
    let mut rng = Rng::with_seed(1);
    for dimensions in [[1, 1, 3], [1, 2, 9], [1, 11, 300], [60, 40, 1], [2, 300, 9]] {
        let len = dimensions.iter().product();
        for sigmas in [(3.0, 3.0), (1.3, 2.1), (0.6, 0.7), (1e300, 1.7)] {
            let mut noise = || heavy_tailed(&mut rng);
            let counts: Vec<u16> = (0..len).map(|_| (30_000.0 + 50.0 * noise()) as u16).collect();
            check(dimensions, sigmas, &counts);
            for size in [1.0, 1e35, 1e-41] {
                check(dimensions, sigmas, &(0..len).map(|_| noise() * size).collect::<Vec<_>>());
            }
        }
        let mut noise =
            |size: f64| Vec::from_iter((0..len).map(|_| f64::from(heavy_tailed(&mut rng)) * size));
        check(dimensions, (3.0, 2.1), &Vec::from_iter(noise(1e-9).iter().map(|x| 151.2 + x)));
        check(dimensions, (1.3, 3.0), &noise(1e140));
        check(
            dimensions,
            (3.0, 3.0),
            &Vec::from_iter(noise(99.0).iter().map(|&x| (1 << 62) + x as i64)),
        );
        check(
            dimensions,
            (3.0, 3.0),
            &Vec::from_iter(noise(1.0).into_iter().map(rankfold::f16::from_f64)),
        );
        for kind in [0, 3, 4] {
            check(dimensions, (2.9, 2.9), &samples::floats(&mut rng, len, kind, true));
        }
    }
}

#[test]
fn the_deepest_stack_is_clipped_through_all_five_rounds() {
    let mut rng = Rng::with_seed(2);
    let samples: Vec<i16> = (0..65_535).map(|_| (heavy_tailed(&mut rng) * 8.0) as i16).collect();
    check([1, 65_535, 1], (3.0, 3.0), &samples);
}

#[test]
fn a_sample_clipped_earlier_can_return() {
    // An early round clips 0, but the last bounds are -0.4 and 219.5, as in astropy.
    let stack = [0, 0, 1, 2, 2, 18, 31, 31, 41, 60, 97, 176, 181u8];
    let call = Call::new(Sets::Stacks([1, stack.len(), 1]), Average::Clipped(0.5, 3.0));
    assert_eq!(call.check(portable(), &stack), (vec![640.0 / 13.0], vec![13]));
}

#[test]
fn equal_samples_are_all_kept_and_infinities_never() {
    let call = Call::new(Sets::Stacks([3, 3, 1]), Average::Clipped(3.0, 3.0));
    let (tiny, huge) = (1e-44, f32::INFINITY);
    let samples = [tiny, tiny, tiny, 3e38, -huge, 3e38, huge, huge, -huge];
    assert_eq!(call.check(portable(), &samples).1, [3, 2, 0]);
}
