//! Every method against the oracle, bit for bit.

use fastrand::Rng;
use rankfold::sum::{Max, Mean, Min, Number, Reduction, Sum};
use rankfold::unstable::{knobs, tuned};

use super::drive::{self, Method, Updates, check_by_index, check_by_segment};
use super::generate;
use super::oracle;
use crate::hard::{TERMS, Terms};
use crate::support::{ROUTES, Route, assert_same_bits, native, portable};

const PIECE: u32 = 1 << knobs::sum::PIECE_BITS.default;

fn mixed_lengths(rng: &mut Rng) -> Vec<usize> {
    let mut lengths: Vec<usize> = (0..300).map(|_| rng.usize(..8)).collect();
    lengths.extend((0..14).map(|_| rng.usize(..3 * PIECE as usize)));
    rng.shuffle(&mut lengths);
    lengths
}

#[test]
fn hard_sums_and_means_are_exact_and_rounded_once() {
    let mut rng = Rng::with_seed(1);
    for terms in TERMS {
        let lengths = mixed_lengths(&mut rng);
        let (offsets, values) = terms.segments(&mut rng, &lengths);
        check_by_segment::<f32, Sum>(&offsets, &values, 1);
        check_by_segment::<f32, Mean>(&offsets, &values, 1);

        let (indices, values) = generate::scattered(&mut rng, &offsets, &values);
        assert!(drive::methods(indices.len()).any(|method| method == Method::Direct));
        let mut old = |_| match rng.u8(..8) {
            0 => generate::special(&mut rng),
            1..4 => terms.draw(&mut rng, 2)[0],
            _ => 0.0,
        };
        let old: Vec<f32> = (0..lengths.len()).map(&mut old).collect();
        check_by_index::<f32, Sum>(&old, Updates::single(&indices, &values));
        check_by_index::<f32, Mean>(&old, Updates::single(&indices, &values));
    }
}

#[test]
fn hard_sums_that_span_many_workgroups_are_exact() {
    let mut rng = Rng::with_seed(2);
    for terms in TERMS {
        let (offsets, values) = terms.segments(&mut rng, &[3, 20_000, 0, 1500, 40]);
        let expected = oracle::by_segment::<f32, Sum>(&offsets, &values, 1);
        drive::expect_by_segment::<f32, Sum>(&offsets, &values, 1, &expected);
        let (indices, values) = generate::scattered(&mut rng, &offsets, &values);
        for method in [Method::Digits, Method::Sorted] {
            let updates = Updates::single(&indices, &values);
            let sums = drive::by_index::<f32, Sum>(
                portable(),
                method,
                Route::Recorded,
                &[0.0; 5],
                updates,
            );
            assert_same_bits(&sums, &expected, (terms, method));
        }
    }
}

#[test]
fn large_workgroups_scatter_alike_where_the_device_has_them() {
    let gpu = tuned(native(), &[(knobs::sum::LARGE_TABLE_KIB, 32)]);
    let mut rng = Rng::with_seed(11);
    let indices = generate::indices(&mut rng, 30_000, 5000);
    let values = Terms::Banded.draw(&mut rng, indices.len());
    let old = vec![1.0; 4999];
    let sums = drive::by_index::<f32, Sum>(
        &gpu,
        Method::Digits,
        Route::Recorded,
        &old,
        Updates::single(&indices, &values),
    );
    assert_same_bits(&sums, &oracle::by_index::<f32, Sum>(&old, &indices, &values, 1), "sums");
    let values: &[i32] = bytemuck::cast_slice(&values);
    let means = drive::by_index::<i32, Mean>(
        &gpu,
        Method::Digits,
        Route::Recorded,
        &old,
        Updates::single(&indices, values),
    );
    assert_same_bits(&means, &oracle::by_index::<i32, Mean>(&old, &indices, values, 1), "means");
}

#[test]
fn a_window_holds_its_largest_values_at_every_exponent() {
    // The first eight values place the window, and the rest fill its top with one sign.
    let (mut offsets, mut values) = (vec![0], Vec::new());
    for exponent in 1..250 {
        let [first, rest] = [exponent, exponent + 5]
            .map(|field| f32::from_bits(field << 23 | 0x7f_ffff | exponent << 31));
        for len in [PIECE, 2 * PIECE + 1] {
            values.extend((0..len).map(|at| if at < 8 { first } else { rest }));
            offsets.push(values.len() as u32);
        }
    }
    check_by_segment::<f32, Sum>(&offsets, &values, 1);
}

/// A thread's share is then four windows' worth.
#[test]
fn a_long_share_never_overflows_its_window() {
    let gpu = tuned(portable(), &[(knobs::sum::PIECE_THREADS, 1)]);
    let [first, rest] = [100, 105].map(|field| f32::from_bits(field << 23 | 0x7f_ffff));
    let values = Vec::from_iter((0..1 << 14).map(|at| if at % 2048 < 64 { first } else { rest }));
    let offsets = [0, values.len() as u32];
    let sums = drive::by_segment::<f32, Sum>(&gpu, Route::Recorded, &offsets, &values, 1);
    assert_same_bits(&sums, &oracle::by_segment::<f32, Sum>(&offsets, &values, 1), "sums");
}

