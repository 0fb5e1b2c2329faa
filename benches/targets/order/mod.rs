//! Sorts, ranks and top-k. Every run gets the same keys, and every result is checked in full.

mod check;
mod keys;

use check::{expect_stable_order, expect_stable_segments, sorted};
use keys::{ALL_EQUAL, F32, Keys, LABELS, NORMAL_F32, NORMAL_F64, PATTERNS, SMALL_I64, U32, U64};
use rankfold::{Argsort, Context, Key, Rank, Sort, SortPairs, Ties, TopK};
use serde_json::{Value, json};

use crate::harness::{Bench, Case, Outcome, Peer, Scale, copy, data, expect_equal};

pub fn cases(scale: Scale) -> Vec<Case> {
    [argsorts, sorts, selections, on_slices].iter().flat_map(|cases| cases(scale)).collect()
}

fn argsorts(scale: Scale) -> Vec<Case> {
    let n = scale.of(1 << 24);
    let mut cases = Vec::from_iter(
        [8, 32, 128, 256, 1024, 4096, 8192, 16_384, 1 << 17].map(|len| rows(n, len)),
    );
    cases.extend([
        argsort_beside_peers("2^24", F32, n),
        argsort_beside_peers("2^24-normal-f32", NORMAL_F32, n),
        argsort_beside_peers("2^24-normal-f64", NORMAL_F64, n),
        argsort_beside_peers("2^24-small-i64", SMALL_I64, n),
        Case::new("argsort/power-law-segments", move |bench| time_segments(bench, n)),
    ]);
    cases.extend(PATTERNS.map(|keys| argsort(&format!("2^24-{}", keys.name), keys, n, n)));
    cases
}

fn sorts(scale: Scale) -> Vec<Case> {
    let [small, medium, n, large] = [10, 20, 24, 26].map(|bits| scale.of(1 << bits));
    let mut cases = vec![
        pairs_beside_lampshade("2^10", small, "pairs"),
        pairs_beside_lampshade("2^20", medium, "pairs"),
        pairs_beside_lampshade("2^24", n, "pairs"),
        pairs_beside_lampshade("2^24-portable", n, "portable_pairs").default_limits(),
        pairs("2^10", small),
        pairs("2^20", medium),
        pairs("2^24", n),
        pairs("2^26", large),
        sort("2^24", U32, n, None).peer(cub("CUB", "keys", U32, n, n)),
        sort("2^26", U32, large, None).peer(cub("CUB", "keys", U32, large, large)),
        sort("2^24-u64", U64, n, None).peer(cub("CUB", "keys", U64, n, n)),
        sort("2^24-counted-100%", U32, n, Some(n)),
        sort("2^24-counted-25%", U32, n, Some(n / 4)),
        sort("2^24-counted-1%", U32, n, Some(n / 100)),
        sort("2^24-labels", LABELS, n, None),
        sort("2^24-all-equal", ALL_EQUAL, n, None),
    ];
    cases.extend(PATTERNS.map(|keys| sort(&format!("2^24-{}", keys.name), keys, n, None)));
    cases
}

fn selections(scale: Scale) -> Vec<Case> {
    let n = scale.of(1 << 24);
    vec![
        Case::new("rank/2^24", move |bench| time_ranks(bench, n)),
        top_k("100-of-2^24", n, n, 100),
        top_k("50-in-128-rows", n, n.div_ceil(128), 50),
        top_k("32-in-rows-of-4096", n, n.min(4096), 32),
    ]
}

fn on_slices(scale: Scale) -> Vec<Case> {
    let (few, n, large) = (10_000, scale.of(1 << 24), scale.of(1 << 26));
    let numpy = |task: &str, n: usize| python("numpy", json!({"task": task, "n": n}));
    let package = |task: &str, n: usize| Peer::package(json!({"task": task, "n": n}));
    let by_cuda = |n: usize| python("torch via CUDA", json!({"task": "round_trip", "n": n}));
    vec![
        Case::new("host/sort-256-MiB", move |bench| time_host_sort(bench, large)).bytes(8 * large),
        Case::new("host/argsort-2^24", move |bench| time_host_argsort(bench, n))
            .bytes(8 * n)
            .peer(numpy("host_argsort", n))
            .peer(Peer::cargo("crates", "rayon", json!({"task": "parallel_argsort", "n": n}))),
        Case::new("host-new/sort-2^24-f64", move |bench| time_sorted_copy(bench, n))
            .peers([numpy("host_sort", n), package("sort", n)]),
        Case::new("host-new/argsort-2^24", move |bench| time_new_argsort(bench, n)).peers([
            numpy("host_argsort", n),
            by_cuda(n),
            package("argsort", n),
        ]),
        Case::new("host-new/argsort-10000", move |bench| time_new_argsort(bench, few)).peers([
            numpy("host_argsort", few),
            by_cuda(few),
            package("argsort", few),
        ]),
    ]
}

