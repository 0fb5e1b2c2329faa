//! Sums by index and by segment. Every result is checked bit for bit.

use rankfold::sum::{Mean, Reduction, SegmentReduce, Sum};
use rankfold::{Context, Element, IndexSum};
use rayon::prelude::*;
use serde_json::json;

use crate::exact::{self, Total};
use crate::harness::{Bench, Case, Outcome, Peer, Scale, data, expect_equal};

/// Up to here, `torch.bincount` can add in workgroup memory.
const FEW_BINS: usize = 1 << 13;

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
        uniform.also_beside_deterministic("uniform-2^20-bins"),
        Scatter { spread: Spread::Zipf, ..uniform }.also_beside_deterministic("zipf"),
        Scatter { bins: 256, ..uniform }.also_beside_deterministic("256-bins"),
        Scatter { spread: Spread::OneTarget, ..uniform }.case("one-target"),
        Scatter { spread: Spread::OneTarget, ..rows }.case("one-target-rows"),
        uniform.whole_range("uniform-whole-range"),
        Scatter { bins: 256, ..uniform }.whole_range("256-bins-whole-range"),
        Scatter { spread: Spread::OneTarget, ..uniform }.whole_range("one-target-whole-range"),
        uniform.of_normal_values("uniform-normal-values"),
        Scatter { bins: 1 << 13, ..uniform }.case("uniform-2^13-bins"),
        Scatter { bins: 1 << 16, ..uniform }.case("uniform-2^16-bins"),
        Scatter { bins: n, ..uniform }.case("uniform-2^24-bins"),
        Scatter { n: scale.of(8192), bins: scale.of(50_000), width: 768, ..rows }.case("rows-768"),
        rows.also_beside_deterministic("rows-64"),
        rows.planned("rows-64-planned"),
        Scatter { width: 8, ..rows }.case("rows-8"),
        normals.case("rows-3"),
        normals.of_normal_values("rows-3-normal-values"),
        normals.planned("rows-3-planned"),
        Scatter { n: 100, bins: 100, ..uniform }.case("100-into-100"),
        Scatter { bins: 1000, ..few }.case("1000-into-1000"),
        Scatter { bins: scale.of(30_000_000), ..few }.case("1000-into-30-million"),
        #[cfg(not(released_library))]
        uniform.of_f64("f64-uniform"),
        #[cfg(not(released_library))]
        Scatter { spread: Spread::Zipf, ..uniform }.of_f64("f64-zipf"),
        segments("of-16", n, Some(16)),
        segments("of-100", n, Some(100)),
        segments("of-1024", n, Some(1024)),
        segments("power-law", n, None),
        Case::new("segments/of-16-whole-range", move |bench| {
            time_segments::<Sum>(bench, Some(16), &whole_range_floats(n), exact_sum)
        })
        .peer(cub_by_key(n, Some(16))),
        Case::new("segments/mean-of-16", move |bench| {
            let mean = |terms: &[f32]| (sum_in_f64(terms) / terms.len() as f64) as f32;
            time_segments::<Mean>(bench, Some(16), &data::unit_floats(n, 2), mean)
        }),
        uniform.on_slices("index-sum-2^24").peers(uniform.numpy()),
        Scatter { n: 2 * n, ..uniform }.on_slices("index-sum-256-MiB"),
        uniform.into_new_memory("index-sum-2^24"),
        Scatter { n: 10_000, bins: 1000, ..uniform }.into_new_memory("index-sum-10000"),
    ]
}

impl Scatter {
    fn case(self, name: &str) -> Case {
        self.beside_torch(name, move |bench| self.time_unit_floats(bench, false))
    }

    fn also_beside_deterministic(self, name: &str) -> Case {
        self.case(name).peer(self.peer("torch deterministic", "deterministic"))
    }

    fn planned(self, name: &str) -> Case {
        self.beside_torch(name, move |bench| self.time_unit_floats(bench, true))
    }

    fn of_normal_values(self, name: &str) -> Case {
        self.beside_torch(name, move |bench| {
            let values = data::sample(self.n * self.width, 2, |rng| data::normal(rng) as f32);
            self.time(bench, false, &values, Self::exact_sums)
        })
    }

    fn whole_range(self, name: &str) -> Case {
        self.beside_torch(name, move |bench| {
            self.time(bench, false, &whole_range_floats(self.n), Self::exact_sums)
        })
    }

