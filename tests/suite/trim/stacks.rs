//! Stacks against the oracle, on both sides of every switch.

use fastrand::Rng;
use rankfold::unstable::{Knob, knobs::trim as knobs, tuned};
use rankfold::{Context, Shape, Stack, Trim};

use super::calls::{Call, Sets};
use super::oracle::{Average, Cut};
use super::samples::{self, FLOAT_KINDS, TestSample, for_each_type};
use crate::support::{Route, portable, submit};

/// Cuts come from tallies, and all else from a sort in scratch.
pub const NO_REGISTERS: [(Knob, u32); 5] = [
    (knobs::NETWORK_DEPTH, 0),
    (knobs::TEAM_DEPTH, 0),
    (knobs::UNSELECTED_DEPTH, 0),
    (knobs::UNSELECTED_WIDE_DEPTH, 0),
    (knobs::SELECT_DEPTH, 0),
];
/// A stack with no options is sorted in scratch.
pub const BY_SORTING: [(Knob, u32); 5] = [
    (knobs::NETWORK_DEPTH, 0),
    (knobs::TEAM_DEPTH, 0),
    (knobs::UNSELECTED_DEPTH, u32::MAX),
    (knobs::UNSELECTED_WIDE_DEPTH, u32::MAX),
    (knobs::SELECT_DEPTH, 0),
];

fn check_random<T: TestSample>(gpu: &Context, rng: &mut Rng, depth: usize, calls: &mut usize) {
    *calls += 1;
    let most = (4000 / depth).clamp(3, 300);
    let dimensions = match *calls % 3 {
        0 => [1, depth, rng.usize(most / 2..=most)],
        1 => [rng.usize(most / 2..=most), depth, 1],
        _ => [3, depth, most / 3 + 1],
    };
    let call = Call::new(Sets::Stacks(dimensions), samples::average(rng, depth));
    call.min_count(samples::min_count(rng, depth))
        .check(gpu, &T::draw(rng, dimensions.iter().product()));
}

fn check_depths(gpu: &Context, depths: &[usize]) {
    let mut calls = 0;
    for &depth in depths {
        let mut rng = Rng::with_seed(depth as u64);
        for_each_type!(check_random(gpu, &mut rng, depth, &mut calls));
    }
}

