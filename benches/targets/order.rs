//! Sorts, ranks and top-k. Every run gets unsorted keys, and every result is checked in full.

use rankfold::{Argsort, Context, Key, Rank, Sort, SortPairs, Ties, TopK};
use serde_json::{Value, json};

use crate::harness::{Bench, Case, Outcome, Peer, Scale, copy, data, expect_equal};

const CUB: &str = "CUB";
const TORCH: &str = "torch";
const LAMPSHADE: &str = "lampshade";

pub fn cases(scale: Scale) -> Vec<Case> {
    let [small, medium, n, large] = [10, 20, 24, 26].map(|bits| scale.of(1 << bits));
    let rows = |len: usize| argsort(&format!("rows-of-{len}"), n, len.min(n));
    let rows_beside_cub = |len: usize| rows(len).peer(cub("rows", n, len.min(n)));
    vec![
        rows_beside_cub(32).target(2.5, CUB),
        rows_beside_cub(128).target(1.7, TORCH),
        rows_beside_cub(256).target(3.0, TORCH),
        rows_beside_cub(1024).target(1.0, TORCH),
        rows_beside_cub(4096).target(0.8, TORCH),
        rows(8),
        rows(8192),
        rows(16_384),
        rows(1 << 17),
        argsort("2^24", n, n).target(1.0, TORCH),
        Case::new("argsort/power-law-segments", move |bench| time_segments(bench, n)),
        pairs_beside_lampshade("2^10", small, "pairs").target(2.0, LAMPSHADE),
        pairs_beside_lampshade("2^20", medium, "pairs").target(2.0, LAMPSHADE),
        pairs_beside_lampshade("2^24", n, "pairs"),
        pairs_beside_lampshade("2^24-portable", n, "portable_pairs")
            .default_limits()
            .target(3.0, LAMPSHADE),
        pairs("2^10", small),
        pairs("2^20", medium),
        pairs("2^24", n).target(0.7, CUB),
        pairs("2^26", large).target(0.72, CUB),
        keys("2^26", large, |n| data::words(n, 1))
            .peer(cub("keys", large, large))
            .target(0.77, CUB),
        keys("2^24-all-equal", n, |n| vec![7u32; n]),
        keys("2^24-u64", n, |n| data::sample(n, 1, |rng| rng.u64(..))).peer(cub("wide_keys", n, n)),
        Case::new("rank/2^24", move |bench| time_ranks(bench, n)),
        top_k("100-of-2^24", n, n, 100).target(1.2, TORCH),
        top_k("50-in-128-rows", n, n.div_ceil(128), 50).target(1.2, TORCH),
        Case::new("host/sort-256-MiB", move |bench| time_host_sort(bench, large))
            .bytes(8 * large)
            .target_rate(15.0),
        Case::new("host/argsort-2^24", move |bench| time_host_argsort(bench, n))
            .bytes(8 * n)
            .peer(Peer::python("order.py", "numpy", json!({"task": "host_argsort", "n": n})))
            .peer(Peer::cargo("crates", "rayon", json!({"task": "parallel_argsort", "n": n})))
            .target(250.0, "numpy"),
    ]
}

fn cub(task: &str, n: usize, row: usize) -> Peer {
    Peer::cuda("order.cu", CUB, json!({"task": task, "n": n, "row": row}))
}

fn torch(request: Value) -> Peer {
    Peer::python("order.py", TORCH, request)
}

/// Gives the context its verdict on subgroups, without which recorded work avoids them.
fn check_subgroups(gpu: &Context) -> Outcome {
    Ok(Sort::<u32>::new(gpu).prepare(1 << 16)?)
}

fn argsort(name: &str, n: usize, row: usize) -> Case {
    let body = move |bench: &mut Bench| {
        let offsets: Vec<u32> = (0..=n as u32).step_by(row).collect();
        time_argsort(bench, &offsets, |argsort| argsort.rows(row))
    };
    Case::new(format!("argsort/{name}"), body)
        .peer(torch(json!({"task": "argsort", "n": n, "row": row})))
}

