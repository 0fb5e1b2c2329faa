//! Known answers, most of which other libraries got wrong.

use rankfold::sum::{Max, Mean, Min, Sum};
use rankfold::{IndexSum, SegmentCount, SegmentSum};

use super::drive::{self, Method, Updates, expect_by_index, expect_by_segment};
use crate::support::{Guarded, ROUTES, Route, assert_same_bits, portable, submit, wait};

const NAN: f32 = f32::from_bits(0x7fc0_0000);

const INFINITY: f32 = f32::INFINITY;

/// One target takes every term.
#[track_caller]
fn expect_sum(old: f32, terms: &[f32], expected: f32) {
    expect_by_index::<f32, Sum>(&[old], Updates::single(&vec![0; terms.len()], terms), &[expected]);
}

#[test]
fn runs_of_equal_indices_add_onto_the_old_values_and_spare_unused_targets() {
    let runs = [1, 1000, 2, 255, 256, 257, 0, 63, 64, 65, 3, 999];
    let old: Vec<f32> = (0..2 * runs.len()).map(|target| target as f32 + 0.5).collect();
    let (mut indices, mut values, mut expected) = (Vec::new(), Vec::new(), old.clone());
    for (target, len) in (0..).step_by(2).zip(runs) {
        indices.extend(std::iter::repeat_n(target as u32, len));
        values.extend((1..=len).map(|term| term as f32));
        expected[target] += (len * (len + 1) / 2) as f32;
    }
    expect_by_index::<f32, Sum>(&old, Updates::single(&indices, &values), &expected);
}

#[test]
fn small_terms_move_a_large_total() {
    expect_sum(16_777_216.0, &[1.0; 1000], 16_778_216.0);
}

#[test]
fn the_order_of_a_million_terms_does_not_matter() {
    let mut terms = [1e8, 1.0, -1e8, 1.0].repeat(250_000);
    expect_by_segment::<f32, Sum>(&[0, 1_000_000], &terms, 1, &[500_000.0]);
    let indices = vec![0; terms.len()];
    for (route, method) in ROUTES.into_iter().zip([Method::Chosen, Method::Sorted, Method::Digits])
    {
        let sums = drive::by_index::<f32, Sum>(
            portable(),
            method,
            route,
            &[0.0],
            Updates::single(&indices, &terms),
        );
        assert_eq!(sums, [500_000.0]);
        fastrand::Rng::with_seed(1).shuffle(&mut terms);
    }
}

#[test]
fn a_maximum_does_not_begin_at_zero() {
    let updates = Updates::single(&[0, 1, 0], &[-1.0, -2.0, -3.0]);
    expect_by_index::<f32, Max>(&[-INFINITY; 2], updates, &[-1.0, -2.0]);
    expect_by_segment::<i32, Max>(&[0, 2, 3], &[-1, -3, -2], 1, &[-1, -2]);
}

#[test]
fn an_empty_segment_gives_the_identity() {
    let (offsets, values) = ([0, 2, 2, 4, 4], [1.0, 2.0, 3.0, 4.0]);
    expect_by_segment::<f32, Sum>(&offsets, &values, 1, &[3.0, 0.0, 7.0, 0.0]);
    expect_by_segment::<f32, Mean>(&offsets, &values, 1, &[1.5, NAN, 3.5, NAN]);
    expect_by_segment::<f32, Min>(&offsets, &values, 1, &[1.0, INFINITY, 3.0, INFINITY]);
    expect_by_segment::<f32, Max>(&offsets, &values, 1, &[2.0, -INFINITY, 4.0, -INFINITY]);

    let count = SegmentCount::new(portable());
    let (resident, counts) = (Guarded::new(portable(), &offsets), Guarded::output(portable(), 4));
    submit(portable(), |encoder| count.record(encoder, &resident.array, &counts.array)).unwrap();
    for counts in
        [count.run(&offsets).unwrap(), wait(count.run_async(&offsets)).unwrap(), counts.read()]
    {
        assert_eq!(counts, [2, 0, 2, 0]);
    }
}

#[test]
fn no_updates_targets_or_segments_are_valid() {
    expect_by_index::<f32, Sum>(&[1.0, 2.0], Updates::single(&[], &[]), &[1.0, 2.0]);
    expect_by_index::<f32, Mean>(&[1.0, 2.0], Updates::single(&[], &[]), &[NAN, NAN]);
    expect_by_index::<f32, Sum>(&[], Updates::single(&[], &[]), &[]);
    expect_by_index::<f32, Mean>(&[], Updates::single(&[0, 7], &[1.0, 2.0]), &[]);
    expect_by_segment::<f32, Sum>(&[0], &[], 1, &[]);
    expect_by_segment::<f32, Sum>(&[70], &[1.0; 100], 1, &[]);
    expect_by_segment::<u32, Min>(&[0, 0], &[], 2, &[u32::MAX; 2]);
}

