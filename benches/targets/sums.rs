//! Sums by index and by segment. Every result is checked bit for bit.

#[path = "../../tests/suite/sums/exact.rs"]
mod exact;

use fastrand::Rng;
use rankfold::{IndexSum, SegmentSum};
use serde_json::json;

use crate::harness::{Bench, Case, Outcome, Peer, Scale, data, expect_equal};

const ATOMICS: &str = "torch atomics";
const BY_KEY: &str = "CUB reduce-by-key";

/// How the indices are distributed.
#[derive(Clone, Copy)]
enum Spread {
    Uniform,
    Zipf,
    OneTarget,
}

#[derive(Clone, Copy)]
struct Scatter {
    spread: Spread,
    n: usize,
    bins: usize,
    width: usize,
}

pub fn cases(scale: Scale) -> Vec<Case> {
    let n = scale.of(1 << 24);
    let uniform = Scatter { spread: Spread::Uniform, n, bins: scale.of(1 << 20), width: 1 };
    let rows = Scatter { n: scale.of(1 << 21), bins: scale.of(1 << 17), width: 64, ..uniform };
    let normals = Scatter { n: scale.of(6 << 20), width: 3, ..uniform };
    let few = Scatter { n: 1000, ..uniform };
    vec![
        uniform.with_both_peers("uniform-2^20-bins").target(0.55, ATOMICS),
        Scatter { spread: Spread::Zipf, ..uniform }.with_both_peers("zipf").target(10.0, ATOMICS),
        Scatter { bins: 256, ..uniform }.with_both_peers("256-bins").target(25.0, ATOMICS),
        Scatter { spread: Spread::OneTarget, ..uniform }.case("one-target"),
        Scatter { spread: Spread::OneTarget, ..rows }.case("one-target-rows"),
        uniform.whole_range("uniform-whole-range"),
        Scatter { bins: 256, ..uniform }.whole_range("256-bins-whole-range"),
        Scatter { spread: Spread::OneTarget, ..uniform }.whole_range("one-target-whole-range"),
        Scatter { bins: 1 << 13, ..uniform }.case("uniform-2^13-bins"),
        Scatter { bins: 1 << 16, ..uniform }.case("uniform-2^16-bins"),
        Scatter { bins: n, ..uniform }.case("uniform-2^24-bins"),
        rows.with_both_peers("rows-64").target(1.0, ATOMICS),
        rows.planned("rows-64-planned").target(2.0, ATOMICS),
        Scatter { width: 8, ..rows }.case("rows-8"),
        normals.case("rows-3"),
        normals.planned("rows-3-planned"),
        Scatter { n: 100, bins: 100, ..uniform }.case("100-into-100"),
        Scatter { bins: 1000, ..few }.case("1000-into-1000"),
        Scatter { bins: scale.of(30_000_000), ..few }.case("1000-into-30-million"),
        segments("of-16", n, 16),
        segments("of-1024", n, 1024),
        segments("power-law", n, 0),
        Case::new("segments/of-16-whole-range", move |bench| whole_range_segments(bench, n))
            .peer(cub_by_key(n, 16)),
        uniform
            .on_host("index-sum-2^24")
            .peer(Peer::python(
                "sums.py",
                "np.add.at",
                json!({"task": "add_at", "n": n, "bins": uniform.bins}),
            ))
            .target(10.0, "np.add.at"),
        Scatter { n: 2 * n, ..uniform }.on_host("index-sum-256-MiB").target_rate(15.0),
    ]
}

impl Scatter {
    fn case(self, name: &str) -> Case {
        Case::new(format!("sums/{name}"), move |bench| self.time(bench, false))
            .peer(self.torch(false))
    }

    fn with_both_peers(self, name: &str) -> Case {
        self.case(name).peer(self.torch(true))
    }

    fn planned(self, name: &str) -> Case {
        Case::new(format!("sums/{name}"), move |bench| self.time(bench, true))
            .peer(self.torch(false))
    }

    fn whole_range(self, name: &str) -> Case {
        Case::new(format!("sums/{name}"), move |bench| time_whole_range(bench, self))
            .peer(self.torch(false))
    }

    fn on_host(self, name: &str) -> Case {
        let body = move |bench: &mut Bench| {
            let (indices, values) = (self.indices(), data::unit_floats(self.n, 2));
            let expected = self.sums_of_unit_floats(&indices, &values);
            bench.host_time(
                &mut vec![0.0; self.bins][..],
                |sums| sums.fill(0.0),
                |gpu, sums| IndexSum::new(gpu).run(sums, &indices, &values).map(drop),
                |sums| expect_equal(sums, &expected),
            )
        };
        Case::new(format!("host/{name}"), body).bytes(4 * (2 * self.n + self.bins))
    }

    fn torch(self, deterministic: bool) -> Peer {
        let Self { n, bins, width, .. } = self;
        let spread = ["uniform", "zipf", "one-target"][self.spread as usize];
        let request = json!({"task": "index_add", "spread": spread, "n": n, "bins": bins, "width": width, "deterministic": deterministic});
        Peer::python(
            "sums.py",
            if deterministic { "torch deterministic" } else { ATOMICS },
            request,
        )
    }

    fn indices(self) -> Vec<u32> {
        let bins = self.bins as u64;
        data::sample(self.n, 1, |rng| match self.spread {
            Spread::Uniform => rng.u64(..bins),
            Spread::Zipf => (zipf(rng) - 1) % bins,
            Spread::OneTarget => bins / 2,
        } as u32)
    }

