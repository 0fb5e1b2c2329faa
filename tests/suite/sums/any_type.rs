//! Every type of value and of result, with every option, by every method and route.

use fastrand::Rng;
use rankfold::sum::{
    ArgMax, ArgMin, Count, Gives, IndexReduceOf, Max, Mean, Min, SegmentReduceOf, Sum,
};
use rankfold::unstable;
use rankfold::{Context, IndexCount, IndexMeanOf, IndexSum, IndexSumOf, Value, bf16, f16};

use super::drive::{self, Method};
use super::generate;
use super::oracle::{bits, elements};
use super::rules::{Op, Rules};
use crate::exact::from_bits;
use crate::hard::{self, TERMS};
use crate::support::{
    Guarded, ROUTES, Route, assert_same_bits, open, portable, portable_options, submit, wait,
};

/// One call, with its values and results as bits.
pub struct Case<'a> {
    pub gpu: &'a Context,
    pub route: Route,
    pub rules: Rules,
    pub width: usize,
    pub values: &'a [u64],
}

/// A reduction with its types, which only these functions know.
#[derive(Clone, Copy)]
pub struct Typed {
    rules: fn() -> Rules,
    by_index: fn(&Case, bool, &[u64], &[u32]) -> Vec<u64>,
    pub by_segment: fn(&Case, &[u32]) -> Vec<u64>,
}

macro_rules! typed {
    ($($reduction:ident: $($value:ty => $result:ty),*;)*) => {
        &[$($(Typed {
            rules: Rules::of::<$value, $reduction, $result>,
            by_index: by_index::<$value, $reduction, $result>,
            by_segment: by_segment::<$value, $reduction, $result>,
        },)*)*]
    };
}

pub const TYPED: &[Typed] = typed! {
    Sum: f64 => f64, f64 => f32, f32 => f32, f32 => f64, f16 => f32, bf16 => f32, bf16 => f64,
        i8 => i64, i16 => i64, i32 => i64, i64 => i64, u8 => u64, u16 => u64, u32 => u64, u64 => u64;
    Mean: f64 => f64, f64 => f32, f32 => f32, f32 => f64, f16 => f64, bf16 => f32,
        i8 => f32, i16 => f64, i32 => f64, i64 => f64, i64 => f32, u8 => f64, u16 => f32, u32 => f32, u64 => f64;
    Min: f64 => f64, f64 => f32, f32 => f32, f16 => f16, bf16 => f64, i8 => i8, i32 => i32, i64 => i64, u16 => u16,
        u64 => f64;
    Max: f64 => f64, f32 => f64, bf16 => bf16, f16 => f32, i16 => i16, i64 => f32, u8 => u8, u32 => u32, u64 => u64;
    ArgMin: f64 => u32, f16 => u32, u64 => u32;
    ArgMax: f32 => u32, i8 => u32, i64 => u32;
    Count: f64 => u32, bf16 => u32, i32 => u32;
};

/// Sets the options of a case on a reduction by index or by segment.
macro_rules! configured {
    ($operation:expr, $case:expr) => {{
        let operation = $operation.width($case.width);
        let operation = if $case.rules.skips_nan { operation.skip_nan() } else { operation };
        $case
            .rules
            .empty
            .into_iter()
            .fold(operation, |operation, empty| operation.overwrite(from_bits(empty)))
    }};
}

fn by_index<T: Value, R: Gives<T, O>, O: Value>(
    case: &Case,
    planned: bool,
    old: &[u64],
    indices: &[u32],
) -> Vec<u64> {
    let (gpu, values, mut results) = (case.gpu, elements::<T>(case.values), elements::<O>(old));
    let reduce = configured!(IndexReduceOf::<T, R, O>::new(gpu).skip_bad(), case);
    let plan = planned.then(|| reduce.plan(indices, old.len() / case.width).unwrap());
    if case.route == Route::Recorded {
        let (results, values) = (Guarded::new(gpu, &results), Guarded::new(gpu, &values));
        let record = |encoder: &mut _| match &plan {
            Some(plan) => reduce.record_planned(encoder, &results.array, plan, &values.array),
            None => reduce.record(
                encoder,
                &results.array,
                &Guarded::new(gpu, indices).array,
                &values.array,
            ),
        };
        submit(gpu, record).unwrap();
        return bits(&results.read());
    }
    if let Some(plan) = &plan {
        reduce.run_planned(&mut results, plan, &values).unwrap();
    } else {
        let skipped = wait(reduce.run_async(&mut results, indices, &values)).unwrap();
        assert_eq!(
            (skipped.count, skipped.first),
            drive::expected_skips(indices, old.len() / case.width)
        );
    }
    bits(&results)
}