    #[cfg(not(released_library))]
    fn of_f64(self, name: &str) -> Case {
        let body = move |bench: &mut Bench| {
            let (gpu, indices, values) =
                (bench.gpu(), self.indices(), data::sample(self.n, 2, |rng| rng.f64()));
            rankfold::IndexSumOf::<f64>::new(&gpu).prepare(self.n, self.bins)?;
            let (inputs, sums) =
                ((gpu.upload(&indices)?, gpu.upload(&values)?), gpu.zeros(self.bins)?);
            bench.gpu_time(
                |encoder| encoder.clear_buffer(sums.buffer(), 0, None),
                |gpu, encoder| {
                    rankfold::IndexSumOf::<f64>::new(gpu)
                        .record(encoder, &sums, &inputs.0, &inputs.1)
                },
                |gpu| expect_equal(&gpu.read(&sums)?, &self.exact_sums(&indices, &values)),
            )
        };
        Case::new(format!("sums/{name}"), body).peer(self.peer("torch f64 atomics", "f64_atomics"))
    }

    fn beside_torch(self, name: &str, body: impl Fn(&mut Bench) -> Outcome + 'static) -> Case {
        let countable = self.width == 1 && self.bins <= FEW_BINS;
        Case::new(format!("sums/{name}"), body)
            .peer(self.peer("torch atomics", "atomics"))
            .peers(countable.then(|| self.peer("torch.bincount", "bincount")))
    }

    fn on_slices(self, name: &str) -> Case {
        let body = move |bench: &mut Bench| {
            let (indices, values) = (self.indices(), data::unit_floats(self.n, 2));
            bench.host_time(
                &mut vec![0.0; self.bins][..],
                |sums| sums.fill(0.0),
                |gpu, sums| IndexSum::new(gpu).run(sums, &indices, &values).map(drop),
                |sums| expect_equal(sums, &self.sums_of_unit_floats(&indices, &values)),
            )
        };
        Case::new(format!("host/{name}"), body).bytes(4 * (2 * self.n + self.bins))
    }

    fn into_new_memory(self, name: &str) -> Case {
        let body = move |bench: &mut Bench| {
            let (indices, values) = (self.indices(), data::unit_floats(self.n, 2));
            let run = |gpu: &Context| {
                let mut sums = vec![0.0; self.bins];
                IndexSum::new(gpu).run(&mut sums, &indices, &values).map(|_| sums)
            };
            bench.host_time_of_new(run, |sums| {
                expect_equal(sums, &self.sums_of_unit_floats(&indices, &values))
            })
        };
        Case::new(format!("host-new/{name}"), body)
            .peers(self.numpy())
            .peer(self.peer("torch via CUDA", "round_trip"))
            .peer(Peer::package(json!({"task": "bincount", "n": self.n, "bins": self.bins})))
    }

    fn numpy(self) -> [Peer; 2] {
        [self.peer("np.add.at", "add_at"), self.peer("np.bincount", "host_bincount")]
    }

    fn peer(self, name: &'static str, task: &str) -> Peer {
        let Self { n, bins, width, .. } = self;
        let spread = match self.spread {
            Spread::Uniform => "uniform",
            Spread::Zipf => "zipf",
            Spread::OneTarget => "one-target",
        };
        let request = json!({"task": task, "spread": spread, "n": n, "bins": bins, "width": width});
        Peer::python("sums.py", name, request)
    }

    fn indices(self) -> Vec<u32> {
        let bins = self.bins as u64;
        data::sample(self.n, 1, |rng| match self.spread {
            Spread::Uniform => rng.u64(..bins),
            Spread::Zipf => (data::zipf(rng) - 1) % bins,
            Spread::OneTarget => bins / 2,
        } as u32)
    }

