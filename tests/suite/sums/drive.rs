//! Runs a reduction by every method and route, and compares the bits.

use rankfold::sum::{IndexReduce, Number, Reduction, SegmentReduce};
use rankfold::unstable::{knobs, tuned};
use rankfold::{Context, Element, IndexCount, IndexPlan, Skipped};

use super::oracle;
use crate::support::{Guarded, ROUTES, Route, assert_same_bits, portable, submit, wait};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Chosen,
    Direct,
    Digits,
    Sorted,
    Planned,
    /// However skewed the indices are. Only sums of single floats have it, on a device with room.
    Ranges,
}

impl Method {
    pub fn force(self, gpu: &Context) -> Context {
        match self {
            Self::Planned => Self::Chosen.force(gpu),
            Self::Ranges => tuned(&ranging(gpu), &[(knobs::sum::LONG_RUN_MARGIN, 1 << 20)]),
            _ => tuned(gpu, &[(knobs::sum::METHOD, self as u32)]),
        }
    }
}

/// Offers sums of any size to the method of ranges.
pub fn ranging(gpu: &Context) -> Context {
    let sizes = [knobs::sum::RANGES_FROM_UPDATES, knobs::sum::RANGES_FROM_TARGETS];
    tuned(&Method::Digits.force(gpu), &sizes.map(|knob| (knob, 1)))
}

/// The direct method loops over every update, and some drivers cap loops.
pub fn methods(updates: usize) -> impl Iterator<Item = Method> {
    let all = [Method::Chosen, Method::Direct, Method::Digits, Method::Sorted, Method::Planned];
    all.into_iter().filter(move |&method| method != Method::Direct || updates <= 4096)
}

#[derive(Clone, Copy)]
pub struct Updates<'a, T> {
    pub indices: &'a [u32],
    pub values: &'a [T],
    pub width: usize,
}

impl<'a, T> Updates<'a, T> {
    pub fn single(indices: &'a [u32], values: &'a [T]) -> Self {
        Self { indices, values, width: 1 }
    }
}

pub fn expected_skips(indices: &[u32], targets: usize) -> (usize, Option<usize>) {
    let bad = |index: &u32| *index as usize >= targets;
    (indices.iter().filter(|index| bad(index)).count(), indices.iter().position(bad))
}

/// The arrays of one call on the recorded route, with the results and the report between guards.
struct Resident<O> {
    results: Guarded<O>,
    indices: Guarded<u32>,
    report: Guarded<u32>,
}

impl<O: Element> Resident<O> {
    fn new(gpu: &Context, old: &[O], indices: &[u32]) -> Self {
        Self {
            results: Guarded::new(gpu, old),
            indices: Guarded::new(gpu, indices),
            report: Guarded::output(gpu, 2),
        }
    }

    fn read(&self) -> (Vec<O>, Skipped) {
        let report: [u32; 2] = self.report.read().try_into().unwrap();
        assert_eq!(report[0] == 0, report[1] == u32::MAX);
        (self.results.read(), report.into())
    }
}

fn host_plan<T: Number, R>(
    op: &IndexReduce<T, R>,
    route: Route,
    indices: &[u32],
    targets: usize,
) -> IndexPlan {
    if route == Route::Async {
        wait(op.plan_async(indices, targets))
    } else {
        op.plan(indices, targets)
    }
    .unwrap()
}

/// Skips bad indices, and checks what is said about them.
pub fn by_index<T: Number, R: Reduction<T>>(
    gpu: &Context,
    method: Method,
    route: Route,
    old: &[R::Output],
    updates: Updates<T>,
) -> Vec<R::Output> {
    let Updates { indices, values, width } = updates;
    let op = IndexReduce::<T, R>::new(&method.force(gpu)).width(width).skip_bad();
    let targets = old.len() / width;
    let mut results = old.to_vec();
    let skipped;
    if route == Route::Recorded {
        let (arrays, values) = (Resident::new(gpu, old, indices), Guarded::new(gpu, values));
        let op = op.report_into(&arrays.report.array);
        submit(gpu, |encoder| {
            if method != Method::Planned {
                return op.record(
                    encoder,
                    &arrays.results.array,
                    &arrays.indices.array,
                    &values.array,
                );
            }
            let plan = op.record_plan(encoder, &arrays.indices.array, targets)?;
            op.record_planned(encoder, &arrays.results.array, &plan, &values.array)
        })
        .unwrap();
        (results, skipped) = arrays.read();
    } else if method == Method::Planned {
        let plan = host_plan(&op, route, indices, targets);
        match route {
            Route::Async => wait(op.run_planned_async(&mut results, &plan, values)).unwrap(),
            _ => op.run_planned(&mut results, &plan, values).unwrap(),
        }
        skipped = plan.skipped().unwrap();
    } else if route == Route::Async {
        skipped = wait(op.run_async(&mut results, indices, values)).unwrap();
    } else {
        skipped = op.run(&mut results, indices, values).unwrap();
    }
    assert_eq!(
        (skipped.count, skipped.first),
        expected_skips(indices, targets),
        "{method:?} {route:?}"
    );
    results
}