fn cub<K>(name: &'static str, task: &str, keys: Keys<K>, n: usize, row: usize) -> Peer {
    let request = json!({"task": format!("{task} {}", keys.name), "n": n, "row": row});
    Peer::cuda("order.cu", &[], name, request)
}

fn python(name: &'static str, request: Value) -> Peer {
    Peer::python("order.py", name, request)
}

fn torch_argsort<K>(keys: Keys<K>, n: usize, row: usize) -> Peer {
    python("torch", json!({"task": "argsort", "kind": keys.name, "n": n, "row": row}))
}

/// The context, with its verdict on subgroups, without which recorded work avoids them.
fn checked_gpu(bench: &Bench) -> Outcome<Context> {
    Sort::<u32>::new(&bench.gpu()).prepare(1 << 16)?;
    Ok(bench.gpu())
}

fn rows(n: usize, len: usize) -> Case {
    /// Longer rows do not fit a block's registers.
    const LONGEST_IN_A_BLOCK: usize = 16_384;
    let row = len.min(n);
    argsort(&format!("rows-of-{len}"), F32, n, row)
        .peer(torch_argsort(F32, n, row))
        .peer(cub("CUB segmented", "segmented", F32, n, row))
        .peers((len <= LONGEST_IN_A_BLOCK).then(|| cub("CUB block", "blocks", F32, n, row)))
}

fn argsort_beside_peers<K: Key + PartialOrd>(name: &str, keys: Keys<K>, n: usize) -> Case {
    argsort(name, keys, n, n)
        .peers([torch_argsort(keys, n, n), cub("CUB pairs", "pairs", keys, n, n)])
}

fn argsort<K: Key + PartialOrd>(name: &str, keys: Keys<K>, n: usize, row: usize) -> Case {
    Case::new(format!("argsort/{name}"), move |bench| {
        time_argsort(bench, &(keys.make)(n), &data::even_offsets(n, row), |sort| sort.rows(row))
    })
}

fn time_segments(bench: &mut Bench, n: usize) -> Outcome {
    let offsets = data::power_law_offsets(n);
    let segments = bench.gpu().upload(&offsets)?;
    time_argsort(bench, &(F32.make)(n), &offsets, |sort| sort.segments_from(&segments))
}

fn time_argsort<K: Key + PartialOrd>(
    bench: &mut Bench,
    keys: &[K],
    offsets: &[u32],
    divide: impl Fn(Argsort<K>) -> Argsort<K>,
) -> Outcome {
    let gpu = checked_gpu(bench)?;
    let (input, output) = (gpu.upload(keys)?, gpu.zeros(keys.len())?);
    bench.gpu_time(
        |encoder| encoder.clear_buffer(output.buffer(), 0, None),
        |gpu, encoder| divide(Argsort::new(gpu)).record(encoder, &input, &output),
        |gpu| expect_stable_segments(keys, &gpu.read(&output)?, offsets),
    )
}

fn pairs(name: &str, n: usize) -> Case {
    Case::new(format!("pairs/{name}"), move |bench| time_pairs(bench, n, false))
        .peer(cub("CUB", "pairs", U32, n, n))
}

fn pairs_beside_lampshade(name: &str, n: usize, task: &str) -> Case {
    Case::new(format!("pairs-wall/{name}"), move |bench| time_pairs(bench, n, true))
        .peer(Peer::cargo("crates", "lampshade", json!({"task": task, "n": n})))
}

fn time_pairs(bench: &mut Bench, n: usize, by_wall_time: bool) -> Outcome {
    let gpu = checked_gpu(bench)?;
    let keys = (U32.make)(n);
    let fresh = (gpu.upload(&keys)?, gpu.upload(&data::generate(n, |at| at as u32))?);
    let sorted = (gpu.zeros::<u32>(n)?, gpu.zeros::<u32>(n)?);
    let reset = |encoder: &mut _| {
        copy(encoder, &fresh.0, &sorted.0);
        copy(encoder, &fresh.1, &sorted.1);
    };
    let record =
        |gpu: &Context, encoder: &mut _| SortPairs::new(gpu).record(encoder, &sorted.0, &sorted.1);
    let check = |gpu: &Context| {
        let positions = gpu.read(&sorted.1)?;
        expect_stable_order(&keys, &positions)?;
        expect_equal(&gpu.read(&sorted.0)?, &data::generate(n, |at| keys[positions[at] as usize]))
    };
    match by_wall_time {
        true => bench.wall_time(reset, record, check),
        false => bench.gpu_time(reset, record, check),
    }
}