/// Pareto lengths of shape 1.05: most segments are tiny, and a few hold most of the keys.
fn time_segments(bench: &mut Bench, n: usize) -> Outcome {
    let mut rng = fastrand::Rng::with_seed(1);
    let next = |&start: &u32| {
        let len = rng.f64().max(1e-7).powf(-1.0 / 1.05);
        (start < n as u32).then(|| (f64::from(start) + len).min(n as f64) as u32)
    };
    let offsets: Vec<u32> = std::iter::successors(Some(0), next).collect();
    let segments = bench.gpu().upload(&offsets)?;
    time_argsort(bench, &offsets, |argsort| argsort.segments_from(&segments))
}

fn time_argsort(
    bench: &mut Bench,
    offsets: &[u32],
    divide: impl Fn(Argsort<f32>) -> Argsort<f32>,
) -> Outcome {
    let gpu = bench.gpu();
    check_subgroups(&gpu)?;
    let keys = data::unit_floats(offsets[offsets.len() - 1] as usize, 1);
    let (input, output) = (gpu.upload(&keys)?, gpu.zeros(keys.len())?);
    bench.gpu_time(
        |encoder| encoder.clear_buffer(output.buffer(), 0, None),
        |gpu, encoder| divide(Argsort::new(gpu)).record(encoder, &input, &output),
        |gpu| {
            let positions = gpu.read(&output)?;
            let mut lines = offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
            lines.try_for_each(|line| expect_stable_order(&keys[line.clone()], &positions[line]))
        },
    )
}

/// Positions whose (key, position) pairs strictly rise are the one stable order.
fn expect_stable_order<K: Key + PartialOrd>(keys: &[K], positions: &[u32]) -> Outcome {
    let pairs = positions.iter().map(|&at| Some((*keys.get(at as usize)?, at)));
    let pairs: Vec<_> = pairs.collect::<Option<_>>().ok_or("a position is past the end")?;
    match pairs.is_sorted_by(|a, b| a < b) {
        true => Ok(()),
        false => Err("the positions are not in stable order".into()),
    }
}

fn pairs(name: &str, n: usize) -> Case {
    Case::new(format!("pairs/{name}"), move |bench| time_pairs(bench, n, false))
        .peer(cub("pairs", n, n))
}

fn pairs_beside_lampshade(name: &str, n: usize, task: &str) -> Case {
    Case::new(format!("pairs-wall/{name}"), move |bench| time_pairs(bench, n, true))
        .peer(Peer::cargo("crates", LAMPSHADE, json!({"task": task, "n": n})))
}

fn time_pairs(bench: &mut Bench, n: usize, by_wall_time: bool) -> Outcome {
    let gpu = bench.gpu();
    check_subgroups(&gpu)?;
    let keys = data::words(n, 1);
    let fresh = (gpu.upload(&keys)?, gpu.upload(&data::generate(n, |at| at as u32))?);
    let sorted = (gpu.zeros::<u32>(n)?, gpu.zeros::<u32>(n)?);
    let reset = |encoder: &mut _| {
        copy(encoder, &fresh.0, &sorted.0);
        copy(encoder, &fresh.1, &sorted.1);
    };
    let record =
        |gpu: &Context, encoder: &mut _| SortPairs::new(gpu).record(encoder, &sorted.0, &sorted.1);
    let check = first_then_same(
        |gpu| Ok([gpu.read(&sorted.0)?, gpu.read(&sorted.1)?]),
        |[sorted_keys, positions]| {
            expect_stable_order(&keys, positions)?;
            expect_equal(sorted_keys, &data::generate(n, |at| keys[positions[at] as usize]))
        },
    );
    match by_wall_time {
        true => bench.wall_time(reset, record, check),
        false => bench.gpu_time(reset, record, check),
    }
}

/// A check that skips the slow `verify` for a result equal to one that passed it.
fn first_then_same<T: PartialEq>(
    read: impl Fn(&Context) -> Outcome<T>,
    verify: impl Fn(&T) -> Outcome,
) -> impl Fn(&Context) -> Outcome {
    let verified = std::cell::OnceCell::new();
    move |gpu| {
        let result = read(gpu)?;
        if verified.get() != Some(&result) {
            verify(&result)?;
            verified.get_or_init(|| result);
        }
        Ok(())
    }
}

