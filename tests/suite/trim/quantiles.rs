//! Quantiles, ranks and the MAD.

use rankfold::{Context, Edge};

use super::calls::{Call, Sets};
use super::oracle::{Average, Method, Window};
use super::samples::{METHODS, TestSample};
use crate::support::{Route, portable};

/// The statistic of all the samples, which a stack, a segment and a window must agree on.
fn of<T: TestSample>(gpu: &Context, average: Average, samples: &[T]) -> T::Mean {
    let whole = [1, samples.len(), 1];
    let run = |sets| Call::new(sets, average).min_count(1).check(gpu, samples).0[0];
    let window = Sets::Rolling(whole, Window::trailing(samples.len(), Edge::Wrap));
    let results = [Sets::Stacks(whole), Sets::Segments(vec![0, whole[1] as u32]), window].map(run);
    crate::support::assert_same_bits(&results, &[results[0]; 3], average);
    results[0]
}

#[test]
fn each_method_gives_what_numpy_does() {
    let samples = [40, 10, 30, 20u8];
    let at = |q| METHODS.map(|method| of(portable(), Average::Quantile(q, method), &samples));
    assert_eq!(at(0.25), [17.5, 10.0, 20.0, 20.0, 15.0]);
    assert_eq!(at(0.5), [25.0, 20.0, 30.0, 30.0, 25.0]);
    assert_eq!([at(0.0), at(1.0)], [[10.0; 5], [40.0; 5]]);
    assert_eq!(at(1e-300), [10.0, 10.0, 20.0, 10.0, 15.0]);
    assert_eq!(of(portable(), Average::Quantile(0.5, Method::Nearest), &[1, 2u8]), 1.0);
    assert_eq!(of(portable(), Average::Rank(3), &samples), 40.0);
}

#[test]
fn a_position_is_what_an_f64_product_makes_it_of_every_count() {
    // Stack i has i + 1 samples present.
    let depth = 300;
    let sample = |at: usize| if at % depth <= at / depth { (at % depth) as f32 } else { f32::NAN };
    let samples = Vec::from_iter((0..depth * depth).map(sample));
    for q in [0.07, 0.29, 0.35, 1.0 / 3.0, 1.0 - 1e-16, 1.0] {
        let roundings: [fn(f64) -> f64; 4] = [|at| at, f64::floor, f64::ceil, f64::round_ties_even];
        for (method, rounded) in METHODS.into_iter().zip(roundings) {
            let call = Call::new(Sets::Stacks([depth, depth, 1]), Average::Quantile(q, method))
                .min_count(1);
            let (results, _) =
                call.run_as::<f32, f64>(portable(), Route::Blocking, &samples).unwrap();
            assert_eq!(
                results,
                Vec::from_iter((0..depth).map(|last| rounded(last as f64 * q))),
                "{call:?}"
            );
        }
    }
}

#[test]
fn a_linear_quantile_beside_an_infinity_is_that_infinity() {
    let linear = |q, samples: &[f32]| of(portable(), Average::Quantile(q, Method::Linear), samples);
    assert_eq!(linear(0.1, &[1.0, f32::INFINITY]), f32::INFINITY);
    assert_eq!(linear(0.9, &[1.0, f32::NEG_INFINITY]), f32::NEG_INFINITY);
    assert_eq!(linear(0.0, &[1.0, f32::INFINITY]), 1.0);
    assert!(linear(0.1, &[f32::NEG_INFINITY, f32::INFINITY]).is_nan());
    assert_eq!(linear(0.75, &[f32::MIN, f32::MAX]), f32::MAX / 2.0);
}

#[test]
fn a_mad_is_of_distances_from_the_exact_median() {
    let mad = |samples: &[f32]| of(portable(), Average::Mad, samples);
    // The median, 2^24 + 1, is no `f32`.
    assert_eq!(mad(&[16_777_216.0, 16_777_218.0]), 1.0);
    assert_eq!(mad(&[1.0, 1.0, 2.0, 2.0, 4.0, 6.0, 9.0]), 1.0);
    assert_eq!(mad(&[1.0, 2.0, f32::INFINITY]), 1.0);
    assert_eq!(mad(&[f32::NEG_INFINITY, 2.0, f32::INFINITY]), f32::INFINITY);
    assert!(mad(&[1.0, f32::INFINITY, f32::INFINITY]).is_nan());
    assert_eq!(of(portable(), Average::Mad, &[i64::MAX, i64::MAX - 3]), 1.5);
}
