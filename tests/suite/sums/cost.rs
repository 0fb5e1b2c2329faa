//! What recorded work may allocate.

use rankfold::unstable::{knobs, memory_use, submissions, tuned};
use rankfold::{Context, IndexCount, IndexMax, IndexMean, IndexSum, SegmentMean};

use super::drive::{Method, ranging};
use crate::support::{native, open, portable, portable_options, submit};

fn sizes() -> impl Iterator<Item = usize> + Clone {
    [0, 1].into_iter().chain((6..29).flat_map(|bits| [(1 << bits) + 1, 3 << (bits - 1), 1 << bits]))
}

fn check_scratch(gpu: &Context, updates: usize, targets: usize, width: usize) -> usize {
    let rows = (updates + targets) * width;
    let reports = [
        (IndexSum::<f32>::new(gpu).width(width).scratch_bytes(updates, targets), updates + rows),
        (IndexMean::<f32>::new(gpu).width(width).scratch_bytes(updates, targets), updates + rows),
        (IndexMean::<i32>::new(gpu).width(width).scratch_bytes(updates, targets), updates + rows),
        (IndexMax::<f32>::new(gpu).width(width).scratch_bytes(updates, targets), updates + rows),
        (IndexCount::new(gpu).scratch_bytes(updates, targets), updates + targets),
        (SegmentMean::<f32>::new(gpu).width(width).scratch_bytes(updates, targets), targets + rows),
    ];
    let within = |(scratch, words): (rankfold::Result<u64>, usize)| {
        let (scratch, allowed) = (scratch.ok()?, 4 * 4 * words as u64 + (16 << 20));
        assert!(scratch <= allowed, "{scratch} bytes for {updates} x {width} into {targets}");
        Some(())
    };
    reports.into_iter().filter_map(within).count()
}

#[test]
fn scratch_stays_within_four_times_the_arguments_and_16_mib() {
    let mut checked = 0;
    for (updates, targets) in
        sizes().flat_map(|updates| sizes().map(move |targets| (updates, targets)))
    {
        checked += check_scratch(native(), updates, targets, 1);
        checked +=
            check_scratch(native(), updates, targets, [2, 3, 4, 64][(updates + targets) % 7 % 4]);
    }
    assert!(checked > 20_000, "only {checked} sizes fit");
}

#[test]
fn unused_targets_take_no_scratch() {
    let sum = IndexSum::<f32>::new(portable());
    assert!(sum.scratch_bytes(1000, 30_000_000).unwrap() < 1 << 17);
}

#[test]
fn prepared_work_creates_no_buffer_after_its_first_frame() {
    let gpu = open(portable_options());
    let sum = IndexSum::<u32>::new(&gpu);
    let [sums, indices, values] = [0, 1, 2].map(|value| gpu.upload(&[value; 1000]).unwrap());
    let plan = sum.plan(&[1; 1000], 1000).unwrap();
    sum.prepare(1000, 1000).unwrap();
    sum.prepare_planned(&plan).unwrap();
    let scratch = memory_use(&gpu).scratch_bytes;
    let frame = || {
        submit(&gpu, |encoder| {
            sum.record(encoder, &sums, &indices, &values)?;
            sum.record_planned(encoder, &sums, &plan, &values)
        })
        .unwrap();
        (gpu.read(&sums).unwrap()[1], memory_use(&gpu).buffers_created)
    };
    let (_, created) = frame();
    assert_eq!(memory_use(&gpu).scratch_bytes, scratch);
    assert_eq!(frame(), (8000, created));
}

#[test]
fn a_sum_makes_do_with_digits_once_memory_has_run_out() {
    let gpu = ranging(&open(Default::default()));
    let indices = Vec::from_iter((0..200_000).map(|at| at % 100));
    // Room for the indices, but not for them and the values together.
    rankfold::unstable::refuse_allocations_over(&gpu, 6 * indices.len() as u64);
    let mut sums = [0.0; 100];
    IndexSum::new(&gpu).run(&mut sums, &indices, &vec![0.5; indices.len()]).unwrap();
    assert_eq!(sums, [1000.0; 100]);
}

#[test]
fn the_scratch_of_ranges_sends_no_sum_into_streaming() {
    let gpu = tuned(&open(Default::default()), &[(knobs::host::SUBMISSION_MS, 1 << 30)]);
    // Room for the indices and values, but not twice.
    gpu.set_memory_budget(16 << 20).unwrap();
    let indices = Vec::from_iter((0..1_000_000).map(|at| at % 100));
    let [in_digits, in_ranges] = [Method::Digits.force(&gpu), ranging(&gpu)].map(|gpu| {
        let (mut sums, before) = ([0.0; 100], submissions(&gpu));
        IndexSum::new(&gpu).run(&mut sums, &indices, &vec![0.5; indices.len()]).unwrap();
        assert_eq!(sums, [5000.0; 100]);
        submissions(&gpu) - before
    });
    assert_eq!(in_ranges, in_digits);
}
