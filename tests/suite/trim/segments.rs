//! Segments against the oracle.

use fastrand::Rng;
use rankfold::Context;
use rankfold::unstable::{knobs::trim as knobs, tuned};

use super::calls::{Call, Sets};
use super::oracle::{Average, Cut};
use super::samples::{self, FLOAT_KINDS, TestSample, for_each_type};
use crate::support::{Route, portable};

fn check_random<T: TestSample>(gpu: &Context, rng: &mut Rng) {
    let lens = [0, 0, 1, 2, 3, 9, 40, 255, 256, 257, 511, 512, 700, 5000];
    let mut offsets = vec![rng.u32(..3)];
    for _ in 0..30 {
        offsets.push(offsets[offsets.len() - 1] + lens[rng.usize(..lens.len())]);
    }
    let samples = T::draw(rng, offsets[30] as usize + 2);
    let call = Call::new(Sets::Segments(offsets), samples::average(rng, 6));
    call.min_count(samples::min_count(rng, 6)).check(gpu, &samples);
}

#[test]
fn segments_of_mixed_lengths_match_the_oracle() {
    let mut rng = Rng::with_seed(1);
    for_each_type!(check_random(portable(), &mut rng));
    let banded = tuned(portable(), &[(knobs::BATCH_SAMPLES, 1000)]);
    for_each_type!(check_random(&banded, &mut rng));
}

fn check_streamed<T: TestSample>(gpu: &Context, rng: &mut Rng) {
    // The second segment is the longest that is sorted.
    let offsets = vec![1, 9, 20_009, 40_010, 40_013, 100_000];
    let samples = T::draw(rng, 100_000);
    let call = Call::new(Sets::Segments(offsets), samples::average(rng, 20_000));
    let call = call.min_count(samples::min_count(rng, 30_000));
    call.verify(&samples, &call.run(gpu, Route::Async, &samples).unwrap(), 1);
}

#[test]
fn streamed_segments_match_the_oracle() {
    let (gpu, mut rng) = (tuned(portable(), &[(knobs::SORTED_SEGMENT, 20_000)]), Rng::with_seed(4));
    for_each_type!(check_streamed(&gpu, &mut rng));
    let call = Call::new(Sets::Segments(vec![0, 20_001]), Average::Trimmed(Cut::Counts(9, 900)))
        .min_count(1);
    for kind in 0..2 * FLOAT_KINDS {
        let samples = samples::floats(&mut rng, 20_001, kind / 2, kind % 2 == 1);
        call.verify(&samples, &call.run(&gpu, Route::Blocking, &samples).unwrap(), 1);
    }
}

#[test]
fn one_long_segment_is_exact() {
    let mut rng = Rng::with_seed(2);
    let samples: Vec<i16> = (0..700_000).map(|_| rng.i16(..20_000)).collect();
    let call = Call::new(
        Sets::Segments(vec![0, 700_000]),
        Average::Winsorized(Cut::Fractions(0.35, 0.01)),
    );
    call.verify(&samples, &call.run(portable(), Route::Blocking, &samples).unwrap(), 1);
}

#[test]
fn no_segments_and_no_samples_are_valid() {
    let median = |offsets: &[u32]| Call::new(Sets::Segments(offsets.to_vec()), Average::Median);
    assert!(median(&[0]).check(portable(), &[1u8, 2]).0.is_empty());
    assert_eq!(median(&[0, 0, 0]).check::<f32>(portable(), &[]).1, [0, 0]);
}

#[test]
fn bad_offsets_on_the_gpu_write_nothing_outside_the_results() {
    let mut rng = Rng::with_seed(3);
    let samples = samples::floats(&mut rng, 9000, 0, false);
    let wild = (0..200).map(|_| [rng.u32(..), rng.u32(..9000), 0, 9000][rng.usize(..4)]).collect();
    let call = Call::new(Sets::Segments(wild), Average::Trimmed(Cut::Counts(1, 1)));
    // The route checks the guards around both outputs.
    let (_, counts) = call.run(portable(), Route::Recorded, &samples).unwrap();
    assert!(counts.iter().all(|&count| count <= 9000));
}
