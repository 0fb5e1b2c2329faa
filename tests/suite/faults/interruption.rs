//! Submissions that the driver ends early, and work that is cut up so that it has no cause to.

use pollster::block_on;
use rankfold::unstable::{cut_short, knobs, submissions, tuned};
use rankfold::{
    Context, Error, IndexSum, Result, Rolling, SegmentStatistic, SegmentSum, Shape, Sort,
    SortPairs, Stack, Statistic, Trim,
};

use crate::order::spreads;
use crate::sums::drive;
use crate::support::{assert_same_bits, callers, native, open, portable, portable_options};
use crate::tour::{self, Call, STOPS, Way};

/// With the pace out of play, a call makes the same submissions each time.
fn steady(gpu: &Context) -> Context {
    tuned(gpu, &[(knobs::host::SUBMISSION_MS, u32::MAX), (knobs::host::STAGING_KIB, 64)])
}

/// What `call` gives with each of its submissions cut short in turn. It panics at a wrong result.
fn with_each_cut<T>(gpu: &Context, call: impl Fn() -> Result<T>) -> Vec<Result<()>> {
    let before = submissions(gpu);
    call().unwrap();
    let outcome = |cut| {
        cut_short(gpu, cut);
        call().map(drop)
    };
    let outcomes = (0..submissions(gpu) - before).map(outcome).collect();
    cut_short(gpu, u64::MAX);
    call().unwrap();
    outcomes
}

#[test]
fn no_operation_takes_a_submission_that_was_cut_short_for_a_result() {
    let device = callers();
    let gpu = &steady(&device);
    for stop in STOPS {
        let outcomes =
            with_each_cut(gpu, || block_on((stop.run)(Call { gpu, way: Way::Async, len: 200 })));
        // A sort of pairs makes its last copy again.
        let errors = outcomes.iter().filter(|outcome| **outcome == Err(Error::Interrupted)).count();
        assert!(
            errors >= 2 && errors + usize::from(stop.name.contains("pairs")) == outcomes.len(),
            "{}: {outcomes:?}",
            stop.name
        );
    }
}

#[test]
fn the_first_a_middle_and_the_last_of_many_submissions_are_all_proved() {
    let device = callers();
    let gpu = &tuned(
        &steady(&device),
        &[(knobs::trim::BAND_KIB, 256), (knobs::trim::SORTED_SEGMENT, 20_000)],
    );
    let samples = Vec::from_iter((0..90_000).map(|at| at as f32));
    let rolling = || {
        let medians =
            Rolling::new(gpu, 3, Statistic::Median).run(&samples, Shape::flat(samples.len()))?;
        assert!(medians[2..] == samples[1..samples.len() - 1]);
        Ok(())
    };
    let long_segment = || {
        let medians =
            SegmentStatistic::new(gpu, Statistic::Median).run(&[0, 3, 40_004], &samples)?;
        assert_eq!(medians, [1.0, 20_003.0]);
        Ok(())
    };
    for outcomes in [with_each_cut(gpu, rolling), with_each_cut(gpu, long_segment)] {
        assert!(
            outcomes.len() > 12
                && outcomes.iter().all(|outcome| *outcome == Err(Error::Interrupted)),
            "{outcomes:?}"
        );
    }
}

#[test]
fn more_submissions_than_there_are_slots_for_receipts_are_proved() {
    let device = callers();
    let (gpu, zeros) = (&steady(&device), vec![0u32; 300 << 14]);
    let sum = || SegmentSum::new(gpu).run(&[0, zeros.len() as u32], &zeros).map(drop);
    let before = submissions(gpu);
    assert_eq!(sum(), Ok(()));
    let all = submissions(gpu) - before;
    assert!(all > 300, "{all}");
    for cut in [5, 255, 256, 257, all - 1] {
        cut_short(gpu, cut);
        assert_eq!(sum(), Err(Error::Interrupted), "{cut} of {all}");
    }
}

#[test]
fn each_part_of_a_dispatch_that_is_cut_up_is_proved() {
    let device = callers();
    let gpu = &tuned(&device, &[(knobs::host::SUBMISSION_MS, 0), (knobs::host::LEAST_GROUPS, 1)]);
    let median = Rolling::new(gpu, 3, Statistic::Median);
    let outcomes = with_each_cut(gpu, || median.run(&[7u8; 9000], Shape::flat(9000)));
    assert_eq!(outcomes, vec![Err(Error::Interrupted); outcomes.len().max(4)]);
}