fn by_segment<T: Value, R: Gives<T, O>, O: Value>(case: &Case, offsets: &[u32]) -> Vec<u64> {
    let (gpu, values) = (case.gpu, elements::<T>(case.values));
    let reduce = configured!(SegmentReduceOf::<T, R, O>::new(gpu), case);
    if case.route != Route::Recorded {
        return bits(&reduce.run(offsets, &values).unwrap());
    }
    let (results, values) =
        (Guarded::output(gpu, (offsets.len() - 1) * case.width), Guarded::new(gpu, &values));
    let offsets = Guarded::new(gpu, offsets);
    submit(gpu, |encoder| reduce.record(encoder, &offsets.array, &values.array, &results.array))
        .unwrap();
    bits(&results.read())
}

impl Typed {
    pub fn plain(self) -> Rules {
        (self.rules)()
    }

    pub fn with_any_options(self, rng: &mut Rng) -> Rules {
        let plain = self.plain();
        let empty = [None, None, Some(0), Some(rng.u64(..) & plain.result.all())][rng.usize(..4)];
        Rules { skips_nan: rng.bool(), empty, ..plain }
    }

    pub fn check_by_index(self, case: &Case, method: Method, old: &[u64], indices: &[u32]) {
        let forced = &Case { gpu: &method.force(case.gpu), ..*case };
        let results = (self.by_index)(forced, method == Method::Planned, old, indices);
        let expected = case.rules.by_index(old, indices, case.values, case.width);
        assert_same_bits(
            &results,
            &expected,
            (case.rules, case.route, method, indices.len(), case.width),
        );
    }

    pub fn check_by_segment(self, case: &Case, offsets: &[u32]) {
        let expected = case.rules.by_segment(offsets, case.values, case.width);
        assert_same_bits(
            &(self.by_segment)(case, offsets),
            &expected,
            (case.rules, case.route, case.width),
        );
    }
}

#[test]
fn every_kind_of_term_of_every_type_by_every_method() {
    for (seed, typed) in (0..).zip(TYPED) {
        let mut rng = Rng::with_seed(seed).fork();
        let (mut offsets, mut values) = (vec![0, 0], Vec::new());
        for (terms, len) in
            TERMS.into_iter().flat_map(|terms| [0, 1, 2, 9, 64, 65].map(|len| (terms, len)))
        {
            values.extend(terms.bits(&mut rng, typed.plain().value, len));
            offsets.push(values.len() as u32);
        }
        let (indices, scattered) = generate::scattered(&mut rng, &offsets, &values);
        for (turn, method) in drive::methods(indices.len()).skip(1).enumerate() {
            let (rules, route) =
                (typed.with_any_options(&mut rng), ROUTES[(turn + seed as usize) % 3]);
            let case = Case { gpu: portable(), route, rules, width: 1, values: &values };
            typed.check_by_segment(&case, &offsets);
            let mut old = hard::bits(&mut rng, rules.result, offsets.len() - 1);
            old.iter_mut().for_each(|old| *old *= rng.u64(..2));
            typed.check_by_index(&Case { values: &scattered, ..case }, method, &old, &indices);
        }
    }
}

/// Rows, hot targets, more cells than are all read, and targets that no update names.
#[test]
fn many_targets_and_long_segments_of_every_type() {
    for (turn, typed) in TYPED.iter().enumerate() {
        let mut rng = Rng::with_seed(turn as u64).fork();
        let (updates, targets, width) =
            [(3000, 2667, 3), (5000, 7999, 1), (1500, 3, 2), (40, 70_000, 1)][turn % 4];
        let rules = typed.with_any_options(&mut rng);
        let (values, old) = (
            hard::bits(&mut rng, rules.value, updates * width),
            hard::bits(&mut rng, rules.result, targets * width),
        );
        let case = Case { gpu: portable(), route: ROUTES[turn % 3], rules, width, values: &values };
        let mut indices = generate::indices(&mut rng, updates, targets);
        indices[7] = targets as u32;
        for method in [Method::Digits, Method::Sorted] {
            typed.check_by_index(&case, method, &old, &indices);
        }
        typed.check_by_segment(&case, &[1, 3, updates as u32 / 2, updates as u32]);
    }
}

