//! The sizes at which the blocks change, and what they refuse.

use fastrand::Rng;
use rankfold::{Compact, Error, Gather, PrefixSum, SegmentOffsets};

use super::drive::Case;
use crate::differential::Draw;
use crate::sums::generate::words;
use crate::support::{ROUTES, Route, portable, submit};

/// What a workgroup scans.
const TILE: usize = 3328;

fn recorded(count: Option<usize>) -> Case<'static> {
    Case { gpu: portable(), route: Route::Recorded, count: count.map(|count| count as u32) }
}

#[test]
fn random_blocks_match_their_oracles() {
    for seed in 0..400 {
        let (route, rng) = (ROUTES[seed % 3], Rng::with_seed(seed as u64).fork());
        super::random::check(&mut Draw { gpu: portable(), route, rng, most: 12_000 });
    }
}

#[test]
fn scans_are_right_on_both_sides_of_a_tile_whether_a_length_a_count_or_a_row_ends_there() {
    let values: Vec<u32> = words(&mut Rng::with_seed(1), 7 * TILE);
    let flags = Vec::from_iter(values.iter().map(|value| value % 3));
    for len in [0, 1, 255, 256, 257, TILE - 1, TILE, TILE + 1, 2 * TILE, 2 * TILE + 1] {
        recorded(None).prefix_sum(&values[..len], None, false, false);
        recorded(Some(len)).prefix_sum(&values, None, true, true);
        recorded(None).prefix_sum(&values[..3 * len], Some(len.max(1)), false, true);
        recorded(None).compact(&flags[..len]);
        recorded(Some(len)).compact(&flags);
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn scans_are_right_on_both_sides_of_a_third_level() {
    let values: Vec<u32> = words(&mut Rng::with_seed(1), TILE * TILE + 1);
    let flags = Vec::from_iter(values.iter().map(|&value| value as u8 % 2));
    for len in [TILE * TILE, TILE * TILE + 1] {
        recorded(None).prefix_sum(&values[..len], None, false, false);
        recorded(None).compact(&flags[..len]);
    }
    recorded(Some(TILE + 1)).prefix_sum(&values, None, false, true);
}

#[test]
fn signed_sums_wrap() {
    let sums = PrefixSum::<i32>::new(portable()).inclusive().run(&[-5, 2, i32::MIN]);
    assert_eq!(sums, Ok((vec![-5, -3, i32::MAX - 2], vec![i32::MAX - 2])));
}

#[test]
fn a_flag_of_minus_zero_is_none_and_one_of_nan_is() {
    let flags = [-0.0, f32::NAN, 0.0, f32::from_bits(1)];
    assert_eq!(Compact::<f32>::new(portable()).run(&flags), Ok(vec![1, 3]));
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let (gpu, mut results) = (portable(), [7u16; 2]);
    let gather = Gather::<u16>::new(gpu);
    assert_eq!(
        gather.run_into(&[1, 2], &[1, -1i64], &mut results),
        Err(Error::IndexOutOfRange { name: "indices", position: 1, index: -1, rows: 2 })
    );
    assert_eq!(results, [7; 2]);
    assert_eq!(gather.clone().skip_bad().run(&[1, 2], &[2usize, 1]), Ok(vec![0, 2]));
    let partial = Error::PartialRow { name: "values", len: 3, row_len: 2 };
    assert_eq!(gather.clone().width(2).run(&[1, 2, 3], &[0]), Err(partial.clone()));
    assert!(matches!(gather.clone().width(0).run(&[], &[0]), Err(Error::TooSmall { .. })));
    assert!(matches!(gather.width(1 << 30).run(&[], &[0; 9]), Err(Error::TooLarge { .. })));

    let (scan, one) = (PrefixSum::<u32>::new(gpu).rows(2), gpu.zeros::<u32>(1).unwrap());
    assert_eq!(scan.run(&[1, 2, 3]), Err(partial));
    assert!(matches!(scan.clone().count_from(&one).run(&[1, 2]), Err(Error::InvalidOption { .. })));
    assert_eq!(
        submit(gpu, |encoder| scan.record_in_place(encoder, &gpu.zeros(4)?, Some(&one))),
        Err(Error::LengthMismatch { name: "totals", actual: 1, expected: 2 })
    );
    assert_eq!(
        Compact::<u32>::new(gpu).count_from(&gpu.zeros(2).unwrap()).run(&[1]),
        Err(Error::LengthMismatch { name: "count", actual: 2, expected: 1 })
    );

    let offsets = SegmentOffsets::<u32>::new(gpu);
    assert_eq!(offsets.run(&[0, 3, 2], 4), Err(Error::Unsorted { position: 2 }));
    assert_eq!(offsets.clone().shift(1).run(&[0, 3, 2], 2), Ok(vec![0, 1, 3]));
    assert!(matches!(offsets.run(&[], usize::MAX), Err(Error::TooLarge { .. })));
    assert!(matches!(offsets.shift(32).run(&[], 1), Err(Error::TooLarge { limit: 31, .. })));
}