/// Three digits are finished in registers. From 8,000 cells the scatter says which, and below that each cell does.
#[test]
fn totals_of_few_digits_join_old_results_of_any_size() {
    let mut rng = Rng::with_seed(14);
    for (terms, targets) in TERMS.into_iter().flat_map(|terms| [(terms, 7999), (terms, 8000)]) {
        let values = terms.draw::<f32>(&mut rng, 12_000);
        let indices = generate::indices(&mut rng, values.len(), targets);
        let mut old = generate::words::<f32>(&mut rng, targets);
        for (&index, &value) in indices.iter().zip(&values).step_by(2) {
            old[index as usize] = [0.0, -value, value * 4096.0][rng.usize(..3)];
        }
        let updates = Updates::single(&indices, &values);
        let (method, route) = (Method::Digits, Route::Recorded);
        let sums = drive::by_index::<f32, Sum>(portable(), method, route, &old, updates);
        assert_same_bits(&sums, &oracle::by_index::<f32, Sum>(&old, &indices, &values, 1), terms);
        let means = drive::by_index::<f32, Mean>(portable(), method, route, &old, updates);
        assert_same_bits(&means, &oracle::by_index::<f32, Mean>(&old, &indices, &values, 1), terms);
    }
}

fn check_rows<T: Number, R: Reduction<T>>(rng: &mut Rng) {
    for (updates, targets, width) in [(700, 90, 1), (300, 1000, 3), (170, 5, 67)] {
        let mut indices = generate::indices(rng, updates, targets);
        indices[rng.usize(..updates)] = targets as u32;
        let values = generate::words::<T>(rng, updates * width);
        let old = generate::words(rng, targets * width);
        check_by_index::<T, R>(&old, Updates { indices: &indices, values: &values, width });
        check_by_segment::<T, R>(
            &generate::offsets(2, [0, 1, PIECE + 9, 0, 5, PIECE]),
            &values,
            width,
        );
    }
}

fn check_every_reduction<T: Number>(seed: u64)
where
    Sum: Reduction<T>,
    Mean: Reduction<T>,
    Min: Reduction<T>,
    Max: Reduction<T>,
{
    let rng = &mut Rng::with_seed(seed);
    check_rows::<T, Sum>(rng);
    check_rows::<T, Mean>(rng);
    check_rows::<T, Min>(rng);
    check_rows::<T, Max>(rng);
}

#[test]
fn every_reduction_of_rows_of_f32() {
    check_every_reduction::<f32>(3);
}

#[test]
fn every_reduction_of_rows_of_i32() {
    check_every_reduction::<i32>(4);
}

#[test]
fn every_reduction_of_rows_of_u32() {
    check_every_reduction::<u32>(5);
}

#[test]
fn counts_add_onto_the_old_ones() {
    let mut rng = Rng::with_seed(6);
    for (updates, targets) in [(0, 3), (100, 7), (3000, 40), (200, 5000)] {
        let indices = generate::indices(&mut rng, updates, targets + 1);
        let old = generate::words(&mut rng, targets);
        let expected = oracle::by_index::<u32, Sum>(&old, &indices, &vec![1; updates], 1);
        for method in drive::methods(updates) {
            for route in ROUTES {
                let counts = drive::count_by_index(portable(), method, route, &old, &indices);
                assert_same_bits(&counts, &expected, (method, route, updates));
            }
        }
    }
}

#[test]
fn segments_about_as_long_as_pieces_may_start_anywhere() {
    let mut rng = Rng::with_seed(7);
    let lengths = [PIECE - 1, PIECE, PIECE + 1, 2 * PIECE - 1, 2 * PIECE, 2 * PIECE + 1];
    let offsets = generate::offsets(1, (0..400).map(|_| lengths[rng.usize(..lengths.len())]));
    let values = Terms::Ordinary.draw(&mut rng, offsets[400] as usize + 3);
    check_by_segment::<f32, Sum>(&offsets, &values, 1);
    for len in lengths {
        check_by_segment::<f32, Mean>(&[0, len], &values[..len as usize], 1);
    }
}

/// The most that a thread takes is with the fewest threads.
#[test]
fn stretches_of_pieces_hold_any_mix_of_segments() {
    let mut rng = Rng::with_seed(12);
    let lengths = [0, 1, PIECE, PIECE + 1, 3 * PIECE, 9 * PIECE + 5];
    let mut lengths = Vec::from_iter((0..120).map(|_| lengths[rng.usize(..lengths.len())]));
    // Longer than its hints.
    lengths[60] = 300 * PIECE;
    let offsets = generate::offsets(5 * PIECE + 1, lengths);
    let rows = offsets[120] as usize + 7 * PIECE as usize;
    for (turn, terms) in TERMS.into_iter().enumerate() {
        let width = [1, 1, 2, 5][turn % 4];
        let threads = if turn % 3 == 2 { rows * width / 32 } else { 1 };
        let gpu = tuned(portable(), &[(knobs::sum::PIECE_THREADS, threads as u32)]);
        let mut values = terms.draw(&mut rng, rows * width);
        values.resize(rows * width, 1.0);
        let sums = drive::by_segment::<f32, Sum>(&gpu, Route::Recorded, &offsets, &values, width);
        assert_same_bits(&sums, &oracle::by_segment::<f32, Sum>(&offsets, &values, width), terms);
    }
}

