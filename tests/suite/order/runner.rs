//! Runs each operation through a chosen route, and compares it with the oracle.

use rankfold::{Argsort, Context, Key, Rank, Sort, SortPairs, Ties, TopK};

use super::oracle::{self, Direction, Layout, TestKey};
use crate::support::{Guarded, Route, assert_same_bits, submit, wait};

/// Applies a `Layout` to any of the objects, with the arms that only some have given by the caller.
macro_rules! laid_out {
    ($object:expr, $gpu:expr, $layout:expr, |$counted:ident, $count:ident| $with_count:expr) => {
        match $layout {
            Layout::Whole => $object,
            Layout::Rows(len) => $object.rows(*len),
            Layout::Along(shape) => $object.along(*shape),
            Layout::Segments(offsets) => $object.segments(offsets),
            Layout::GpuSegments(offsets) => {
                $object.segments_from(&Guarded::new($gpu, offsets).array)
            }
            Layout::Counted(count) => {
                let ($counted, $count) = ($object, Guarded::new($gpu, &[*count]).array);
                $with_count
            }
        }
    };
}

macro_rules! configured {
    ($type:ident, $gpu:expr, $layout:expr, $direction:expr) => {{
        let object = $type::new($gpu);
        let object = if $direction.descending { object.descending() } else { object };
        let object = if $direction.nan_first { object.nan_first() } else { object };
        laid_out!(object, $gpu, $layout, |object, count| object.count_from(&count))
    }};
}

pub fn argsort<K: Key>(gpu: &Context, route: Route, argsort: &Argsort<K>, keys: &[K]) -> Vec<u32> {
    match route {
        Route::Blocking => argsort.run(keys).unwrap(),
        Route::Async => wait(argsort.run_async(keys)).unwrap(),
        Route::Recorded => {
            let (input, output) = (Guarded::new(gpu, keys), Guarded::output(gpu, keys.len()));
            wait(argsort.prepare_async(keys.len())).unwrap();
            submit(gpu, |encoder| argsort.record(encoder, &input.array, &output.array)).unwrap();
            assert_same_bits(&input.read(), keys, "the keys of an argsort");
            output.read()
        }
    }
}

/// Runs a `Sort` or a `RankSort`.
macro_rules! sorted_by {
    ($gpu:expr, $route:expr, $sort:expr, $keys:expr) => {{
        use $crate::support::{Guarded, Route, submit, wait};
        let (sort, mut keys) = (&$sort, $keys.to_vec());
        match $route {
            Route::Blocking => sort.run(&mut keys).unwrap(),
            Route::Async => wait(sort.run_async(&mut keys)).unwrap(),
            Route::Recorded => {
                let array = Guarded::new($gpu, &keys);
                wait(sort.prepare_async(keys.len())).unwrap();
                submit($gpu, |encoder| sort.record(encoder, &array.array)).unwrap();
                keys = array.read();
            }
        }
        keys
    }};
}
pub(super) use sorted_by;

/// The sorted keys, and where in the array each came from.
pub fn pairs<K: Key>(
    gpu: &Context,
    route: Route,
    sort: &SortPairs<K>,
    keys: &[K],
) -> (Vec<K>, Vec<u32>) {
    let (mut keys, mut payloads) =
        (keys.to_vec(), (0..keys.len() as u32).map(|at| !at).collect::<Vec<_>>());
    match route {
        Route::Blocking => sort.run(&mut keys, &mut payloads).unwrap(),
        Route::Async => wait(sort.run_async(&mut keys, &mut payloads)).unwrap(),
        Route::Recorded => {
            let arrays = (Guarded::new(gpu, &keys), Guarded::new(gpu, &payloads));
            wait(sort.prepare_async(keys.len())).unwrap();
            submit(gpu, |encoder| sort.record(encoder, &arrays.0.array, &arrays.1.array)).unwrap();
            (keys, payloads) = (arrays.0.read(), arrays.1.read());
        }
    }
    (keys, payloads.into_iter().map(|payload| !payload).collect())
}

fn describe<K>(route: Route, len: usize, layout: &Layout, options: impl std::fmt::Debug) -> String {
    format!(
        "{len} of {} {route:?} {options:?} {:.200}",
        std::any::type_name::<K>(),
        format!("{layout:?}")
    )
}

/// Checks the argsort, the sort and the sort of pairs.
pub fn check_sorts<K: TestKey>(
    gpu: &Context,
    route: Route,
    keys: &[K],
    layout: &Layout,
    direction: Direction,
) {
    let what = describe::<K>(route, keys.len(), layout, direction);
    let expected = oracle::sorted(keys, layout, direction);
    let expected_keys = oracle::gathered(keys, &expected.sources);
    let positions = argsort(gpu, route, &configured!(Argsort, gpu, layout, direction), keys);
    assert_same_bits(&positions, &expected.positions, ("argsort", &what));
    let sort: Sort<K> = configured!(Sort, gpu, layout, direction);
    assert_same_bits(&sorted_by!(gpu, route, sort, keys), &expected_keys, ("sort", &what));
    let (sorted, sources) =
        pairs(gpu, route, &configured!(SortPairs, gpu, layout, direction), keys);
    assert_same_bits(&sorted, &expected_keys, ("the keys of pairs", &what));
    assert_same_bits(&sources, &expected.sources, ("the payloads of pairs", &what));
}

pub fn ranks<K: Key>(
    gpu: &Context,
    route: Route,
    rank: Rank<K>,
    ties: Ties,
    keys: &[K],
) -> Vec<f64> {
    let rank = rank.ties(ties);
    match route {
        Route::Blocking => rank.run(keys).unwrap(),
        Route::Async => wait(rank.run_async(keys)).unwrap(),
        Route::Recorded => {
            let (input, output) = (Guarded::new(gpu, keys), Guarded::output(gpu, keys.len()));
            submit(gpu, |encoder| rank.record(encoder, &input.array, &output.array)).unwrap();
            let divisor = if ties == Ties::Average { 2.0 } else { 1.0 };
            output
                .read()
                .into_iter()
                .map(|word| if word == 0 { f64::NAN } else { f64::from(word) / divisor })
                .collect()
        }
    }
}

pub fn check_ranks<K: TestKey>(
    gpu: &Context,
    route: Route,
    keys: &[K],
    layout: &Layout,
    descending: bool,
    ties: Ties,
) {
    let rank = if descending { Rank::new(gpu).descending() } else { Rank::new(gpu) };
    let rank = laid_out!(rank, gpu, layout, |_rank, _count| panic!("ranks take no count"));
    let what = describe::<K>(route, keys.len(), layout, (descending, ties));
    assert_same_bits(
        &ranks(gpu, route, rank, ties, keys),
        &oracle::ranks(keys, layout, descending, ties),
        what,
    );
}

pub fn top_k<K: Key>(
    gpu: &Context,
    route: Route,
    top: &TopK<K>,
    keys: &[K],
    taken: usize,
) -> (Vec<K>, Vec<u32>) {
    match route {
        Route::Blocking => top.run(keys).unwrap(),
        Route::Async => wait(top.run_async(keys)).unwrap(),
        Route::Recorded => {
            let (input, values, positions) =
                (Guarded::new(gpu, keys), Guarded::output(gpu, taken), Guarded::output(gpu, taken));
            submit(gpu, |encoder| {
                top.record(encoder, &input.array, &values.array, &positions.array)
            })
            .unwrap();
            (values.read(), positions.read())
        }
    }
}
