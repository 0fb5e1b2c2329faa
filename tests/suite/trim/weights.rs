//! Weights for frames, and samples that a mask or a value leaves out.

use fastrand::Rng;
use rankfold::Edge;

use super::calls::{Call, Long, Sets};
use super::oracle::{Average, Cut, Window};
use super::samples::{self, TestSample};
use crate::support::{Route, portable};

const MEAN: Average = Average::Trimmed(Cut::Counts(0, 0));

fn weighted(average: Average, pixels: usize, weights: &[f64]) -> Call {
    let call = Call::new(Sets::Stacks([1, weights.len(), pixels]), average).min_count(1);
    Call { weights: Some(Long(weights.to_vec())), ..call }
}

#[test]
fn only_the_weights_of_kept_samples_divide() {
    let outputs = weighted(MEAN, 2, &[3.0, 1.0]).check(portable(), &[10.0, 10.0, 20.0, f32::NAN]);
    assert_eq!(outputs, (vec![12.5, 10.0], vec![2, 1]));
    let (results, counts) = weighted(MEAN, 1, &[0.0, 1.0]).check(portable(), &[10.0, f32::NAN]);
    assert!(results[0].is_nan() && counts == [0]);
}

#[test]
fn of_ties_at_a_cut_the_earlier_frame_is_lower() {
    let call = weighted(Average::Trimmed(Cut::Counts(1, 0)), 1, &[1.0, 3.0, 1.0]);
    assert_eq!(call.check(portable(), &[0.0, -0.0, 8f32]).0, [2.0]);
    assert_eq!(call.check(portable(), &[0.0, -0.0, 8f64]).0, [2.0]);
}

#[test]
fn a_weighted_mean_exactly_between_two_floats_goes_to_the_even_one() {
    let (odd, call) = (1f64.next_up(), weighted(MEAN, 2, &[0.1, 0.1, 1e-300]));
    let (results, _) = call.check(portable(), &[1.0, odd, odd, odd.next_up(), f64::NAN, f64::NAN]);
    assert_eq!(results, [1.0, odd.next_up()]);
    assert_eq!(call.check(portable(), &[1.0, odd, odd, odd.next_up(), 2.0, 0.0]).0, [odd, odd]);
}

#[test]
fn weighted_means_are_exact_on_both_sides_of_a_block() {
    fn check<T: TestSample>(rng: &mut Rng, depth: usize) {
        let cut = Cut::Counts(depth / 9, depth / 5);
        let average = rng.choice([Average::Trimmed(cut), Average::Winsorized(cut)]).unwrap();
        let (pixels, weights) = ((600 / depth).max(2), samples::weights(rng, depth));
        let (call, samples) = (weighted(average, pixels, &weights.0), T::draw(rng, depth * pixels));
        call.verify(&samples, &call.run(portable(), Route::Blocking, &samples).unwrap(), 1);
    }
    let rng = &mut Rng::with_seed(1);
    for depth in [1, 2, 9, 10, 255, 256, 900, 901] {
        for check in
            [check::<f32>, check::<f32>, check::<u16>, check::<f64>, check::<f64>, check::<i64>]
        {
            check(rng, depth);
        }
    }
}

#[test]
fn a_value_that_means_missing_acts_as_nan_does() {
    let call = Call { missing: Some(0), ..Call::new(Sets::Stacks([1, 3, 1]), Average::Median) };
    assert!(call.check(portable(), &[100, 0, 0u16]).0[0].is_nan());
    let call = call.min_count(1);
    assert_eq!(call.check(portable(), &[100, 0, 0u16]), (vec![100.0], vec![1]));
    assert_eq!(call.check(portable(), &[100.0, -0.0, 0f32]), (vec![100.0], vec![1]));
}

#[test]
fn a_masked_sample_is_not_taken_for_the_greatest_integer() {
    let mut rng = Rng::with_seed(2);
    let samples = Vec::from_iter((0..600).map(|_| u64::MAX - rng.u64(..2) * 4096));
    let mask = Some(Long((0..600).map(|_| rng.bool()).collect()));
    for sets in [
        Sets::Stacks([60, 10, 1]),
        Sets::Segments(vec![3, 9, 500]),
        Sets::Groups(7, Long((0..600).map(|_| rng.u32(..9)).collect())),
        Sets::Rolling([1, 600, 1], Window::trailing(40, Edge::Missing)),
        Sets::Rolling([200, 3, 1], Window::trailing(400, Edge::Mirror)),
    ] {
        let call =
            Call { mask: mask.clone(), ..Call::new(sets, Average::Trimmed(Cut::Counts(0, 1))) };
        call.min_count(1).check(portable(), &samples);
    }
    let weights = Vec::from_iter((1..=10).map(f64::from));
    Call { mask, ..weighted(Average::Trimmed(Cut::Counts(0, 1)), 60, &weights) }
        .check(portable(), &samples);
}

#[test]
fn the_greatest_integer_keeps_its_weight_among_very_many_missing_samples() {
    let (mut samples, mut weights) = (vec![-1; 70_000], vec![1.0; 70_000]);
    (samples[3], samples[69_999], weights[69_999]) = (0, i64::MAX, 3.0);
    let stack = rankfold::StackOf::<i64>::new(portable(), rankfold::Trim::counts(0, 0));
    let stack = stack.weights(&weights).missing(-1).min_count(1);
    assert_eq!(
        stack.run(&samples, rankfold::Shape::flat(70_000)),
        Ok(vec![0.75 * i64::MAX as f64])
    );
}
