//! A statistic of some samples: how to run it, and how to check it.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../../tests/suite/trim/oracle/mod.rs"]
pub mod oracle;

use oracle::Window;
pub use oracle::{Average, Cut};
use rankfold::wgpu::CommandEncoder;
use rankfold::{Context, Edge, Element, Shape};
use rayon::prelude::*;

use super::operations::{ImageFilter, Mean, Rolling, SegmentStatistic, Stack, Timed};
use crate::exact::{self, bits_of};
use crate::harness::{Bench, Case, Outcome, data};

/// The oracle sorts about this many samples for each case.
const CHECKED_SAMPLES: usize = 1 << 20;

/// A kind of samples, of which no result is 0. The peers know them by the same names.
#[derive(Clone, Copy)]
pub struct Samples<T> {
    pub name: &'static str,
    pub make: fn(usize) -> Vec<T>,
}

pub const F32: Samples<f32> = Samples { name: "f32", make: |n| data::unit_floats(n, 1) };
/// Every exponent equally often, which no quick total holds.
pub const WHOLE_RANGE: Samples<f32> = Samples {
    name: "f32",
    make: |n| data::sample(n, 1, |rng| f32::from_bits(rng.u32(1..0x7f80_0000))),
};
#[cfg(not(released_library))]
pub const F64: Samples<f64> =
    Samples { name: "f64", make: |n| data::sample(n, 1, |rng| 1.0 - rng.f64()) };
pub const U8: Samples<u8> = Samples { name: "u8", make: |n| data::sample(n, 1, |rng| rng.u8(1..)) };
pub const U16: Samples<u16> =
    Samples { name: "u16", make: |n| data::sample(n, 1, |rng| rng.u16(1..)) };
/// Noise with hot pixels, so that there is something to clip.
pub const SKY: Samples<u16> = Samples {
    name: "sky",
    make: |n| {
        data::sample(n, 1, |rng| if rng.u8(..200) == 0 { 65_535 } else { rng.u16(1000..1400) })
    },
};

#[derive(Clone, Copy)]
pub enum Sets {
    Stacks([usize; 3]),
    ScaledFrames { frames: usize, pixels: usize },
    Rolling { len: usize, window: usize },
    Image { side: usize, window: usize },
    Segments { len: usize, each: usize },
}

impl Sets {
    pub fn frames(frames: usize, pixels: usize) -> Self {
        Self::Stacks([1, frames, pixels])
    }

    fn shape(self) -> Shape {
        match self {
            Self::Stacks([outer, depth, inner]) => Shape::new(outer, depth, inner),
            Self::ScaledFrames { frames, pixels } => Shape::frames(frames, pixels),
            Self::Rolling { len, .. } | Self::Segments { len, .. } => Shape::flat(len),
            Self::Image { side, .. } => Shape::rows(side, side),
        }
    }

    fn count(self) -> usize {
        match self {
            Self::Stacks(_) | Self::ScaledFrames { .. } => self.shape().lines(),
            Self::Rolling { .. } | Self::Image { .. } => self.shape().elements(),
            Self::Segments { len, each } => len.div_ceil(each),
        }
    }

    fn get<T: Element>(self, samples: &[T], index: usize) -> Vec<Option<T>> {
        match self {
            Self::Stacks(dimensions) => oracle::line(samples, dimensions, index),
            Self::ScaledFrames { frames, pixels } => {
                oracle::line(samples, [1, frames, pixels], index)
            }
            Self::Rolling { len, window } => {
                Window::trailing(window, Edge::Missing).at(samples, [1, len, 1], index)
            }
            Self::Image { side, window } => {
                Window::centered([window; 2], Edge::Symmetric).at(samples, [side, side, 1], index)
            }
            Self::Segments { each, .. } => {
                samples[index * each..].iter().take(each).copied().map(Some).collect()
            }
        }
    }
}

/// Their products with 16-bit samples are exact.
pub fn scale_of(frame: usize) -> f32 {
    1.0 + (frame % 8) as f32 / 64.0
}

fn converted<T: Element, O: Element>(number: T) -> O {
    exact::nearest(&exact::total(&[number]), 1)
}

#[derive(Clone, Copy)]
pub struct Load<T>(pub Samples<T>, pub Sets, pub Average);

