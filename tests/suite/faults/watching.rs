//! Progress and cancelling, in every family.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use rankfold::unstable::{Knob, knobs, tuned};
use rankfold::{
    Argsort, Context, Error, ImageFilter, IndexCount, IndexSum, Rank, RankSort, Result, Rolling,
};
use rankfold::{SegmentStatistic, SegmentSum, Shape, Sort, SortPairs, Stack, Statistic, TopK};

use crate::support::{open, portable, portable_options, submit};

const LEN: usize = 12_000;

/// One call's reports, and how often it may ask before it is told that it is cancelled.
#[derive(Clone, Default)]
struct Watch {
    reports: Arc<Mutex<Vec<(usize, usize)>>>,
    asked: Arc<AtomicUsize>,
    patience: usize,
}

macro_rules! watched {
    ($operation:expr, $watch:expr) => {{
        let Watch { reports, asked, patience } = $watch.clone();
        $operation
            .on_progress(move |done, total| reports.lock().unwrap().push((done, total)))
            .cancel_when(move || asked.fetch_add(1, Relaxed) >= patience)
    }};
}

const STEPS: [(Knob, u32); 3] = [
    (knobs::host::SUBMISSION_MS, 0),
    (knobs::trim::BAND_KIB, 16),
    (knobs::trim::SORTED_SEGMENT, 4000),
];

/// Small bindings make the sums stream, and the knobs make everything take many steps.
fn gpu() -> &'static Context {
    static GPU: LazyLock<Context> = LazyLock::new(|| {
        let mut options = portable_options();
        options.limits.as_mut().unwrap().max_storage_buffer_binding_size = 1 << 16;
        tuned(&open(options), &STEPS)
    });
    &GPU
}

/// `call` checks its own result.
#[track_caller]
fn check(total: usize, call: impl Fn(&Watch) -> Result<bool>) {
    let whole = Watch { patience: usize::MAX, ..Watch::default() };
    assert_eq!(call(&whole), Ok(true));
    let reports = whole.reports.lock().unwrap();
    assert!(reports.is_sorted() && reports.iter().all(|report| report.1 == total), "{reports:?}");
    assert_eq!((reports[0].0, reports[reports.len() - 1].0), (0, total));
    assert!(reports.iter().any(|report| (1..total).contains(&report.0)), "{reports:?}");

    let chances = whole.asked.load(Relaxed);
    for patience in [0, chances / 2, chances - 1] {
        let watch = Watch { patience, ..Watch::default() };
        assert_eq!(
            (call(&watch), watch.asked.load(Relaxed)),
            (Err(Error::Cancelled), patience + 1)
        );
    }
    assert_eq!(call(&Watch { patience: usize::MAX, ..Watch::default() }), Ok(true));
}

fn falling() -> Vec<u32> {
    (0..LEN as u32).rev().collect()
}

#[test]
fn sorts_report_and_can_be_cancelled_with_their_keys_untouched() {
    let in_place = |sort: &dyn Fn(&mut [u32]) -> Result<()>| {
        let mut keys = falling();
        sort(&mut keys).inspect_err(|_| assert!(keys == falling())).map(|()| keys.is_sorted())
    };
    check(LEN, |watch| in_place(&|keys| watched!(Sort::new(gpu()), watch).run(keys)));
    check(LEN, |watch| {
        in_place(&|keys| watched!(SortPairs::new(gpu()), watch).run(keys, &mut falling()))
    });
    check(LEN, |watch| {
        let mut keys = falling();
        watched!(RankSort::new(gpu()).rows(2), watch).run(&mut keys).map(|()| keys[0] < keys[1])
    });
    check(LEN, |watch| Ok(watched!(Argsort::new(gpu()), watch).run(&falling())? == falling()));
    check(LEN, |watch| Ok(watched!(Rank::new(gpu()), watch).run(&falling())?[0] == LEN as f64));
    check(LEN, |watch| Ok(watched!(TopK::new(gpu(), 2), watch).run(&falling())?.1 == [0, 1]));
}

