//! Work in bands: the same results as in one piece, within the memory budget.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use rankfold::unstable::{self, knobs::trim as knobs, tuned};
use rankfold::{Edge, Error, Rolling, SegmentStatistic, Shape, Stack, Statistic};

use super::calls::{Call, Long, Sets};
use super::oracle::{Average, Cut, Neighbourhood, Window};
use super::samples::{EDGES, TestSample};
use crate::support::{Route, assert_same_bits, open, portable, portable_options, submit};

const AVERAGE: Average = Average::Trimmed(Cut::Fractions(0.1, 0.2));

fn bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Rng::with_seed(len as u64).fill(&mut bytes);
    bytes
}

#[test]
fn bands_on_every_axis_give_what_one_piece_gives() {
    let banded = tuned(portable(), &[(knobs::BAND_KIB, 8)]);
    let mut all_sets =
        vec![Sets::Stacks([1, 5, 9001]), Sets::Stacks([999, 7, 1]), Sets::Stacks([3, 3, 4099])];
    for edge in EDGES {
        all_sets.extend([
            Sets::Rolling([1, 9001, 1], Window::trailing(8, edge)),
            Sets::Rolling([2, 5003, 1], Window::centered([1, 70], edge)),
            Sets::Rolling([2, 70, 2051], Window::centered([1, 3], edge)),
            Sets::Image([201, 203, 3], Window::centered([3, 2], edge)),
        ]);
    }
    for sets in all_sets {
        let (Sets::Stacks(dimensions) | Sets::Rolling(dimensions, _) | Sets::Image(dimensions, _)) =
            sets
        else {
            unreachable!()
        };
        let samples = bytes(dimensions.iter().product());
        let call = Call::new(sets, AVERAGE).min_count(1);
        let whole = call.run(portable(), Route::Recorded, &samples).unwrap();
        call.verify(&samples, &whole, 997);
        let (supplied, reads) = call.run_banded(&banded, &samples).unwrap();
        assert!(reads > 1, "{call:?}");
        for outputs in [call.run(&banded, Route::Async, &samples).unwrap(), supplied] {
            assert_same_bits(&outputs.0, &whole.0, &call);
            assert_same_bits(&outputs.1, &whole.1, &call);
        }
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn memory_stays_under_the_budget() {
    let (gpu, budget) = (open(portable_options()), 4 << 20);
    gpu.set_memory_budget(budget).unwrap();
    let samples = u16::draw(&mut Rng::with_seed(1), 2_400_000);
    let calls = [
        (Sets::Stacks([1, 8, 300_000]), AVERAGE, 2_400_000),
        (Sets::Stacks([1, 12_000, 200]), AVERAGE, 2_400_000),
        (Sets::Stacks([1, 20, 30_000]), Average::clipped(2.9, 2.9), 600_000),
        (Sets::Image([900, 900, 1], Window::centered([2, 2], Edge::Wrap)), AVERAGE, 810_000),
        (Sets::Rolling([1, 300_000, 1], Window::trailing(70, Edge::Wrap)), AVERAGE, 300_000),
        (Sets::Segments((0..=600).map(|at| at * 1000).collect()), AVERAGE, 600_000),
        (Sets::Segments(vec![0, 40_000, 40_001, 800_000]), AVERAGE, 800_000),
        (Sets::Stacks([1, 1_000_000, 1]), AVERAGE, 1_000_000),
        (Sets::Stacks([1, 200_000, 1]), Average::Mad, 200_000),
        (
            Sets::Groups(9000, Long((0..300_000).map(|at| at % 9000).collect())),
            Average::Mad,
            300_000,
        ),
        (
            Sets::Filter(vec![60, 70, 80], Neighbourhood::centered(&[3, 3, 3], Edge::Wrap)),
            Average::Median,
            336_000,
        ),
    ];
    for (sets, average, len) in calls {
        let call = Call::new(sets, average);
        let outputs = call.run(&gpu, Route::Blocking, &samples[..len]).unwrap();
        call.verify(&samples[..len], &outputs, (outputs.0.len() / 20) | 1);
        let peak = unstable::memory_use(&gpu).peak_pooled_bytes;
        assert!((1..=budget).contains(&peak), "{peak} bytes for {call:?}");
    }

    let weights = Some(Long(vec![1.0; 2_400_000]));
    let one_stack = Call { weights, ..Call::new(Sets::Stacks([1, 2_400_000, 1]), AVERAGE) };
    let error = one_stack.run(&gpu, Route::Blocking, &samples).unwrap_err();
    assert!(error.to_string().contains("memory budget"), "{error}");
}

#[test]
fn a_stack_larger_than_a_binding_is_read_a_band_of_a_frame_at_a_time() {
    let (frames, pixels) = (8, 4_200_000);
    assert!(frames * pixels * 4 > 128 << 20);
    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let stack = Stack::<f32>::new(portable(), Statistic::Median)
        .on_progress(move |done, total| heard.lock().unwrap().push((done, total)));
    let read = |start: usize, band: &mut [f32]| {
        assert_eq!(start / pixels, (start + band.len() - 1) / pixels);
        band.fill((start / pixels) as f32);
        band[0] += (start % pixels) as f32;
        Ok::<_, Error>(())
    };
    let mut written = 0;
    let write = |start: usize, medians: &[f32], counts: &[u32]| {
        assert_eq!((start, medians[0]), (written, start as f32 + 3.5));
        assert!(medians[1..].iter().all(|&median| median == 3.5) && counts[0] == 8);
        written += medians.len();
        Ok(())
    };
    stack.run_banded(Shape::frames(frames, pixels), read, write).unwrap();
    assert_eq!(written, pixels);
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 2 && reports.is_sorted(), "{reports:?}");
    assert_eq!((reports[0], reports[reports.len() - 1]), ((0, pixels), (pixels, pixels)));
}

#[test]
fn the_callers_error_ends_the_call_and_leaves_the_context_usable() {
    let stack = Stack::<u8>::new(&tuned(portable(), &[(knobs::BAND_KIB, 8)]), Statistic::Median);
    let read = |start: usize, _: &mut [u8]| -> Result<(), Box<dyn std::error::Error>> {
        if start % 9000 > 4000 { Err("the disk is gone".into()) } else { Ok(()) }
    };
    let error = stack.run_banded(Shape::frames(3, 9000), read, |_, _, _| Ok(())).unwrap_err();
    assert_eq!(error.to_string(), "the disk is gone");
    assert_eq!(stack.run(&[3, 1, 2], Shape::flat(3)).unwrap(), [2.0]);
}

#[test]
fn recording_after_prepare_stays_in_the_scratch_that_was_announced() {
    let gpu = &open(portable_options());
    let (shape, samples) = (Shape::flat(5000), gpu.upload(&bytes(5000)).unwrap());
    let (results, rolling) = (gpu.zeros(5000).unwrap(), Rolling::new(gpu, 70, Statistic::Median));
    rolling.prepare(shape).unwrap();
    let announced = rolling.scratch_bytes(shape).unwrap();
    assert!(announced > 0);
    assert_eq!(unstable::memory_use(gpu).scratch_bytes, announced);
    submit(gpu, |encoder| rolling.record(encoder, &samples, shape, &results, None)).unwrap();
    assert_eq!(unstable::memory_use(gpu).scratch_bytes, announced);
}

#[test]
fn segments_too_stay_in_the_scratch_that_was_announced() {
    let gpu = &open(portable_options());
    let (offsets, samples) =
        (gpu.upload(&[0, 10, 2000]).unwrap(), gpu.upload(&bytes(2000)).unwrap());
    let (results, medians) = (gpu.zeros(2).unwrap(), SegmentStatistic::new(gpu, Statistic::Median));
    medians.prepare(2000, 2).unwrap();
    let announced = medians.scratch_bytes(2000, 2).unwrap();
    assert_eq!(unstable::memory_use(gpu).scratch_bytes, announced);
    submit(gpu, |encoder| medians.record(encoder, &offsets, &samples, &results, None)).unwrap();
    assert_eq!(unstable::memory_use(gpu).scratch_bytes, announced);
    assert!(rankfold::SegmentCount::new(gpu).scratch_bytes(1 << 20).unwrap() < 4096);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_least_budget_holds_the_longest_window_and_refuses_what_would_be_all_halo() {
    let gpu = open(portable_options());
    gpu.set_memory_budget(4 << 20).unwrap();
    let (rising, longest) = (Vec::from_iter((0..200_000).map(|at| at as f32)), 65_535);
    let means = Rolling::new(&gpu, longest, rankfold::Trim::fraction(0.1));
    let means = means.run(&rising, Shape::flat(rising.len())).unwrap();
    assert!(means[longest - 1..] == rising[longest / 2..rising.len() - longest / 2]);

    let filter = rankfold::FilterOf::<f64>::new(&gpu, &[40; 3], rankfold::Trim::fraction(0.1));
    let refusal = filter.run(&vec![0.0; 60 * 60 * 60], &[60; 3]).unwrap_err().to_string();
    assert!(refusal.starts_with("under this memory budget"), "{refusal}");
}
