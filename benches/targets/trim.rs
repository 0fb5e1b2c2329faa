//! Trimmed statistics of stacks, series, images and segments.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/trim/oracle.rs"]
mod oracle;

use oracle::{Average, Cut, Window};
use rankfold::wgpu::CommandEncoder;
use rankfold::{Context, Edge, GpuArray, ImageFilter, Rolling, SegmentStatistic, Shape, Stack};
use serde_json::json;

use crate::harness::{Bench, Case, Outcome, Peer, Scale, data};

const TORCH: &str = "torch";
const CUPY: &str = "CuPy median";
/// The oracle sorts about this many samples for each case.
const CHECKED_SAMPLES: usize = 1 << 22;

#[derive(Clone, Copy)]
enum Sets {
    Stacks([usize; 3]),
    Rolling { len: usize, window: usize },
    Image { side: usize, window: usize },
    Segments { len: usize, each: usize },
}

#[derive(Clone, Copy)]
struct Load(Sets, Average);

impl Load {
    /// The samples and the results.
    fn lens(self) -> (usize, usize) {
        match self.0 {
            Sets::Stacks([outer, depth, inner]) => (outer * depth * inner, outer * inner),
            Sets::Rolling { len, .. } => (len, len),
            Sets::Image { side, .. } => (side * side, side * side),
            Sets::Segments { len, each } => (len, len / each),
        }
    }

    fn shape(self) -> Shape {
        match self.0 {
            Sets::Stacks([outer, depth, inner]) => Shape::new(outer, depth, inner),
            Sets::Rolling { len, .. } | Sets::Segments { len, .. } => Shape::flat(len),
            Sets::Image { side, .. } => Shape::rows(side, side),
        }
    }

    fn set(self, samples: &[f32], index: usize) -> Vec<f32> {
        match self.0 {
            Sets::Stacks(dimensions) => oracle::line(samples, dimensions, index),
            Sets::Rolling { len, window } => {
                Window::trailing(window, Edge::Missing).at(samples, [1, len, 1], index)
            }
            Sets::Image { side, window } => {
                Window::centered([window; 2], Edge::Symmetric).at(samples, [side, side, 1], index)
            }
            Sets::Segments { each, .. } => samples[index * each..][..each].to_vec(),
        }
    }

    /// Every result must have been written, and an even spread of them must satisfy the oracle.
    fn check(self, samples: &[f32], results: &[f32]) -> Outcome {
        if let Some(index) = results.iter().position(|&result| result == 0.0) {
            return Err(format!("result {index} was not written").into());
        }
        let step = (results.len() * self.set(samples, 0).len() / CHECKED_SAMPLES) | 1;
        for index in (0..results.len()).rev().step_by(step) {
            let verdict = self.1.of(&self.set(samples, index), None).accepts(results[index], false);
            verdict.map_err(|difference| format!("result {index} is {difference}"))?;
        }
        Ok(())
    }

    fn time_resident(self, bench: &mut Bench) -> Outcome {
        let (Self(sets, average), shape, gpu) = (self, self.shape(), bench.gpu());
        let host = data::unit_floats(self.lens().0, 1);
        let (samples, results): (_, GpuArray<f32>) =
            (gpu.upload(&host)?, gpu.zeros(self.lens().1)?);
        let offsets: Vec<u32> = match sets {
            Sets::Segments { len, each } => (0..=len as u32).step_by(each).collect(),
            _ => Vec::new(),
        };
        let offsets = gpu.upload(&offsets)?;
        let record = |gpu: &Context, encoder: &mut CommandEncoder| match sets {
            Sets::Stacks(_) => {
                Stack::new(gpu, average).record(encoder, &samples, shape, &results, None)
            }
            Sets::Rolling { window, .. } => {
                Rolling::new(gpu, window, average).record(encoder, &samples, shape, &results, None)
            }
            Sets::Image { window, .. } => ImageFilter::new(gpu, [window; 2], average)
                .record(encoder, &samples, shape, &results, None),
            Sets::Segments { .. } => SegmentStatistic::new(gpu, average)
                .record(encoder, &offsets, &samples, &results, None),
        };
        let clear = |encoder: &mut CommandEncoder| encoder.clear_buffer(results.buffer(), 0, None);
        bench.gpu_time(clear, record, |gpu| self.check(&host, &gpu.read(&results)?))
    }

    fn resident(self, name: String) -> Case {
        Case::new(format!("trim/{name}"), move |bench| self.time_resident(bench))
    }

    fn on_slices(self, name: &str) -> Case {
        let (Self(sets, average), shape, (len, results)) = (self, self.shape(), self.lens());
        let case = Case::new(format!("host/{name}"), move |bench| {
            let samples = data::unit_floats(len, 1);
            let run = |gpu: &Context, results: &mut [f32]| match sets {
                Sets::Rolling { window, .. } => {
                    Rolling::new(gpu, window, average).run_into(&samples, shape, results, None)
                }
                _ => Stack::new(gpu, average).run_into(&samples, shape, results, None),
            };
            let check = |results: &[f32]| self.check(&samples, results);
            bench.host_time(&mut vec![0.0; results][..], |results| results.fill(0.0), run, check)
        });
        case.bytes(4 * (len + results))
    }
}