/// With a `count`, the GPU reads how many of the `n` keys to sort.
fn sort<K: Key + PartialOrd>(name: &str, keys: Keys<K>, n: usize, count: Option<usize>) -> Case {
    Case::new(format!("keys/{name}"), move |bench| {
        let (gpu, keys) = (checked_gpu(bench)?, (keys.make)(n));
        let (fresh, array) = (gpu.upload(&keys)?, gpu.zeros(n)?);
        let counter = count.map(|count| gpu.upload(&[count as u32])).transpose()?;
        bench.gpu_time(
            |encoder| copy(encoder, &fresh, &array),
            |gpu, encoder| match &counter {
                Some(counter) => Sort::new(gpu).count_from(counter).record(encoder, &array),
                None => Sort::new(gpu).record(encoder, &array),
            },
            |gpu| {
                let (result, count) = (gpu.read(&array)?, count.unwrap_or(n));
                expect_equal(&result[..count], &sorted(&keys[..count]))?;
                expect_equal(&result[count..], &keys[count..])
            },
        )
    })
}

fn time_ranks(bench: &mut Bench, n: usize) -> Outcome {
    let (gpu, keys) = (checked_gpu(bench)?, (F32.make)(n));
    let (input, output) = (gpu.upload(&keys)?, gpu.zeros(n)?);
    bench.gpu_time(
        |encoder| encoder.clear_buffer(output.buffer(), 0, None),
        |gpu, encoder| Rank::new(gpu).ties(Ties::Min).record(encoder, &input, &output),
        |gpu| {
            let rising = sorted(&keys);
            let rank = |at: usize| rising.partition_point(|&key| key < keys[at]) as u32 + 1;
            expect_equal(&gpu.read(&output)?, &data::generate(n, rank))
        },
    )
}

fn top_k(name: &str, n: usize, row: usize, k: usize) -> Case {
    let k = k.min(row);
    let body = move |bench: &mut Bench| {
        let (gpu, keys, taken) = (checked_gpu(bench)?, (F32.make)(n), n / row * k);
        let (input, values, positions) = (gpu.upload(&keys)?, gpu.zeros(taken)?, gpu.zeros(taken)?);
        bench.gpu_time(
            |encoder| encoder.clear_buffer(positions.buffer(), 0, None),
            |gpu, encoder| TopK::new(gpu, k).rows(row).record(encoder, &input, &values, &positions),
            |gpu| {
                let expected = check::top_k(&keys, row, k);
                expect_equal(&gpu.read(&values)?, &expected.0)?;
                expect_equal(&gpu.read(&positions)?, &expected.1)
            },
        )
    };
    Case::new(format!("top-k/{name}"), body)
        .peer(python("torch", json!({"task": "top_k", "n": n, "row": row, "k": k})))
}

fn time_host_sort(bench: &mut Bench, n: usize) -> Outcome {
    let keys = (U32.make)(n);
    bench.host_time(
        &mut keys.clone()[..],
        |state| state.copy_from_slice(&keys),
        |gpu, state| Sort::new(gpu).run(state),
        |state| expect_equal(state, &sorted(&keys)),
    )
}

fn time_host_argsort(bench: &mut Bench, n: usize) -> Outcome {
    let keys = (F32.make)(n);
    bench.host_time(
        &mut vec![0; n][..],
        |positions| positions.fill(0),
        |gpu, positions| Argsort::new(gpu).run_into(&keys, positions),
        |positions| expect_stable_order(&keys, positions),
    )
}

fn time_sorted_copy(bench: &mut Bench, n: usize) -> Outcome {
    let keys = (NORMAL_F64.make)(n);
    let sort_a_copy = |gpu: &Context| {
        let mut copy = keys.clone();
        Sort::new(gpu).run(&mut copy).map(|()| copy)
    };
    bench.host_time_of_new(sort_a_copy, |copy| expect_equal(copy, &sorted(&keys)))
}

fn time_new_argsort(bench: &mut Bench, n: usize) -> Outcome {
    let keys = (F32.make)(n);
    bench.host_time_of_new(
        |gpu| Argsort::new(gpu).run(&keys),
        |positions| expect_stable_order(&keys, positions),
    )
}