#[test]
fn a_skipped_index_writes_nothing() {
    let updates = Updates::single(&[0, 3, u32::MAX], &[1.0, 2.0, 4.0]);
    assert_eq!(drive::expected_skips(updates.indices, 3), (2, Some(1)));
    expect_by_index::<f32, Sum>(&[0.0; 3], updates, &[1.0, 0.0, 0.0]);
    // Times the width, this index wraps round to row 0.
    let wrapping = Updates { indices: &[1 << 31, 0], values: &[1, 2, 3, 4], width: 2 };
    expect_by_index::<i32, Sum>(&[0; 2], wrapping, &[3, 4]);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_last_of_more_elements_than_one_row_of_workgroups_holds_is_handled() {
    let len = 65_535 * 256 + 1;
    let mut values = vec![0u32; len];
    (values[0], values[len - 1]) = (3, 4);
    let mut indices = vec![0; len];
    indices[len - 1] = len as u32 - 1;
    let mut sums = vec![0; len];
    let gpu = portable();
    let arrays = [&sums, &indices, &values].map(|data| gpu.upload(data).unwrap());
    submit(gpu, |encoder| {
        IndexSum::<u32>::new(gpu).record(encoder, &arrays[0], &arrays[1], &arrays[2])
    })
    .unwrap();
    assert_same_bits(&gpu.read(&arrays[0]).unwrap(), &values, "by index");

    // One row that long is a thread for each column.
    let (offsets, by_segment) = (gpu.upload(&[0, 1]).unwrap(), gpu.zeros(len).unwrap());
    submit(gpu, |encoder| {
        SegmentSum::<u32>::new(gpu).width(len).record(encoder, &offsets, &arrays[2], &by_segment)
    })
    .unwrap();
    assert_same_bits(&gpu.read(&by_segment).unwrap(), &values, "by segment");

    IndexSum::<u32>::new(gpu).run(&mut sums, &indices, &values).unwrap();
    assert_same_bits(&sums, &values, Route::Blocking);
}

#[test]
fn a_target_keeps_its_bits_if_its_terms_cancel_and_any_other_zero_is_positive() {
    let odd_nan = f32::from_bits(0xffc1_2345);
    expect_sum(-0.0, &[3.5, -3.5, -0.0], -0.0);
    expect_sum(odd_nan, &[1e30, 1e-30, -1e30, -1e-30], odd_nan);
    expect_sum(odd_nan, &[1.0], NAN);
    expect_sum(-2.0, &[2.0], 0.0);
    expect_by_segment::<f32, Sum>(&[0, 1], &[-0.0], 1, &[0.0]);
}

#[test]
fn only_a_total_that_is_too_large_gives_infinity() {
    let half_step = 2f32.powi(103);
    expect_sum(f32::MAX, &[f32::MAX, f32::MAX, -f32::MAX, -f32::MAX, 1.0], f32::MAX);
    expect_sum(f32::MAX, &[half_step], INFINITY);
    expect_sum(f32::MAX, &[half_step, -1e-45], f32::MAX);
    expect_sum(-INFINITY, &[INFINITY], NAN);
    expect_by_segment::<f32, Mean>(&[0, 5], &[3e38; 5], 1, &[3e38]);
}

#[test]
fn zeros_are_ordered_by_sign_and_any_nan_wins() {
    let updates = Updates::single(&[0, 0, 1, 2], &[0.0, -0.0, -f32::NAN, 1.0]);
    let old = [0.0, 1.0, f32::from_bits(0x7f80_0001)];
    expect_by_index::<f32, Min>(&old, updates, &[-0.0, NAN, NAN]);
    expect_by_index::<f32, Max>(&old, updates, &[0.0, NAN, NAN]);
}

#[test]
fn integer_sums_wrap_and_their_means_do_not() {
    expect_by_segment::<i32, Sum>(&[0, 2], &[i32::MAX, 1], 1, &[i32::MIN]);
    expect_by_segment::<i32, Mean>(&[0, 300], &[i32::MIN; 300], 1, &[-2_147_483_648.0]);
    expect_by_index::<u32, Mean>(
        &[0.0],
        Updates::single(&[0; 3], &[u32::MAX; 3]),
        &[4_294_967_296.0],
    );
}