fn cut(each_end: usize) -> Average {
    Average::Trimmed(Cut::Counts(each_end, each_end))
}

fn peer(name: &'static str, request: serde_json::Value) -> Peer {
    Peer::python("trim.py", name, request)
}

fn stacks(scale: Scale) -> Vec<Case> {
    let rows = [
        (8, 24, 1, false, 60.0),
        (16, 24, 2, false, 40.0),
        (100, 22, 10, false, 35.0),
        (100, 22, 10, true, 30.0),
        (1000, 18, 100, false, 6.0),
    ];
    let case = |(frames, log, each_end, by_pixel, ratio): (usize, u32, usize, bool, f64)| {
        let pixels = scale.of(1 << log);
        let (dimensions, layout) =
            if by_pixel { ([pixels, frames, 1], "-by-pixel") } else { ([1, frames, pixels], "") };
        // The peers get frame after frame either way.
        Load(Sets::Stacks(dimensions), cut(each_end))
            .resident(format!("stack-{frames}x2^{log}{layout}"))
            .peer(peer(
                TORCH,
                json!({"task": "stack", "frames": frames, "pixels": pixels, "cut": each_end}),
            ))
            .peer(peer(
                "plain mean",
                json!({"task": "plain_mean", "frames": frames, "pixels": pixels}),
            ))
            .target(ratio, TORCH)
    };
    rows.map(case).into()
}

fn rolling(scale: Scale) -> Vec<Case> {
    let rows = [(8, 24, 1, 65.0), (31, 24, 3, 28.0), (101, 24, 10, 40.0), (1001, 20, 100, 50.0)];
    let case = |(window, log, each_end, ratio): (usize, u32, usize, f64)| {
        let len = scale.of(1 << log);
        Load(Sets::Rolling { len, window }, cut(each_end))
            .resident(format!("rolling-{window}-over-2^{log}"))
            .peer(peer(
                TORCH,
                json!({"task": "rolling", "n": len, "window": window, "cut": each_end}),
            ))
            .peer(peer(CUPY, json!({"task": "median_filter", "shape": [len], "window": window})))
            .target(ratio, TORCH)
    };
    rows.map(case).into()
}

fn images(scale: Scale) -> Vec<Case> {
    let side = scale.of(1 << 24).isqrt();
    let case = |(window, each_end, ratio): (usize, usize, f64)| {
        let case = Load(Sets::Image { side, window }, cut(each_end))
            .resident(format!("image-{window}x{window}"))
            .peer(peer(
                CUPY,
                json!({"task": "median_filter", "shape": [side, side], "window": window}),
            ))
            .target(ratio, CUPY);
        // Sorting every larger window would take more memory than a GPU has.
        let sorting = json!({"task": "image", "side": side, "window": window, "cut": each_end});
        if window <= 7 { case.peer(peer(TORCH, sorting)) } else { case }
    };
    [(3, 2, 1.8), (5, 6, 2.5), (7, 12, 3.5), (15, 56, 15.0)].map(case).into()
}

/// The largest windows, and the operations that sort in scratch.
fn without_targets(scale: Scale) -> Vec<Case> {
    let (len, small) = (scale.of(1 << 24), scale.of(1 << 20));
    let tenth = Average::Trimmed(Cut::Fractions(0.1, 0.1));
    let loads = [
        ("longest-rolling-over-2^20", Load(Sets::Rolling { len: small, window: 65_535 }, tenth)),
        (
            "largest-window-on-1024x1024",
            Load(Sets::Image { side: small.isqrt(), window: 101 }, tenth),
        ),
        ("sigma-clip-100x2^20", Load(Sets::Stacks([1, 100, small]), Average::Clipped(3.0, 3.0))),
        ("segments-of-16-in-2^24", Load(Sets::Segments { len, each: 16.min(len) }, tenth)),
        ("one-segment-of-2^24", Load(Sets::Segments { len, each: len }, tenth)),
    ];
    loads.map(|(name, load)| load.resident(name.into())).into()
}

fn on_slices(scale: Scale) -> Vec<Case> {
    let (pixels, len) = (scale.of(1 << 22), scale.of(1 << 26));
    // scipy is timed on a sixteenth of the pixels, and its time multiplied.
    let scipy = json!({"task": "trim_mean", "frames": 100, "pixels": pixels, "part": 16});
    vec![
        Load(Sets::Stacks([1, 16, pixels]), cut(2)).on_slices("stack-16x2^22").target_rate(15.0),
        Load(Sets::Rolling { len, window: 8 }, cut(1))
            .on_slices("rolling-8-over-2^26")
            .target_rate(15.0),
        Load(Sets::Stacks([1, 100, pixels]), cut(10))
            .on_slices("stack-100x2^22")
            .peer(peer("scipy", scipy))
            .target(100.0, "scipy"),
    ]
}

pub fn cases(scale: Scale) -> Vec<Case> {
    [stacks, rolling, images, without_targets, on_slices]
        .iter()
        .flat_map(|cases| cases(scale))
        .collect()
}