#[test]
fn a_lone_row_is_joined_with_one_rounding() {
    let mut rng = Rng::with_seed(13);
    let (updates, targets) = (400, 1000);
    let mut indices = generate::indices(&mut rng, updates, targets + 9);
    indices[..PIECE as usize + 1].fill(3);
    let narrowest = knobs::sum::LONE_ROW_WIDTH.default as usize;
    for width in [narrowest - 1, narrowest, narrowest + 1, 2 * narrowest + 3] {
        // Short mantissas make ties, and long ones nearly cancel.
        let mut near = |field: u32| {
            let mantissa = [0, 1, 1 << 22, 0x7f_ffff, rng.u32(..1 << 23)][rng.usize(..5)];
            let gap = if rng.bool() { rng.u32(..3) } else { rng.u32(..40) };
            let bits = rng.u32(..2) << 31 | field.saturating_sub(gap) << 23 | mantissa;
            if rng.u16(..300) == 0 { generate::special(&mut rng) } else { f32::from_bits(bits) }
        };
        let mut rows = |count: usize| {
            Vec::from_iter((0..count * width).map(|at| near([2, 30, 127, 254][at % width % 4])))
        };
        let (old, values) = (rows(targets), rows(updates));
        let updates = Updates { indices: &indices, values: &values, width };
        let sums =
            drive::by_index::<f32, Sum>(portable(), Method::Sorted, Route::Recorded, &old, updates);
        assert_same_bits(
            &sums,
            &oracle::by_index::<f32, Sum>(&old, &indices, &values, width),
            width,
        );
    }
}

#[test]
fn both_sides_of_each_switch_between_methods() {
    let mut rng = Rng::with_seed(8);
    let direct_updates = knobs::sum::DIRECT_UPDATES.default as usize;
    let direct_results = knobs::sum::DIRECT_RESULTS.default as usize;
    let few_updates = knobs::sum::FEW_UPDATES.default as usize;
    let small_targets = knobs::sum::SMALL_WORDS.default as usize / 11;
    for more in [0, 1] {
        // The last pair is where a plan's segments go by position rather than by target.
        for (updates, targets) in [
            (direct_updates + more, 9),
            (9, direct_results + more),
            (2000, small_targets + more),
            (few_updates + more, 200_000),
            (256, 255 + more),
        ] {
            let indices = generate::indices(&mut rng, updates, targets);
            let values = Terms::Banded.draw(&mut rng, updates);
            let old = vec![-0.0; targets];
            let expected = oracle::by_index::<f32, Sum>(&old, &indices, &values, 1);
            for method in [Method::Chosen, Method::Planned] {
                let sums = drive::by_index::<f32, Sum>(
                    portable(),
                    method,
                    Route::Recorded,
                    &old,
                    Updates::single(&indices, &values),
                );
                assert_same_bits(&sums, &expected, (method, updates, targets));
            }
        }
    }
}

#[test]
fn a_few_updates_reach_their_rows_among_very_many() {
    let mut rng = Rng::with_seed(9);
    let mut indices = generate::indices(&mut rng, 50, 40_000);
    indices[7] = 40_000;
    let values = Terms::Ordinary.draw(&mut rng, 100);
    let old: Vec<f32> = (0..80_000).map(|at| at as f32).collect();
    check_by_index::<f32, Sum>(&old, Updates { indices: &indices, values: &values, width: 2 });
    check_by_index::<f32, Mean>(&old, Updates { indices: &indices, values: &values, width: 2 });
}

#[test]
fn one_plan_serves_other_values_types_widths_and_reductions() {
    let mut rng = Rng::with_seed(10);
    let indices = generate::indices(&mut rng, 900, 60);
    let plan = rankfold::IndexCount::new(portable()).plan(&indices, 60).unwrap();
    assert_eq!((plan.updates(), plan.targets()), (900, 60));
    for width in [3, 1] {
        let values = Terms::Banded.draw(&mut rng, 900 * width);
        let mut sums = vec![1.0; 60 * width];
        let expected = oracle::by_index::<f32, Sum>(&sums, &indices, &values, width);
        rankfold::IndexSum::new(portable())
            .width(width)
            .run_planned(&mut sums, &plan, &values)
            .unwrap();
        assert_same_bits(&sums, &expected, width);
    }
    let values = generate::words::<i32>(&mut rng, 900);
    let mut least = [0; 60];
    let expected = oracle::by_index::<i32, Min>(&least, &indices, &values, 1);
    rankfold::IndexMin::new(portable()).run_planned(&mut least, &plan, &values).unwrap();
    assert_same_bits(&least, &expected, "minima");
}