    /// An `f64` holds any sum of up to 2^29 such values exactly.
    fn sums_of_unit_floats(self, indices: &[u32], values: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; self.bins * self.width];
        // Each thread reads every update, and adds those for its own range of the sums.
        let share = self.bins.div_ceil(rayon::current_num_threads()) * self.width;
        sums.par_chunks_mut(share).enumerate().for_each(|(thread, sums)| {
            for (&index, row) in indices.iter().zip(values.chunks(self.width)) {
                let at = (index as usize * self.width).wrapping_sub(thread * share);
                for (sum, &value) in sums.get_mut(at..).unwrap_or_default().iter_mut().zip(row) {
                    *sum += f64::from(value);
                }
            }
        });
        data::generate(sums.len(), |at| sums[at] as f32)
    }

    fn exact_sums<T: Element>(self, indices: &[u32], values: &[T]) -> Vec<T> {
        let element = |at: usize| indices[at / self.width] as usize * self.width + at % self.width;
        let mut updates = data::generate(values.len(), |at| (element(at) as u32, values[at]));
        updates.par_sort_unstable_by_key(|&(index, _)| index);
        let terms = data::generate(values.len(), |at| updates[at].1);
        let start = |bin: usize| updates.partition_point(|&(index, _)| (index as usize) < bin);
        data::generate(self.bins * self.width, |bin| exact_sum(&terms[start(bin)..start(bin + 1)]))
    }

    fn time_unit_floats(self, bench: &mut Bench, planned: bool) -> Outcome {
        let values = data::unit_floats(self.n * self.width, 2);
        self.time(bench, planned, &values, Self::sums_of_unit_floats)
    }

    fn time(
        self,
        bench: &mut Bench,
        planned: bool,
        values: &[f32],
        expected: fn(Self, &[u32], &[f32]) -> Vec<f32>,
    ) -> Outcome {
        let (gpu, indices) = (bench.gpu(), self.indices());
        // Among other things, this lets recorded sorts use subgroups.
        IndexSum::<f32>::new(&gpu).width(self.width).prepare(self.n, self.bins)?;
        let plan =
            planned.then(|| IndexSum::<f32>::new(&gpu).plan(&indices, self.bins)).transpose()?;
        let (gpu_indices, gpu_values) = (gpu.upload(&indices)?, gpu.upload(values)?);
        let sums = gpu.zeros(self.bins * self.width)?;
        bench.gpu_time(
            |encoder| encoder.clear_buffer(sums.buffer(), 0, None),
            |gpu, encoder| {
                let sum = IndexSum::new(gpu).width(self.width);
                match &plan {
                    Some(plan) => sum.record_planned(encoder, &sums, plan, &gpu_values),
                    None => sum.record(encoder, &sums, &gpu_indices, &gpu_values),
                }
            },
            |gpu| expect_equal(&gpu.read(&sums)?, &expected(self, &indices, values)),
        )
    }
}

/// Either sign, and every finite exponent equally often.
fn whole_range_floats(n: usize) -> Vec<f32> {
    data::sample(n, 3, |rng| f32::from_bits(rng.u32(..0x7f80_0000) | rng.u32(..2) << 31))
}

fn exact_sum<T: Element>(terms: &[T]) -> T {
    exact::nearest(
        &terms.par_chunks(1 << 14).map(exact::total).reduce(|| Total::ZERO, |a, b| a + b),
        1,
    )
}

fn sum_in_f64(terms: &[f32]) -> f64 {
    terms.iter().copied().map(f64::from).sum()
}

/// With no `length`, the lengths follow a power law.
fn segments(name: &str, n: usize, length: Option<usize>) -> Case {
    Case::new(format!("segments/{name}"), move |bench| {
        let sum = |terms: &[f32]| sum_in_f64(terms) as f32;
        time_segments::<Sum>(bench, length, &data::unit_floats(n, 2), sum)
    })
    .peers([cub("CUB segmented", "segmented", n, length), cub_by_key(n, length)])
}

fn cub(name: &'static str, task: &str, n: usize, length: Option<usize>) -> Peer {
    Peer::cuda("sums.cu", &[], name, json!({"task": task, "n": n, "length": length.unwrap_or(0)}))
}

fn cub_by_key(n: usize, length: Option<usize>) -> Peer {
    cub("CUB reduce-by-key", "reduce_by_key", n, length)
}

fn time_segments<R: Reduction<f32, Output = f32>>(
    bench: &mut Bench,
    length: Option<usize>,
    values: &[f32],
    reduce: fn(&[f32]) -> f32,
) -> Outcome {
    let offsets = match length {
        Some(length) => data::even_offsets(values.len(), length),
        None => data::power_law_offsets(values.len()),
    };
    let expected = |at: usize| reduce(&values[offsets[at] as usize..offsets[at + 1] as usize]);
    let gpu = bench.gpu();
    let (gpu_offsets, gpu_values) = (gpu.upload(&offsets)?, gpu.upload(values)?);
    let results = gpu.zeros(offsets.len() - 1)?;
    bench.gpu_time(
        |encoder| encoder.clear_buffer(results.buffer(), 0, None),
        |gpu, encoder| {
            SegmentReduce::<f32, R>::new(gpu).record(encoder, &gpu_offsets, &gpu_values, &results)
        },
        |gpu| expect_equal(&gpu.read(&results)?, &data::generate(results.len(), expected)),
    )
}