#[test]
fn reductions_report_and_can_be_cancelled() {
    let (indices, ones) = (falling(), vec![1.0f32; 4 * LEN]);
    let plan = IndexCount::new(gpu()).plan(&indices, LEN).unwrap();
    check(LEN, |watch| {
        let mut counts = vec![0; LEN];
        watched!(IndexCount::new(gpu()), watch)
            .run(&mut counts, &indices)
            .map(|_| counts == [1; LEN])
    });
    check(LEN, |watch| {
        Ok(watched!(IndexCount::new(gpu()), watch).plan(&indices, LEN)?.updates() == LEN)
    });
    check(LEN, |watch| {
        let mut sums = vec![0.0; 2 * LEN];
        watched!(IndexSum::new(gpu()).width(2), watch).run(
            &mut sums,
            &indices,
            &ones[..2 * LEN],
        )?;
        Ok(sums == ones[..2 * LEN])
    });
    check(LEN, |watch| {
        let mut sums = vec![0.0; 2 * LEN];
        watched!(IndexSum::new(gpu()).width(2), watch).run_planned(
            &mut sums,
            &plan,
            &ones[..2 * LEN],
        )?;
        Ok(sums == ones[..2 * LEN])
    });
    let offsets = [0, 10_000, 30_000, 40_000, 48_000];
    check(4 * LEN, |watch| {
        Ok(watched!(SegmentSum::new(gpu()), watch).run(&offsets, &ones)? == [1e4, 2e4, 1e4, 8e3])
    });
}

#[test]
fn statistics_report_and_can_be_cancelled() {
    let (median, samples) = (Statistic::Median, vec![7u8; LEN]);
    let is_right = |medians: Vec<f32>| medians.iter().all(|&median| median == 7.0);
    check(LEN / 3, |watch| {
        watched!(Stack::new(gpu(), median), watch)
            .run(&samples, Shape::frames(3, LEN / 3))
            .map(is_right)
    });
    check(LEN, |watch| {
        watched!(ImageFilter::new(gpu(), [3, 3], median), watch)
            .run(&samples, Shape::rows(100, 120))
            .map(is_right)
    });
    check(LEN, |watch| {
        watched!(SegmentStatistic::new(&tuned(portable(), &STEPS), median), watch)
            .run(&[0, 1000, 9000, 12_000], &samples)
            .map(is_right)
    });
    check(LEN, |watch| {
        let (rolling, mut medians) =
            (watched!(Rolling::new(gpu(), 99, median).min_count(1), watch), Vec::new());
        let read = |_, band: &mut [u8]| {
            band.fill(7);
            Ok(())
        };
        let write = |_, band: &[f32], _: &[u32]| {
            medians.extend(band);
            Result::<()>::Ok(())
        };
        rolling
            .run_banded(Shape::flat(LEN), read, write)
            .map(|()| medians.len() == LEN && is_right(medians))
    });
}

#[test]
fn a_call_on_no_segments_reports_that_it_is_done() {
    let watch = Watch { patience: usize::MAX, ..Watch::default() };
    assert_eq!(watched!(SegmentSum::<f32>::new(gpu()), watch).run(&[0], &[]), Ok(vec![]));
    assert_eq!(*watch.reports.lock().unwrap(), [(0, 0)]);
}

#[test]
fn a_callback_of_wgpu_may_write_to_an_array() {
    let gpu = open(portable_options());
    let array = gpu.zeros::<u32>(1 << 19).unwrap();
    let (own, written) = (gpu.clone(), array.clone());
    submit(&gpu, |encoder| {
        encoder.on_submitted_work_done(move || own.write(&written, &vec![7; 1 << 19]).unwrap());
        Sort::<u32>::new(&gpu).record(encoder, &gpu.zeros(100_000)?)
    })
    .unwrap();
    gpu.read(&array).unwrap();
    assert!(gpu.read(&array).unwrap() == vec![7; 1 << 19]);
}