fn of(op: Op, value_bits: u32) -> Typed {
    let is_wanted =
        |typed: &&Typed| (typed.plain().op, typed.plain().value.bits) == (op, value_bits);
    *TYPED.iter().find(is_wanted).unwrap()
}

#[test]
fn streaming_keeps_positions_and_stays_inside_the_budget() {
    let (gpu, mut rng) = (&open(portable_options()), Rng::with_seed(1));
    gpu.set_memory_budget(4 << 20).unwrap();
    let reductions = [of(Op::Sum, 64), of(Op::ArgMin, 64), of(Op::Max, 8), of(Op::Mean, 16)];
    for typed in reductions {
        let rules = typed.with_any_options(&mut rng);
        let values = hard::Terms::Close.bits(&mut rng, rules.value, 400_000);
        let case = Case { gpu, route: Route::Blocking, rules, width: 1, values: &values };
        let indices = generate::indices(&mut rng, values.len(), 20_000);
        typed.check_by_index(&case, Method::Chosen, &[0; 20_000], &indices);
        typed.check_by_segment(&case, &[0, 5, 399_990]);
    }
    assert!(unstable::memory_use(gpu).peak_pooled_bytes <= 4 << 20);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn millions_of_wide_targets_stay_inside_the_budget() {
    let (gpu, mut rng, targets) = (&open(portable_options()), Rng::with_seed(2), 3_000_000);
    gpu.set_memory_budget(4 << 20).unwrap();
    // So many bands that the updates are sorted by band first.
    for typed in [of(Op::Sum, 64), of(Op::ArgMin, 64)] {
        let values = hard::Terms::WholeRange.bits(&mut rng, typed.plain().value, 100_000);
        let case =
            Case { gpu, route: Route::Blocking, rules: typed.plain(), width: 1, values: &values };
        let indices = generate::indices(&mut rng, values.len(), targets);
        typed.check_by_index(&case, Method::Chosen, &vec![0; targets], &indices);
    }
    assert!(unstable::memory_use(gpu).peak_pooled_bytes <= 4 << 20);
}

#[test]
fn the_scratch_of_wide_sums_stays_within_four_times_the_arguments() {
    let gpu = portable();
    for (updates, targets) in
        [(1 << 24, 1 << 18), (1 << 24, 1 << 22), (1 << 20, 1 << 20), (1000, 1 << 24)]
    {
        let scratch = IndexMeanOf::<f64>::new(gpu).scratch_bytes(updates, targets).unwrap();
        assert!(
            scratch <= 4 * (12 * updates + 8 * targets) as u64 + (16 << 20),
            "{updates} into {targets}"
        );
    }
}

#[test]
fn counts_and_money_keep_every_digit() {
    let gpu = portable();
    let (mut long, mut money) = ([0], [0.0]);
    IndexSumOf::<i32>::new(gpu).run(&mut long, &[0, 0], &[1_073_741_833; 2]).unwrap();
    IndexSumOf::<f64>::new(gpu).run(&mut money, &[0, 0], &[1_234_567.89, 0.01]).unwrap();
    assert_eq!((long, money), ([2_147_483_666], [1_234_567.89 + 0.01]));
}

#[test]
fn the_32_bit_forms_take_the_options_too() {
    let (gpu, mut sums, mut counts) = (portable(), [9.0; 3], [9; 3]);
    let sum = IndexSum::<f32>::new(gpu).skip_nan().overwrite(-1.0);
    sum.run(&mut sums, &[0, 0, 0, 1], &[1.0, f32::NAN, 3.0, f32::NAN]).unwrap();
    IndexCount::new(gpu).overwrite().run(&mut counts, &[0, 0, 1]).unwrap();
    assert_eq!((sums, counts), ([4.0, -1.0, -1.0], [2, 1, 0]));
    let mut wrapped = [9; 2];
    IndexSum::<i32>::new(gpu).overwrite(-1).run(&mut wrapped, &[0, 0], &[i32::MAX, 2]).unwrap();
    assert_eq!(wrapped, [i32::MIN + 1, -1]);
}
