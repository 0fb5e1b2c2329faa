//! Prefix sums, compaction and gathering, and sums along the edges of a graph.

use rankfold::{Compact, Element, Gather, IndexSumOf, PrefixSum, SegmentOffsets};
use serde_json::json;

use crate::harness::{Case, Peer, Scale, data, expect_equal};

pub fn cases(scale: Scale) -> Vec<Case> {
    let (n, large) = (scale.of(1 << 24), scale.of(1 << 26));
    let cub = |task: &str| Peer::cuda("blocks.cu", &[], "CUB", json!({"task": task, "n": large}));
    vec![
        prefix_sum("2^26", large, large).peer(cub("prefix_sum")).bytes(8 * large),
        prefix_sum("2^26-counted-1%", large, large / 100),
        compact("2^26", large, large).peer(cub("compact")),
        compact("2^26-counted-1%", large, large / 100),
        gather("rows-of-1", n, 1),
        gather("rows-of-64", scale.of(1 << 20), 64),
        offsets(n, scale.of(1 << 16)),
        along_edges("2^24", n, n, scale.of(1 << 20), 1),
        along_edges("2^24-counted-1%", n, n / 100, scale.of(1 << 20), 1),
        along_edges("rows-of-64", n / 8, n / 8, scale.of(1 << 17), 64),
        along_edges("rows-of-64-counted-1%", n / 8, n / 800, scale.of(1 << 17), 64),
    ]
}

fn below(len: usize, end: usize, seed: u64) -> Vec<u32> {
    data::sample(len, seed, |rng| rng.u32(..end as u32))
}

fn torch(task: &str, n: usize, rows: usize, width: usize) -> Peer {
    Peer::python("blocks.py", "torch", json!({"task": task, "n": n, "rows": rows, "width": width}))
}

fn starts_with<T: Element>(actual: &[T], expected: &[T]) -> crate::harness::Outcome {
    expect_equal(&actual[..expected.len()], expected)
}

/// Gives an operation a count, unless that takes all.
macro_rules! counted {
    ($operation:expr, $count:expr) => {
        $count.iter().fold($operation, |operation, count| operation.count_from(count))
    };
}

fn prefix_sum(name: &str, n: usize, taken: usize) -> Case {
    Case::new(format!("blocks/prefix-sum-{name}"), move |bench| {
        let (gpu, values) = (bench.gpu(), data::words(n, 1));
        let (input, sums) = (gpu.upload(&values)?, gpu.zeros(n)?);
        let count = (taken < n).then(|| gpu.upload(&[taken as u32])).transpose()?;
        let step = |sum: &mut u32, &value| Some(std::mem::replace(sum, sum.wrapping_add(value)));
        bench.gpu_time(
            |_| (),
            |gpu, encoder| {
                counted!(PrefixSum::new(gpu), count).record(encoder, &input, &sums, None)
            },
            |gpu| {
                starts_with(
                    &gpu.read(&sums)?,
                    &Vec::from_iter(values[..taken].iter().scan(0, step)),
                )
            },
        )
    })
}

/// Half of the flags are set.
fn compact(name: &str, n: usize, taken: usize) -> Case {
    Case::new(format!("blocks/compact-{name}"), move |bench| {
        let (gpu, flags) = (bench.gpu(), below(n, 2, 1));
        let (input, positions, found) = (gpu.upload(&flags)?, gpu.zeros(n)?, gpu.zeros(1)?);
        let count = (taken < n).then(|| gpu.upload(&[taken as u32])).transpose()?;
        bench.gpu_time(
            |_| (),
            |gpu, encoder| {
                counted!(Compact::new(gpu), count).record(encoder, &input, &positions, &found)
            },
            |gpu| {
                let listed = gpu.read(&positions.slice(..gpu.read(&found)?[0] as usize)?)?;
                expect_equal(
                    &listed,
                    &Vec::from_iter((0..taken as u32).filter(|&at| flags[at as usize] != 0)),
                )
            },
        )
    })
}

/// As many random indices as there are rows.
fn gather(name: &str, rows: usize, width: usize) -> Case {
    Case::new(format!("blocks/gather-{name}"), move |bench| {
        let (gpu, len) = (bench.gpu(), rows * width);
        let (values, indices) = (data::unit_floats(len, 2), below(rows, rows, 1));
        let arrays = (gpu.upload(&values)?, gpu.upload(&indices)?, gpu.zeros(len)?);
        let expected = |at: usize| values[indices[at / width] as usize * width + at % width];
        bench.gpu_time(
            |_| (),
            |gpu, encoder| {
                Gather::new(gpu).width(width).record(encoder, &arrays.0, &arrays.1, &arrays.2)
            },
            |gpu| expect_equal(&gpu.read(&arrays.2)?, &data::generate(len, expected)),
        )
    })
    .peer(torch("gather", rows, rows, width))
}

fn offsets(n: usize, segments: usize) -> Case {
    Case::new("blocks/offsets-2^16-in-2^24", move |bench| {
        let (gpu, keys) = (bench.gpu(), data::generate(n, |at| (at * segments / n) as u32));
        let (input, offsets) = (gpu.upload(&keys)?, gpu.zeros(segments + 1)?);
        let start = |segment| keys.partition_point(|&key| (key as usize) < segment) as u32;
        bench.gpu_time(
            |_| (),
            |gpu, encoder| SegmentOffsets::new(gpu).record(encoder, &input, &offsets),
            |gpu| expect_equal(&gpu.read(&offsets)?, &data::generate(segments + 1, start)),
        )
    })
    .peer(torch("offsets", n, segments, 1))
}

fn along_edges(name: &str, n: usize, taken: usize, rows: usize, width: usize) -> Case {
    Case::new(format!("blocks/sources-{name}"), move |bench| {
        let (gpu, values) = (bench.gpu(), data::unit_floats(rows * width, 2));
        let (indices, sources) = (below(n, rows, 1), below(n, rows, 3));
        let arrays = (gpu.upload(&indices)?, gpu.upload(&sources)?, gpu.upload(&values)?);
        let count = (taken < n).then(|| gpu.upload(&[taken as u32])).transpose()?;
        let sum =
            |gpu: &_| counted!(IndexSumOf::<f32>::new(gpu), count).width(width).with_sources();
        let sums = gpu.zeros(values.len())?;
        sum(&gpu).prepare(n, rows)?;
        // An `f64` holds such sums exactly.
        let expected = || {
            let mut sums = vec![0.0; values.len()];
            for (&to, &from) in indices.iter().zip(&sources).take(taken) {
                let row = &values[from as usize * width..][..width];
                let pairs = sums[to as usize * width..].iter_mut().zip(row);
                pairs.for_each(|(sum, &value)| *sum += f64::from(value));
            }
            data::generate(sums.len(), |at| sums[at] as f32)
        };
        bench.gpu_time(
            |encoder| encoder.clear_buffer(sums.buffer(), 0, None),
            |gpu, encoder| sum(gpu).record(encoder, &sums, &arrays.0, &arrays.1, &arrays.2),
            |gpu| expect_equal(&gpu.read(&sums)?, &expected()),
        )
    })
    .peers((taken == n).then(|| torch("along_edges", n, rows, width)))
}