#[test]
fn shallow_stacks_match_the_oracle() {
    check_depths(portable(), &[1, 2, 3, 6, 7, 8, 9, 15, 16, 17, 30, 32, 33, 48, 49, 64]);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn stacks_in_the_largest_networks_match_the_oracle() {
    check_depths(portable(), &[65, 99, 100, 101, 128]);
}

#[test]
fn deep_stacks_match_the_oracle() {
    check_depths(portable(), &[129, 160, 161, 256, 257, 640, 641, 1024, 1025, 16_384]);
    check_depths(&tuned(portable(), &[(knobs::NETWORK_DEPTH, 0)]), &[3, 32, 33]);
    let selecting = [(knobs::NETWORK_DEPTH, 0), (knobs::UNSELECTED_DEPTH, 0)];
    check_depths(&tuned(portable(), &selecting), &[33, 512, 513]);
}

#[test]
fn tallied_and_sorted_stacks_match_the_oracle() {
    check_depths(portable(), &[16_385]);
    let batched = tuned(portable(), &[(knobs::BATCH_SAMPLES, 4200)]);
    check_depths(&tuned(&batched, &NO_REGISTERS), &[100, 2048, 2049]);
    let batched = tuned(portable(), &[(knobs::BATCH_SAMPLES, 1500)]);
    check_depths(&tuned(&batched, &BY_SORTING), &[1, 7, 255, 256, 257, 1000]);
}

#[test]
fn a_stack_far_past_a_loop_cap_is_right() {
    let call =
        Call::new(Sets::Stacks([1, 600_000, 1]), Average::Trimmed(Cut::Fractions(0.01, 0.02)));
    let samples = u16::draw(&mut Rng::with_seed(2), 600_000);
    call.verify(&samples, &call.run(portable(), Route::Blocking, &samples).unwrap(), 1);
}

#[test]
fn every_kind_of_float_is_exact_by_every_method() {
    let mut rng = Rng::with_seed(3);
    let sorting = tuned(portable(), &BY_SORTING);
    for (gpu, depth) in [(portable(), 8), (portable(), 64), (portable(), 200), (&sorting, 600)] {
        for kind in 0..FLOAT_KINDS {
            let samples = samples::floats(&mut rng, depth * 40, kind, false);
            for average in
                [Average::Trimmed(Cut::Counts(0, 0)), Average::Winsorized(Cut::Counts(3, 2))]
            {
                let call = Call::new(Sets::Stacks([1, depth, 40]), average);
                call.verify(&samples, &call.run(gpu, Route::Blocking, &samples).unwrap(), 1);
            }
        }
    }
}

#[test]
fn a_fraction_cuts_what_an_f64_product_does_of_every_count() {
    // Stack i has i + 1 samples present.
    let depth = 1000;
    let present = |index: usize| if index % depth <= index / depth { 1.0 } else { f32::NAN };
    let samples: Vec<f32> = (0..depth * depth).map(present).collect();
    for (low, high) in
        [(0.29, 0.35), (0.1, 0.7), (1.0 / 3.0, 0.57), (0.58, 1e-3), (1e-300, 1.0 - 1e-16)]
    {
        let call =
            Call::new(Sets::Stacks([depth, depth, 1]), Average::Trimmed(Cut::Fractions(low, high)));
        let (_, counts) = call.min_count(1).run(portable(), Route::Blocking, &samples).unwrap();
        let kept = |n: u32| n - (low * f64::from(n)) as u32 - (high * f64::from(n)) as u32;
        assert!(counts.into_iter().eq((1..=depth as u32).map(kept)), "{low} and {high}");
    }
}

#[test]
fn a_scale_and_an_offset_each_work_alone() {
    let mean = Stack::<u8>::new(portable(), Trim::counts(0, 0));
    assert_eq!(mean.clone().scale(&[0.5, 3.0]).run(&[2, 3], Shape::flat(2)).unwrap(), [5.0]);
    assert_eq!(mean.offset(&[0.5, 3.0]).run(&[2, 3], Shape::flat(2)).unwrap(), [4.25]);
}

#[test]
fn a_subnormal_sample_or_scale_is_not_lost_in_a_large_product() {
    let tiny = [f32::from_bits(1), -1e-40, f32::from_bits(0x007f_ffff)];
    let huge = [1e30, -f32::MAX, 1e10];
    let with_infinity = [1e30, -f32::MAX, f32::NEG_INFINITY];
    for (scales, samples) in [(huge, tiny), (tiny, with_infinity)] {
        for scale in scales {
            let median = Stack::new(portable(), Average::Median).scale(&[scale]);
            let products = samples.map(|sample| sample * scale);
            assert_eq!(median.run(&samples, Shape::frames(1, 3)).unwrap(), products, "{scale:e}");
        }
    }
}

#[test]
fn no_frames_give_nan_and_no_pixels_give_nothing() {
    for dimensions in [[1, 0, 5], [0, 4, 5], [3, 4, 0]] {
        Call::new(Sets::Stacks(dimensions), Average::Median).check::<u8>(portable(), &[]);
    }
}

#[test]
fn more_stacks_than_one_row_of_workgroups_are_all_handled() {
    let pixels = 65_535 * 256 + 1;
    let mut samples = vec![3u8; pixels];
    samples[pixels - 1] = 9;
    let gpu = portable();
    let (on_gpu, results) = (gpu.upload(&samples).unwrap(), gpu.zeros(pixels).unwrap());
    let stack = Stack::new(gpu, Trim::counts(0, 0));
    let shape = Shape::frames(1, pixels);
    submit(gpu, |encoder| stack.record(encoder, &on_gpu, shape, &results, None)).unwrap();
    let results = gpu.read(&results).unwrap();
    assert!(results[..pixels - 1].iter().all(|&result| result == 3.0));
    assert_eq!(results[pixels - 1], 9.0);
}
