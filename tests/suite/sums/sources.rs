//! Updates that name their values, and updates whose number only the GPU knows.

use fastrand::Rng;
use rankfold::sum::{ArgMax, Count, Gives, IndexReduceOf, Max, Mean, Min, Sum};
use rankfold::{Error, IndexCount, IndexSum, IndexSumOf, Skipped, Value, f16};

use super::drive::{Method, expected_skips};
use super::oracle::{bits, elements};
use super::random::scattering;
use super::rules::{Op, Rules};
use crate::differential::Draw;
use crate::hard;
use crate::support::{Guarded, ROUTES, Route, assert_same_bits, native, portable, submit, wait};

pub fn check(draw: &mut Draw) {
    let checks: [fn(&mut Draw); 8] = [
        of::<f32, Sum, f32>,
        of::<f32, Sum, f32>,
        of::<f64, Mean, f64>,
        of::<i32, Min, i32>,
        of::<f16, Max, f16>,
        of::<u8, ArgMax, u32>,
        of::<f32, Count, u32>,
        of::<i16, Sum, i64>,
    ];
    draw.pick(&checks)(draw);
}

/// Makes the messages. In the order of their sources, the first of any that tie has the lowest.
fn expected(
    rules: Rules,
    old: &[u64],
    updates: &[(u32, u32)],
    values: &[u64],
    width: usize,
) -> Vec<u64> {
    let mut updates = Vec::from_iter(updates.iter().filter(|update| update.0 != u32::MAX));
    updates.sort_by_key(|update| update.1);
    let indices = Vec::from_iter(updates.iter().map(|update| update.0));
    let messages = updates.iter().flat_map(|update| &values[update.1 as usize * width..][..width]);
    let results = rules.by_index(old, &indices, &Vec::from_iter(messages.copied()), width);
    let row = |position: u64| updates.get(position as usize).map_or(position, |it| it.1.into());
    results.into_iter().map(|bits| if rules.op == Op::ArgMax { row(bits) } else { bits }).collect()
}

fn of<T: Value, R: Gives<T, O>, O: Value>(draw: &mut Draw) {
    draw.most = draw.most_bound(8);
    let width = if draw.rng.bool() { 1 } else { draw.size(draw.most / 2).max(1) };
    let (method, targets, indices) = scattering(draw, width);
    let (gpu, len, rules) = (&method.force(draw.gpu), indices.len(), Rules::of::<T, R, O>());
    let is_sourced = method != Method::Planned && draw.rng.u8(..3) > 0;
    let rows = if is_sourced { draw.size(draw.most / width) } else { len };
    // A few are past the end.
    let source = |at| if is_sourced { draw.rng.u32(..=rows as u32 + rows as u32 / 50) } else { at };
    let sources = Vec::from_iter((0..len as u32).map(source));
    let values = hard::bits(&mut draw.rng, rules.value, rows * width);
    let old = hard::bits(&mut draw.rng, rules.result, targets * width);
    let count = draw.count(len);

    let taken = indices.iter().zip(&sources).take(count.unwrap_or(u32::MAX) as usize);
    let judge =
        |(&index, &row): (&u32, &u32)| (if (row as usize) < rows { index } else { u32::MAX }, row);
    let updates = Vec::from_iter(taken.map(judge));
    let skips = expected_skips(&Vec::from_iter(updates.iter().map(|update| update.0)), targets);
    let expected = expected(rules, &old, &updates, &values, width);

    let (values, mut results) = (elements::<T>(&values), elements::<O>(&old));
    let reduce = IndexReduceOf::<T, R, O>::new(gpu).width(width).skip_bad();
    let count = count.map(|count| Guarded::new(gpu, &[count]));
    let reduce = count.iter().fold(reduce, |reduce, count| reduce.count_from(&count.array));
    let skipped = if draw.route == Route::Recorded {
        let (report, on_gpu) = (Guarded::output(gpu, 2), Guarded::new(gpu, &results));
        let [indices, sources] = [&indices, &sources].map(|it| Guarded::new(gpu, it).array);
        let (reduce, values) =
            (reduce.report_into(&report.array), Guarded::new(gpu, &values).array);
        let record = |encoder: &mut _| match method {
            Method::Planned => {
                let plan = reduce.record_plan(encoder, &indices, targets)?;
                reduce.record_planned(encoder, &on_gpu.array, &plan, &values)
            }
            _ if is_sourced => {
                reduce.with_sources().record(encoder, &on_gpu.array, &indices, &sources, &values)
            }
            _ => reduce.record(encoder, &on_gpu.array, &indices, &values),
        };
        submit(gpu, record).unwrap();
        results = on_gpu.read();
        Skipped::from(<[u32; 2]>::try_from(report.read()).unwrap())
    } else if method == Method::Planned {
        let plan = reduce.plan(&indices, targets).unwrap();
        reduce.run_planned(&mut results, &plan, &values).unwrap();
        plan.skipped().unwrap()
    } else if is_sourced {
        wait(reduce.with_sources().run_async(&mut results, &indices, &sources, &values)).unwrap()
    } else {
        reduce.run(&mut results, &indices, &values).unwrap()
    };
    let what = (rules.op, method, draw.route, len, updates.len(), targets, width, is_sourced, rows);
    assert_same_bits(&bits(&results), &expected, what);
    assert_eq!((skipped.count, skipped.first), skips, "{what:?}");
}

#[test]
fn sources_and_counts_match_the_messages_that_they_stand_for() {
    for seed in 0..150 {
        let (gpu, most) = if seed % 10 == 0 { (native(), 60_000) } else { (portable(), 3000) };
        let (route, rng) = (ROUTES[seed % 3], Rng::with_seed(seed as u64).fork());
        check(&mut Draw { gpu, route, rng, most });
    }
}

#[test]
fn a_bad_source_is_named_and_changes_nothing() {
    let (sum, mut sums) = (IndexSum::<i32>::new(portable()).with_sources(), [7; 2]);
    assert_eq!(
        sum.run(&mut sums, &[0, 1, 9], &[0, -1, 0], &[5]),
        Err(Error::IndexOutOfRange { name: "sources", position: 1, index: -1, rows: 1 })
    );
    assert_eq!(
        sum.run(&mut sums, &[0, 9, 1], &[0, 0, 3], &[5]),
        Err(Error::IndexPastEnd { position: 1, index: 9, targets: 2 })
    );
    assert_eq!(
        sum.run(&mut sums, &[0, 1], &[0], &[5]),
        Err(Error::LengthMismatch { name: "sources", actual: 1, expected: 2 })
    );
    assert_eq!(sums, [7; 2]);
}

#[test]
fn sources_need_no_array_of_messages() {
    let sum = IndexSumOf::<f32>::new(portable()).width(4096).with_sources();
    // The messages would take 64 GiB.
    assert!(sum.scratch_bytes(1 << 22, 64).unwrap() < 100 << 20);
}

#[test]
fn counts_and_partial_totals_take_a_count_too() {
    let (gpu, indices) = (portable(), [1, 1, 0, 9]);
    let (two, mut counts) = (gpu.upload(&[2]).unwrap(), [0; 2]);
    IndexCount::new(gpu).count_from(&two).run(&mut counts, &indices).unwrap();
    assert_eq!(counts, [0, 2]);
    let mut totals = rankfold::PartialTotals::<f32>::new(2, 1).unwrap();
    let sum = IndexSumOf::<f32>::new(gpu).count_from(&two);
    sum.accumulate(&mut totals, &indices, &[1.0, 2.0, 4.0, 8.0]).unwrap();
    assert_eq!(totals.sums::<f32>(), Ok(vec![0.0, 3.0]));
}
