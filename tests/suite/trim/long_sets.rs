//! A stack or a segment that the GPU cannot hold gives the bits that it gives whole.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Clip, Measure, Shape, StackOf, Statistic};

use super::calls::{Call, Sets};
use super::clipping::heavy_tailed;
use super::oracle::Average;
use super::samples::{self, TestSample};
use crate::support::{Route, assert_same_bits, portable};

fn check<T: TestSample>(rng: &mut Rng, depth: usize) {
    let streaming = tuned(portable(), &[(knobs::SORTED_SEGMENT, 4500)]);
    let sets = Sets::Stacks([1, depth, rng.usize(1..3)]);
    let samples = T::draw(rng, sets.samples());
    let call = Call { weights: None, ..samples::call(rng, sets, depth, &samples) };
    let streamed = if rng.bool() {
        call.run_banded(&streaming, &samples).unwrap().0
    } else {
        call.run(&streaming, Route::Async, &samples).unwrap()
    };
    call.verify(&samples, &streamed, 1);
    call.assert_same(&streamed, &call.run(portable(), Route::Recorded, &samples).unwrap());
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn a_streamed_stack_has_the_same_bits() {
    let rng = &mut Rng::with_seed(1).fork();
    for depth in [4501, 6144, 7000, 7001] {
        for check in [check::<f32>, check::<f32>, check::<u8>, check::<f64>, check::<u64>] {
            check(rng, depth);
        }
    }
}

#[test]
fn a_streamed_segment_is_clipped_through_every_level_of_its_tree() {
    let (mut rng, streaming) =
        (Rng::with_seed(2), tuned(portable(), &[(knobs::SORTED_SEGMENT, 30_000)]));
    let samples = Vec::from_iter((0..100_000).map(|_| heavy_tailed(&mut rng)));
    let call =
        Call::new(Sets::Segments(vec![0, 5, 100_000]), Average::clipped(3.0, 2.0)).every_measure();
    let [streamed, whole] = [&streaming, portable()]
        .map(|gpu| call.run_as::<f32, f64>(gpu, Route::Blocking, &samples).unwrap());
    call.assert_same(&streamed, &whole);
    assert!((50_000..99_000).contains(&whole.1[1]));
}

#[test]
fn a_streamed_stack_is_scaled() {
    let mut rng = Rng::with_seed(3);
    let samples = Vec::from_iter((0..5000).map(|_| rng.u16(..)));
    let numbers = Vec::from_iter((0..5000).map(|_| rng.f32()));
    for statistic in [Statistic::quantile(0.3), Clip::sigma(2.0).into()] {
        let [streamed, whole] = [&tuned(portable(), &[(knobs::SORTED_SEGMENT, 4500)]), portable()]
            .map(|gpu| {
                let stack =
                    StackOf::<u16, f64>::new(gpu, statistic).scale(&numbers).offset(&numbers);
                stack.run(&samples, Shape::flat(5000)).unwrap()
            });
        assert_same_bits(&streamed, &whole, statistic);
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn a_whole_frame_is_one_stack_under_the_default_budget() {
    // Every value from 1000 to 1999 equally often, and a hot pixel in each 61,000.
    let sample = |at: u32| {
        if at % 61_001 == 61_000 { 60_000 } else { (1000 + at % 61_001 * 7 % 1000) as u16 }
    };
    let frame = Vec::from_iter((0..61_001_000).map(sample));
    let measures = [Measure::Statistic, Measure::Median, Measure::Deviation];
    let clipped = StackOf::<u16>::new(portable(), Clip::sigma(3.0)).measures(&measures);
    let deviation = (999_999.0f64 / 12.0).sqrt() as f32;
    assert_eq!(clipped.run(&frame, Shape::flat(frame.len())).unwrap(), [1499.5, 1499.5, deviation]);

    let values = Vec::from_iter((0..27_000_001).map(f64::from).rev());
    let median = StackOf::<f64>::new(portable(), Statistic::Median);
    assert_eq!(median.run(&values, Shape::flat(values.len())).unwrap(), [13_500_000.0]);
}