fn sorted<K: Ord + Clone>(keys: &[K]) -> Vec<K> {
    let mut sorted = keys.to_vec();
    sorted.sort_unstable();
    sorted
}

fn keys<K: Key + Ord>(name: &str, n: usize, generate: fn(usize) -> Vec<K>) -> Case {
    let body = move |bench: &mut Bench| {
        let gpu = bench.gpu();
        check_subgroups(&gpu)?;
        let keys = generate(n);
        let (fresh, array, expected) = (gpu.upload(&keys)?, gpu.zeros(n)?, sorted(&keys));
        bench.gpu_time(
            |encoder| copy(encoder, &fresh, &array),
            |gpu, encoder| Sort::new(gpu).record(encoder, &array),
            |gpu| expect_equal(&gpu.read(&array)?, &expected),
        )
    };
    Case::new(format!("keys/{name}"), body)
}

fn time_ranks(bench: &mut Bench, n: usize) -> Outcome {
    let gpu = bench.gpu();
    check_subgroups(&gpu)?;
    let keys = data::unit_floats(n, 1);
    // The bits of floats that are not negative rise with them.
    let bits: &[u32] = bytemuck::cast_slice(&keys);
    let rising = sorted(bits);
    let expected = data::generate(n, |at| rising.partition_point(|&key| key < bits[at]) as u32 + 1);
    let (input, output) = (gpu.upload(&keys)?, gpu.zeros(n)?);
    bench.gpu_time(
        |encoder| encoder.clear_buffer(output.buffer(), 0, None),
        |gpu, encoder| Rank::new(gpu).ties(Ties::Min).record(encoder, &input, &output),
        |gpu| expect_equal(&gpu.read(&output)?, &expected),
    )
}

fn top_k(name: &str, n: usize, row: usize, k: usize) -> Case {
    let k = k.min(row);
    let body = move |bench: &mut Bench| {
        let gpu = bench.gpu();
        check_subgroups(&gpu)?;
        let keys = data::unit_floats(n, 1);
        let (mut values, mut positions) = (Vec::new(), Vec::new());
        for row in keys.chunks(row) {
            let mut pairs: Vec<_> = row.iter().map(|key| !key.to_bits()).zip(0u32..).collect();
            pairs.select_nth_unstable(k - 1);
            positions.extend(sorted(&pairs[..k]).iter().map(|&(_, at)| at));
            values.extend(positions[values.len()..].iter().map(|&at| row[at as usize]));
        }
        let input = gpu.upload(&keys)?;
        let outputs = (gpu.zeros(values.len())?, gpu.zeros(values.len())?);
        bench.gpu_time(
            |encoder| encoder.clear_buffer(outputs.1.buffer(), 0, None),
            |gpu, encoder| {
                TopK::new(gpu, k).rows(row).record(encoder, &input, &outputs.0, &outputs.1)
            },
            |gpu| {
                expect_equal(&gpu.read(&outputs.0)?, &values)?;
                expect_equal(&gpu.read(&outputs.1)?, &positions)
            },
        )
    };
    Case::new(format!("top-k/{name}"), body)
        .peer(torch(json!({"task": "top_k", "n": n, "row": row, "k": k})))
}

fn time_host_sort(bench: &mut Bench, n: usize) -> Outcome {
    let keys = data::words(n, 1);
    let expected = sorted(&keys);
    bench.host_time(
        &mut keys.clone()[..],
        |state| state.copy_from_slice(&keys),
        |gpu, state| Sort::new(gpu).run(state),
        |state| expect_equal(state, &expected),
    )
}

fn time_host_argsort(bench: &mut Bench, n: usize) -> Outcome {
    let keys = data::unit_floats(n, 1);
    bench.host_time(
        &mut vec![0; n][..],
        |positions| positions.fill(0),
        |gpu, positions| Argsort::new(gpu).run_into(&keys, positions),
        |positions| expect_stable_order(&keys, positions),
    )
}
