//! Sums in ranges, and the cells behind them.

use fastrand::Rng;
use rankfold::Context;
use rankfold::sum::Sum;
use rankfold::unstable::{knobs, tuned};

use super::{RANGE_ADD, RANGE_SPLIT, SCATTER, gpu, told};
use crate::hard::{TERMS, Terms};
use crate::order::spreads::drawn;
use crate::sums::drive::{self, Method, Updates, ranging};
use crate::sums::oracle;
use crate::support::{ROUTES, assert_same_bits};

const IN_RANGES: u32 = RANGE_SPLIT | RANGE_ADD;

/// Checks the sums and the report of bad indices, and gives the steps taken.
fn path(gpu: &Context, turn: usize, old: &[f32], indices: &[u32], values: &[f32]) -> u32 {
    let expected = oracle::by_index::<f32, Sum>(old, indices, values, 1);
    let updates = Updates::single(indices, values);
    let sums = || drive::by_index::<f32, Sum>(gpu, Method::Digits, ROUTES[turn % 3], old, updates);
    told(gpu, || assert_same_bits(&sums(), &expected, turn))[0]
}

fn terms(kind: Terms, len: usize, seed: usize) -> Vec<f32> {
    let mut terms = kind.draw(&mut Rng::with_seed(seed as u64), len);
    terms.resize(len, 1.0);
    terms
}

fn uniform(len: usize, targets: usize) -> Vec<u32> {
    drawn(len, |rng| rng.u32(..targets as u32))
}

#[test]
fn every_kind_of_term_joins_every_kind_of_result() {
    let gpu = gpu();
    let gpu = &ranging(&gpu);
    let (len, targets) = (20_481, 8200);
    let mut indices = uniform(len, targets);
    indices[4095..4098].copy_from_slice(&[u32::MAX, targets as u32, 1 << 31]);
    for (turn, kind) in TERMS.into_iter().enumerate() {
        for old in [kind, TERMS[(turn + 3) % TERMS.len()]] {
            let (old, values) = (terms(old, targets, turn + 9), terms(kind, len, turn));
            assert_eq!(path(gpu, turn, &old, &indices, &values), IN_RANGES, "{kind:?}");
        }
    }
    let zeros = drawn(len, |rng| if rng.bool() { 0.0 } else { -0.0 });
    assert_eq!(path(gpu, 0, &zeros[..targets], &indices, &zeros), IN_RANGES);
}

/// These need only two digits, and often carry. Some begin in the digit below, but have no bit there.
#[test]
fn short_mantissas_at_every_digit() {
    let gpu = gpu();
    let gpu = &Method::Ranges.force(&gpu);
    let indices = uniform(8192, 100);
    for (turn, exponent) in (-149..105).step_by(8).enumerate() {
        let value = |rng: &mut Rng| {
            let whole = rng.i32(-(1 << 23)..1 << 23) >> (rng.u32(..4) * 7);
            (f64::from(whole) * 2f64.powi(exponent)) as f32
        };
        let (old, values) = (drawn(100, value), drawn(indices.len(), value));
        assert_eq!(path(gpu, turn, &old, &indices, &values), IN_RANGES, "{exponent}");
    }
    // The greatest sum that two digits are trusted with, and the least that they are not.
    for value in
        [-1f32, 1.0].into_iter().flat_map(|sign| [19, 18].map(|bits| sign * 2f32.powi(bits)))
    {
        let values = vec![f32::from_bits(value.to_bits() - 1); 16_383];
        assert_eq!(path(gpu, 0, &[value; 2], &[1; 16_383], &values), IN_RANGES, "{value}");
    }
}

#[test]
fn ranges_of_one_slice_and_of_several() {
    let gpu = gpu();
    let gpu = &tuned(&ranging(&gpu), &[(knobs::sum::RANGES_KIB, 32)]);
    // 256 ranges, 512 and 1,024. A slice holds 744 targets with all their words.
    let sizes = [256 * 736, 256 * 736 + 1, 699_050, 699_051, 1_398_102];
    for (turn, targets) in sizes.into_iter().enumerate() {
        let mut indices = uniform(30_000, targets);
        indices[..2].copy_from_slice(&[0, targets as u32 - 1]);
        let mut values = terms(Terms::WholeRange, indices.len(), turn);
        values[7] = f32::INFINITY;
        assert_eq!(path(gpu, turn, &vec![0.5; targets], &indices, &values), IN_RANGES, "{targets}");
    }
}

#[test]
fn only_sizes_that_gain_are_offered() {
    let gpu = gpu();
    let limits = [
        (knobs::sum::RANGES_FROM_UPDATES, 9000),
        (knobs::sum::RANGES_TO_TARGETS, 10_000),
        (knobs::sum::CELL_THREADS, 3000),
    ];
    let gpu = &tuned(&gpu, &limits);
    let paths = [
        (8999, 8192),
        (9000, 7999),
        (9000, 8000),
        (9000, 8191),
        (9000, 8192),
        (9000, 10_000),
        (9000, 10_001),
    ]
    .map(|(len, targets)| {
        let values = terms(Terms::Ordinary, len, 0);
        path(gpu, len, &vec![0.0; targets], &uniform(len, targets), &values)
    });
    assert_eq!(paths, [SCATTER, SCATTER, SCATTER, SCATTER, IN_RANGES, IN_RANGES, SCATTER]);
}

#[test]
fn skewed_indices_are_declined_by_the_survey_or_else_by_the_split() {
    let gpu = gpu();
    let gpu = &ranging(&gpu);
    let (len, targets) = (100_000, 20_000);
    let (old, values) = (terms(Terms::Ordinary, targets, 1), terms(Terms::Special, len, 2));
    let starting = |with: u32, count: usize| {
        let mut indices = uniform(len, targets);
        indices[..count].fill(with);
        indices[len - 1] = u32::MAX;
        indices
    };
    let cases = [
        (vec![7; len], SCATTER),
        (drawn(len, |rng| rng.f32().powi(-5) as u32 % 20_000), SCATTER),
        (Vec::from_iter((0..len as u32).map(|at| at / 5)), SCATTER),
        // The survey does not look at the start.
        (starting(7, 900), IN_RANGES),
        (starting(7, 1024), RANGE_SPLIT | SCATTER),
        (starting(u32::MAX, len / 2), IN_RANGES),
    ];
    for (turn, (indices, steps)) in cases.into_iter().enumerate() {
        assert_eq!(path(gpu, turn, &old, &indices, &values), steps, "{turn}");
    }
}