#[test]
fn a_builder_whose_upload_was_cut_short_still_gives_right_results_on_slices() {
    let (gpu, len) = (&callers(), 300_000);
    cut_short(gpu, 0);
    let stack = Stack::<u8>::new(gpu, Statistic::Median).scale(&vec![2.0; len]);
    assert_eq!(stack.run(&vec![3; len], Shape::frames(len, 1)), Ok(vec![6.0]));
    cut_short(gpu, 0);
    let sort = Sort::new(gpu).segments(&Vec::from_iter((0..=len as u32).map(|at| 2 * at)));
    let mut keys = [1u32, 0].repeat(len);
    sort.run(&mut keys).unwrap();
    assert!(keys == [0, 1].repeat(len));
}

#[test]
fn a_walk_without_its_shortcuts_gives_the_same_bits() {
    let sample = |at: usize| [0.0, f32::NAN, f32::INFINITY, at as f32][at / 300 % 4];
    let (samples, device) = (Vec::from_iter((0..2400).map(sample)), callers());
    let [whole, timed] = [u32::MAX, 0].map(|milliseconds| {
        let gpu = tuned(&device, &[(knobs::host::SUBMISSION_MS, milliseconds)]);
        [101, 1].map(|min_count| {
            let rolling = Rolling::new(&gpu, 101, Trim::counts(1, 1)).min_count(min_count);
            rolling.run(&samples, Shape::flat(samples.len())).unwrap()
        })
    });
    assert_same_bits(&timed.concat(), &whole.concat(), "means");
}

#[test]
fn an_interrupted_sort_in_place_loses_no_key() {
    let device = callers();
    let gpu = &steady(&device);
    let falling = Vec::from_iter((0..50_000u32).map(|at| at ^ 15));
    let rising = Vec::from_iter(0..50_000);
    let outcomes = with_each_cut(gpu, || {
        let (mut keys, mut payloads) = (falling.clone(), rising.clone());
        let outcome = SortPairs::new(gpu).rows(16).run(&mut keys, &mut payloads);
        assert!(
            (&keys, &payloads)
                == if outcome.is_ok() { (&rising, &falling) } else { (&falling, &rising) }
        );
        outcome
    });
    // Four chunks of each array go up, and the sort and the first chunk back may fail too.
    assert_eq!(outcomes, [vec![Err(Error::Interrupted); 10], vec![Ok(()); 7]].concat());
}

#[test]
fn the_digest_with_a_few_workgroups_to_each_submission() {
    let gpu = tuned(portable(), &[(knobs::host::SUBMISSION_MS, 0), (knobs::host::LEAST_GROUPS, 3)]);
    assert_eq!(block_on(tour::whole(&gpu, Way::Async)), tour::DIGEST);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn a_new_context_cuts_up_a_large_window_before_it_knows_the_pace() {
    let gpu = open(portable_options());
    let [whole, cut] = [tuned(&gpu, &[(knobs::host::SUBMISSION_MS, u32::MAX)]), gpu].map(|gpu| {
        let (rolling, before) =
            (Rolling::new(&gpu, 4001, Statistic::Median).min_count(1), submissions(&gpu));
        assert_eq!(rolling.run(&[7u8; 120_000], Shape::flat(120_000)).unwrap(), [7.0; 120_000]);
        submissions(&gpu) - before
    });
    assert!(cut > whole, "{cut} against {whole}");
}

/// Only timed submissions do the work that the GPU has declined, so one dispatch may do a part of it.
#[test]
fn declined_work_is_right_however_its_submissions_are_cut() {
    let cuts = [(knobs::host::SUBMISSION_MS, 0), (knobs::host::LEAST_GROUPS, 3)];
    let gpu = tuned(&spreads::distributing(&drive::ranging(native())), &cuts);
    let keys = spreads::drawn(spreads::LEN, |rng| rng.u32(..16) << 28);
    let mut expected = keys.clone();
    expected.sort_unstable();
    for _ in 0..4 {
        let mut sorted = keys.clone();
        Sort::new(&gpu).run(&mut sorted).unwrap();
        assert!(sorted == expected);
        let mut sum = [0.0];
        IndexSum::new(&gpu).run(&mut sum, &[0; 100_000], &[0.5; 100_000]).unwrap();
        assert_eq!(sum, [50_000.0]);
    }
}
