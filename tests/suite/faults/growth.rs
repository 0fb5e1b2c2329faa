//! Cost and memory at ten times a usual size, by counts and not by a clock.

use fastrand::Rng;
use rankfold::unstable::{knobs, memory_use, submissions, tuned};
use rankfold::{Context, Error, IndexCount, IndexSum, Rolling, Shape, Sort, Stack, Statistic};

use crate::support::{open, portable, portable_options, submit};

const BUDGET: u64 = 4 << 20;

fn frugal() -> Context {
    let gpu = open(portable_options());
    gpu.set_memory_budget(BUDGET).unwrap();
    tuned(&gpu, &[(knobs::host::SUBMISSION_MS, u32::MAX)])
}

/// A few of them are bad.
fn scattered(updates: usize, targets: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(1);
    (0..updates).map(|_| rng.u32(..=targets as u32)).collect()
}

/// The submissions of a sum of ones, with and without a plan, whose results are checked.
fn cost(gpu: &Context, indices: Vec<u32>, targets: usize, width: usize) -> [u64; 2] {
    let (values, mut expected) = (vec![1.0f32; indices.len() * width], vec![0.0; targets * width]);
    for &index in &indices {
        expected.iter_mut().skip(index as usize * width).take(width).for_each(|sum| *sum += 1.0);
    }
    let sum = IndexSum::new(gpu).width(width).skip_bad();
    let plan = sum.plan(&indices, targets).unwrap();
    [false, true].map(|planned| {
        gpu.release_memory();
        gpu.set_memory_budget(BUDGET).unwrap();
        let (mut sums, before) = (vec![0.0; expected.len()], submissions(gpu));
        match planned {
            true => sum.run_planned(&mut sums, &plan, &values).unwrap(),
            false => {
                assert_eq!(Some(sum.run(&mut sums, &indices, &values).unwrap()), plan.skipped())
            }
        }
        assert!(
            sums == expected && memory_use(gpu).peak_pooled_bytes <= BUDGET,
            "{:?}",
            memory_use(gpu)
        );
        submissions(gpu) - before
    })
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn streamed_sums_cost_in_proportion_to_their_size() {
    let gpu = &frugal();
    // As many targets as updates, and then rows that are wider than a band.
    for [small, large] in
        [[(300_000, 300_000, 1), (3_000_000, 3_000_000, 1)], [(4, 2, 100_000), (4, 2, 1_000_000)]]
    {
        let [small, large] = [small, large].map(|(updates, targets, width)| {
            cost(gpu, scattered(updates, targets), targets, width)
        });
        // At the small size, a plan need not stream at all.
        assert!(large[0].max(large[1]) <= 12 * small[0], "{small:?} {large:?}");
    }
}

#[test]
fn a_plan_streams_long_narrow_values_within_the_budget_and_with_less_traffic() {
    let [unplanned, planned] = cost(&frugal(), scattered(1_000_000, 1000), 1000, 3);
    assert!(planned <= unplanned, "{planned} against {unplanned}");
}

#[test]
fn over_several_bands_a_plan_costs_only_the_reading_of_its_indices() {
    for indices in [Vec::from_iter(0..400_000), scattered(100, 400_000)] {
        // The staging buffers of this budget hold 128 KiB.
        let reading = (4 * indices.len() as u64).div_ceil(128 << 10);
        let [unplanned, planned] = cost(&frugal(), indices, 400_000, 1);
        assert!(planned <= unplanned + reading, "{planned} against {unplanned}");
    }
}

#[test]
fn a_bad_index_among_updates_that_are_sorted_by_band_changes_nothing() {
    let mut indices = Vec::from_iter((0..1_000_000u32).map(|at| at.wrapping_mul(7919) % 1_000_000));
    indices[999_998] = 1_000_000;
    let mut sums = vec![1.0f32; 1_000_000];
    let refused = IndexSum::new(&frugal()).run(&mut sums, &indices, &vec![1.0; 1_000_000]);
    assert_eq!(
        refused,
        Err(Error::IndexPastEnd { position: 999_998, index: 1_000_000, targets: 1_000_000 })
    );
    assert!(sums.iter().all(|&sum| sum == 1.0));
}

#[test]
fn a_sort_that_passes_the_budget_keeps_its_memory_for_the_next() {
    let gpu = &frugal();
    let allocates_nothing = |_| {
        let before = memory_use(gpu).buffers_created;
        Sort::<u32>::new(gpu).key_bits(16).run(&mut vec![0; 1 << 20]).unwrap();
        memory_use(gpu).buffers_created == before
    };
    // The two rings of staging buffers may grow in any of the first calls, by eight in all.
    assert!((0..20).any(allocates_nothing));
}

#[test]
fn a_recorded_sum_may_fill_its_bindings() {
    assert!(IndexSum::<f32>::new(portable()).scratch_bytes(1 << 25, 1 << 25).is_ok());
    let mut options = portable_options();
    options.limits.as_mut().unwrap().max_storage_buffer_binding_size = 1 << 18;
    let (gpu, len) = (&open(options), 1 << 16);
    let indices = gpu.upload(&Vec::from_iter((0..len as u32).rev())).unwrap();
    let (sums, counts, values) =
        (gpu.zeros(len).unwrap(), gpu.zeros(len).unwrap(), gpu.upload(&vec![0.5; len]).unwrap());
    let record = |encoder: &mut _| {
        IndexSum::<f32>::new(gpu).record(encoder, &sums, &indices, &values)?;
        let plan = IndexCount::new(gpu).record_plan(encoder, &indices, len)?;
        IndexCount::new(gpu).record_planned(encoder, &counts, &plan)
    };
    submit(gpu, record).unwrap();
    assert!(
        gpu.read(&sums).unwrap() == vec![0.5; len] && gpu.read(&counts).unwrap() == vec![1; len]
    );
}

#[test]
fn thousands_of_calls_in_one_encoder_keep_their_parameters_and_then_give_them_up() {
    let gpu = &open(portable_options());
    let keys = gpu.upload(&[1, 0].repeat(4000)).unwrap();
    let held = [0, 1].map(|round| {
        let sort_pair = |encoder: &mut _, at: usize| {
            Sort::<u32>::new(gpu).rows(2).record(encoder, &keys.slice(..2 * at)?)
        };
        submit(gpu, |encoder| {
            (2000 * round + 1..=2000 * (round + 1)).try_for_each(|at| sort_pair(encoder, at))
        })
        .unwrap();
        assert_eq!(
            gpu.read(&keys).unwrap()[..4000 * (round + 1)],
            [0, 1].repeat(2000 * (round + 1))
        );
        memory_use(gpu).parameter_bytes
    });
    assert_eq!(held[1], held[0]);
}

#[test]
fn a_long_series_of_two_columns_is_read_in_a_few_runs_and_real_frames_one_by_one() {
    let rolling = Rolling::<u8>::new(portable(), 3, Statistic::Median);
    let reads = |frames, pixels| {
        let mut reads = 0;
        let read = |_, _: &mut [u8]| {
            reads += 1;
            Ok::<_, Error>(())
        };
        rolling
            .run_banded(Shape::frames(frames, pixels), read, |_, _, _| Ok(()))
            .map(|()| reads)
            .unwrap()
    };
    assert_eq!(
        [reads(100_000, 2), reads(4097, 2), reads(4096, 2), reads(4097, 1024)],
        [1, 1, 4096, 4097]
    );
}

#[test]
fn the_scale_of_a_deep_stack_stays_out_of_the_parameters() {
    let (gpu, frames) = (&open(portable_options()), 300_000);
    let stack = Stack::<u8>::new(gpu, Statistic::Median)
        .scale(&vec![2.0; frames])
        .offset(&vec![1.0; frames]);
    assert_eq!(stack.run(&[3, 4].repeat(frames), Shape::frames(frames, 2)).unwrap(), [7.0, 9.0]);
    assert!(memory_use(gpu).parameter_bytes < 1 << 18, "{:?}", memory_use(gpu));
}