/// Runs `$call` on the operation that a load describes, or `$on_segments` if it has segments.
macro_rules! with_operation {
    ($load:expr, $gpu:expr, |$operation:ident| $call:expr, $on_segments:expr) => {{
        let Load(_, sets, average) = $load;
        match sets {
            Sets::Stacks(_) => {
                let $operation = Stack::<T>::new($gpu, average);
                $call
            }
            Sets::ScaledFrames { frames, .. } => {
                let $operation = Stack::<T>::new($gpu, average)
                    .scale(&Vec::from_iter((0..frames).map(|frame| converted(scale_of(frame)))));
                $call
            }
            Sets::Rolling { window, .. } => {
                let $operation = Rolling::<T>::new($gpu, window, average);
                $call
            }
            Sets::Image { window, .. } => {
                let $operation = ImageFilter::<T>::new($gpu, [window; 2], average);
                $call
            }
            Sets::Segments { .. } => {
                let $operation = SegmentStatistic::<T>::new($gpu, average);
                $on_segments
            }
        }
    }};
}

impl<T: Timed> Load<T> {
    pub fn resident(self, name: &str) -> Case {
        self.named(format!("trim/{name}"))
    }

    pub fn named(self, name: String) -> Case {
        Case::new(name, move |bench| self.time_resident(bench))
    }

    pub fn on_slices(self, name: &str) -> Case {
        let (shape, count) = (self.1.shape(), self.1.count());
        let body = move |bench: &mut Bench| {
            let (samples, offsets) = self.inputs();
            let run = |gpu: &Context, results: &mut [Mean<T>]| {
                with_operation!(
                    self,
                    gpu,
                    |operation| operation.run_into(&samples, shape, results, None),
                    operation.run_into(&offsets, &samples, results, None)
                )
            };
            let check = |results: &[Mean<T>]| self.check(&samples, results);
            bench.host_time(&mut bytemuck::zeroed_vec(count)[..], bytemuck::fill_zeroes, run, check)
        };
        Case::new(format!("host/{name}"), body).bytes(size_of::<T>() * shape.elements() + 4 * count)
    }

    pub fn into_new_memory(self, name: &str) -> Case {
        Case::new(format!("host-new/{name}"), move |bench| {
            let (samples, offsets) = self.inputs();
            let run = |gpu: &Context| {
                with_operation!(
                    self,
                    gpu,
                    |operation| operation.run(&samples, self.1.shape()),
                    operation.run(&offsets, &samples)
                )
            };
            bench.host_time_of_new(run, |results| self.check(&samples, results))
        })
    }

    /// The samples, and the offsets of any segments.
    fn inputs(self) -> (Vec<T>, Vec<u32>) {
        let offsets = match self.1 {
            Sets::Segments { len, each } => data::even_offsets(len, each),
            _ => Vec::new(),
        };
        ((self.0.make)(self.1.shape().elements()), offsets)
    }

    fn time_resident(self, bench: &mut Bench) -> Outcome {
        let (gpu, (host, offsets)) = (bench.gpu(), self.inputs());
        let (samples, offsets) = (gpu.upload(&host)?, gpu.upload(&offsets)?);
        let results = gpu.zeros::<Mean<T>>(self.1.count())?;
        let record = |gpu: &Context, encoder: &mut CommandEncoder| {
            with_operation!(
                self,
                gpu,
                |operation| operation.record(encoder, &samples, self.1.shape(), &results, None),
                operation.record(encoder, &offsets, &samples, &results, None)
            )
        };
        let clear = |encoder: &mut CommandEncoder| encoder.clear_buffer(results.buffer(), 0, None);
        bench.gpu_time(clear, record, |gpu| self.check(&host, &gpu.read(&results)?))
    }

    fn check(self, samples: &[T], results: &[Mean<T>]) -> Outcome {
        let Self(_, sets, average) = self;
        if results.len() != sets.count() {
            return Err(format!("{} results, not {}", results.len(), sets.count()).into());
        }
        check_spread(results, CHECKED_SAMPLES / sets.get(samples, 0).len(), |index| {
            let set = sets.get(samples, index);
            let scaled = |(frame, sample): (usize, &Option<T>)| {
                Some(converted::<T, f32>((*sample)?) * scale_of(frame))
            };
            match sets {
                Sets::ScaledFrames { .. } => {
                    average.of(&Vec::from_iter(set.iter().enumerate().map(scaled)), None)
                }
                _ => average.of(&set, None),
            }
        })
    }
}

/// Every result must have been written, and an even spread of about so many must satisfy the oracle.
pub fn check_spread<O: Element>(
    results: &[O],
    checked: usize,
    expected: impl Fn(usize) -> oracle::Expected + Sync,
) -> Outcome {
    if let Some(index) = results.par_iter().position_first(|&result| bits_of(result) == 0) {
        return Err(format!("result {index} was not written").into());
    }
    let step = (results.len() / checked.max(1)) | 1;
    Ok((0..results.len()).into_par_iter().rev().step_by(step).try_for_each(|index| {
        expected(index)
            .accepts(results[index])
            .map_err(|difference| format!("result {index} is {difference}"))
    })?)
}