    /// An `f64` holds any sum of up to 2^29 such values exactly.
    fn sums_of_unit_floats(self, indices: &[u32], values: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; self.bins * self.width];
        for (&index, row) in indices.iter().zip(values.chunks(self.width)) {
            let target = &mut sums[index as usize * self.width..];
            target.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        data::generate(sums.len(), |at| sums[at] as f32)
    }

    fn time(self, bench: &mut Bench, planned: bool) -> Outcome {
        let (indices, values) = (self.indices(), data::unit_floats(self.n * self.width, 2));
        let expected = self.sums_of_unit_floats(&indices, &values);
        self.time_on(bench, planned, &indices, &values, &expected)
    }

    fn time_on(
        self,
        bench: &mut Bench,
        planned: bool,
        indices: &[u32],
        values: &[f32],
        expected: &[f32],
    ) -> Outcome {
        let gpu = bench.gpu();
        // Among other things, this lets recorded sorts use subgroups.
        IndexSum::<f32>::new(&gpu).width(self.width).prepare(self.n, self.bins)?;
        let plan =
            planned.then(|| IndexSum::<f32>::new(&gpu).plan(indices, self.bins)).transpose()?;
        let (indices, values, sums) =
            (gpu.upload(indices)?, gpu.upload(values)?, gpu.zeros(expected.len())?);
        bench.gpu_time(
            |encoder| encoder.clear_buffer(sums.buffer(), 0, None),
            |gpu, encoder| {
                let sum = IndexSum::new(gpu).width(self.width);
                match &plan {
                    Some(plan) => sum.record_planned(encoder, &sums, plan, &values),
                    None => sum.record(encoder, &sums, &indices, &values),
                }
            },
            |gpu| expect_equal(&gpu.read(&sums)?, expected),
        )
    }
}

/// Zipf's law with exponent 1.2, by Devroye's rejection method.
fn zipf(rng: &mut Rng) -> u64 {
    let bound = 2f64.powf(0.2);
    loop {
        let rank = (1.0 - rng.f64()).powi(-5).floor();
        let ratio = (1.0 + 1.0 / rank).powf(0.2);
        if rank < i64::MAX as f64
            && rng.f64() * rank * (ratio - 1.0) / (bound - 1.0) <= ratio / bound
        {
            return rank as u64;
        }
    }
}

/// Either sign, and every finite exponent equally often.
fn whole_range_floats(n: usize) -> Vec<f32> {
    data::sample(n, 3, |rng| f32::from_bits(rng.u32(..0x7f80_0000) | rng.u32(..2) << 31))
}

fn time_whole_range(bench: &mut Bench, scatter: Scatter) -> Outcome {
    let (indices, values) = (scatter.indices(), whole_range_floats(scatter.n));
    let mut terms = vec![Vec::new(); scatter.bins];
    indices.iter().zip(&values).for_each(|(&index, &value)| terms[index as usize].push(value));
    let expected = data::generate(scatter.bins, |bin| exact::sum(0.0, &terms[bin]));
    scatter.time_on(bench, false, &indices, &values, &expected)
}

/// Segments of `length`, or with Pareto lengths of shape 1.05 where `length` is 0.
fn offsets(n: usize, length: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(1);
    let mut offsets = vec![0];
    let mut end = 0;
    while end < n {
        let pareto = rng.f64().max(1e-7).powf(-1.0 / 1.05) as usize;
        end = n.min(end + if length == 0 { pareto } else { length });
        offsets.push(end as u32);
    }
    offsets
}

fn cub_by_key(n: usize, length: usize) -> Peer {
    Peer::cuda("sums.cu", BY_KEY, json!({"task": "reduce_by_key", "n": n, "length": length}))
}

fn segments(name: &str, n: usize, length: usize) -> Case {
    let sum = |terms: &[f32]| terms.iter().copied().map(f64::from).sum::<f64>() as f32;
    let segmented = json!({"task": "segmented", "n": n, "length": length});
    Case::new(format!("segments/{name}"), move |bench| {
        time_segments(bench, &offsets(n, length), &data::unit_floats(n, 2), sum)
    })
    .peer(Peer::cuda("sums.cu", "CUB segmented", segmented))
    .peer(cub_by_key(n, length))
    .target(0.35, BY_KEY)
}

fn whole_range_segments(bench: &mut Bench, n: usize) -> Outcome {
    time_segments(bench, &offsets(n, 16), &whole_range_floats(n), |terms| exact::sum(0.0, terms))
}

fn time_segments(
    bench: &mut Bench,
    offsets: &[u32],
    values: &[f32],
    sum: fn(&[f32]) -> f32,
) -> Outcome {
    let expected = data::generate(offsets.len() - 1, |at| {
        sum(&values[offsets[at] as usize..offsets[at + 1] as usize])
    });
    let gpu = bench.gpu();
    let (offsets, values, sums) =
        (gpu.upload(offsets)?, gpu.upload(values)?, gpu.zeros(expected.len())?);
    bench.gpu_time(
        |encoder| encoder.clear_buffer(sums.buffer(), 0, None),
        |gpu, encoder| SegmentSum::new(gpu).record(encoder, &offsets, &values, &sums),
        |gpu| expect_equal(&gpu.read(&sums)?, &expected),
    )
}