pub fn count_by_index(
    gpu: &Context,
    method: Method,
    route: Route,
    old: &[u32],
    indices: &[u32],
) -> Vec<u32> {
    let op = IndexCount::new(&method.force(gpu)).skip_bad();
    let mut counts = old.to_vec();
    let skipped;
    if route == Route::Recorded {
        let arrays = Resident::new(gpu, old, indices);
        let op = op.report_into(&arrays.report.array);
        submit(gpu, |encoder| {
            if method != Method::Planned {
                return op.record(encoder, &arrays.results.array, &arrays.indices.array);
            }
            let plan = op.record_plan(encoder, &arrays.indices.array, old.len())?;
            op.record_planned(encoder, &arrays.results.array, &plan)
        })
        .unwrap();
        (counts, skipped) = arrays.read();
    } else if method == Method::Planned {
        let plan = host_plan(&op, route, indices, old.len());
        match route {
            Route::Async => wait(op.run_planned_async(&mut counts, &plan)).unwrap(),
            _ => op.run_planned(&mut counts, &plan).unwrap(),
        }
        skipped = plan.skipped().unwrap();
    } else if route == Route::Async {
        skipped = wait(op.run_async(&mut counts, indices)).unwrap();
    } else {
        skipped = op.run(&mut counts, indices).unwrap();
    }
    assert_eq!(
        (skipped.count, skipped.first),
        expected_skips(indices, old.len()),
        "{method:?} {route:?}"
    );
    counts
}

pub fn by_segment<T: Number, R: Reduction<T>>(
    gpu: &Context,
    route: Route,
    offsets: &[u32],
    values: &[T],
    width: usize,
) -> Vec<R::Output> {
    let op = SegmentReduce::<T, R>::new(gpu).width(width);
    match route {
        Route::Blocking => op.run(offsets, values).unwrap(),
        Route::Async => wait(op.run_async(offsets, values)).unwrap(),
        Route::Recorded => {
            let results = Guarded::output(gpu, (offsets.len() - 1) * width);
            let (offsets, values) = (Guarded::new(gpu, offsets), Guarded::new(gpu, values));
            submit(gpu, |encoder| {
                op.record(encoder, &offsets.array, &values.array, &results.array)
            })
            .unwrap();
            results.read()
        }
    }
}

/// Every method and route gives `expected`, at WebGPU's default limits.
#[track_caller]
pub fn expect_by_index<T: Number, R: Reduction<T>>(
    old: &[R::Output],
    updates: Updates<T>,
    expected: &[R::Output],
) {
    for method in methods(updates.indices.len()) {
        for route in ROUTES {
            let results = by_index::<T, R>(portable(), method, route, old, updates);
            let sizes = (updates.indices.len(), old.len(), updates.width);
            assert_same_bits(
                &results,
                expected,
                (std::any::type_name::<(T, R)>(), method, route, sizes),
            );
        }
    }
}

#[track_caller]
pub fn expect_by_segment<T: Number, R: Reduction<T>>(
    offsets: &[u32],
    values: &[T],
    width: usize,
    expected: &[R::Output],
) {
    for route in ROUTES {
        let results = by_segment::<T, R>(portable(), route, offsets, values, width);
        assert_same_bits(
            &results,
            expected,
            (std::any::type_name::<(T, R)>(), route, values.len(), width),
        );
    }
}

#[track_caller]
pub fn check_by_index<T: Number, R: Reduction<T>>(old: &[R::Output], updates: Updates<T>) {
    let expected = oracle::by_index::<T, R>(old, updates.indices, updates.values, updates.width);
    expect_by_index::<T, R>(old, updates, &expected);
}

#[track_caller]
pub fn check_by_segment<T: Number, R: Reduction<T>>(offsets: &[u32], values: &[T], width: usize) {
    expect_by_segment::<T, R>(
        offsets,
        values,
        width,
        &oracle::by_segment::<T, R>(offsets, values, width),
    );
}
