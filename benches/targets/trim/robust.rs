//! The operations and options that the release lacks.

use rankfold::wgpu::CommandEncoder;
use rankfold::{
    Context, Edge, FilterOf, GroupStatisticOf, Measure, Rounded, Shape, StackOf, Value,
};
use serde_json::json;

use super::load::oracle::{self, Clipping, Method, Neighbourhood};
use super::load::{Average, F32, Load, SKY, Samples, Sets, U8, U16, check_spread};
use super::{THREE_SIGMA, cupy, npp, python};
use crate::harness::{Case, Scale, data};

pub const BY_MAD: Average = Average::Clipped(Clipping { by_mad: true, ..Clipping::new(3.0, 3.0) });
pub const LINEAR: Average = Average::Quantile(0.33, Method::Linear);
/// The oracle sorts about this many samples for each case.
const CHECKED_SAMPLES: usize = 1 << 17;

pub fn cases(scale: Scale) -> Vec<Case> {
    let (len, mut cases) = (scale.of(1 << 24), Vec::new());
    let (side, edge) = (len.isqrt(), (len as f64).cbrt().round() as usize);
    for frames in [8, 32, 100] {
        let load = Load(SKY, Sets::frames(frames, scale.of((1 << 28) / frames)), BY_MAD);
        cases.push(load.resident(&format!("u16-stack-{frames}-clipped-by-mad")));
    }
    for window in [3, 5] {
        let image = Filter::new(&[side; 2], &[window; 2], Average::Median);
        cases.extend([
            image
                .case::<u8, u8>(U8, &format!("trim/median-{window}x{window}-u8-to-u8"))
                .peer(npp(U8, side, window)),
            image
                .case::<u16, u16>(U16, &format!("trim/median-{window}x{window}-u16-to-u16"))
                .peer(npp(U16, side, window)),
            Filter::new(&[edge; 3], &[window; 3], Average::Median)
                .of_f32(&format!("median-{window}x{window}x{window}"))
                .peer(cupy(&[edge; 3], window)),
        ]);
    }
    let disk = json!({"task": "disk_median", "side": side, "radius": 7});
    let nearest = |dimensions: &[usize]| Filter {
        edge: Edge::Nearest,
        ..Filter::new(dimensions, &[1, 1001], Average::Median)
    };
    cases.extend([
        Filter { is_round: true, ..Filter::new(&[side; 2], &[15; 2], Average::Median) }
            .of_f32("median-disk-of-radius-7")
            .peer(python("CuPy median", disk)),
        Filter::new(&[edge; 3], &[31; 3], Average::Median).of_f32("median-31x31x31").brief(),
        nearest(&[1, len]).of_f32("median-1001-on-one-line"),
        nearest(&[len / 4, 4]).of_f32("median-1001-on-lines-of-4"),
        Filter::new(&[side; 2], &[15; 2], Average::Median).of_f32("median-15x15"),
        Filter::new(&[1, len], &[15; 2], Average::Median).of_f32("median-15x15-on-one-row"),
        Filter::new(&[len / 3, 3], &[15; 2], Average::Median).of_f32("median-15x15-on-3-columns"),
        groups(len, scale.of(1 << 20), Average::Median, "trim/medians-of-2^20-groups"),
        groups(len, 256, BY_MAD, "trim/256-groups-clipped-by-mad"),
        Load(F32, Sets::Segments { len, each: len }, THREE_SIGMA)
            .resident("one-clipped-segment-of-2^24"),
        Load(F32, Sets::Stacks([1, scale.of(27_000_000), 1]), Average::Median)
            .on_slices("median-of-27-million"),
        whole_frame(scale.of(61_000_000)),
    ]);
    cases
}

#[derive(Clone)]
pub struct Filter {
    dimensions: Vec<usize>,
    sides: Vec<usize>,
    average: Average,
    edge: Edge,
    is_round: bool,
}

impl Filter {
    pub fn new(dimensions: &[usize], sides: &[usize], average: Average) -> Self {
        Self {
            dimensions: dimensions.to_vec(),
            sides: sides.to_vec(),
            average,
            edge: Edge::Symmetric,
            is_round: false,
        }
    }

    fn of_f32(&self, name: &str) -> Case {
        self.case::<f32, f32>(F32, &format!("trim/{name}"))
    }

    pub fn case<T: Value, O: Rounded<T>>(&self, samples: Samples<T>, name: &str) -> Case {
        let Self { dimensions, sides, average, edge, is_round } = self.clone();
        Case::new(name, move |bench| {
            let (gpu, host) = (bench.gpu(), (samples.make)(dimensions.iter().product()));
            let (samples, results) = (gpu.upload(&host)?, gpu.zeros::<O>(host.len())?);
            let radius = sides[0] / 2;
            let in_disk = |cell: usize| {
                (cell / sides[0]).abs_diff(radius).pow(2)
                    + (cell % sides[0]).abs_diff(radius).pow(2)
                    <= radius * radius
            };
            let footprint = is_round.then(|| (0..sides[0] * sides[0]).map(in_disk).collect());
            let window = Neighbourhood { footprint, ..Neighbourhood::centered(&sides, edge) };
            let record = |gpu: &Context, encoder: &mut CommandEncoder| {
                let filter = FilterOf::new(gpu, &sides, average).edge(edge);
                if is_round { filter.disk() } else { filter }.record(
                    encoder,
                    &samples,
                    &dimensions,
                    &results,
                    None,
                )
            };
            bench.gpu_time(
                |_| (),
                record,
                |gpu| {
                    let expected = |index| average.of(&window.at(&host, &dimensions, index), None);
                    check_spread(&gpu.read(&results)?, CHECKED_SAMPLES / window.size(), expected)
                },
            )
        })
    }
}

/// What a stack of `f32` is given beside its statistic.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    Mask,
    Weights,
    Deviation,
}

pub fn stack([frames, pixels]: [usize; 2], average: Average, extra: Extra, name: &str) -> Case {
    Case::new(name, move |bench| {
        let (gpu, host, shape) =
            (bench.gpu(), (F32.make)(frames * pixels), Shape::frames(frames, pixels));
        // The first two frames are whole, so that something is always kept.
        let is_masked =
            |at: usize| extra == Extra::Mask && at >= 2 * pixels && host[at].to_bits() % 37 == 0;
        let mask = gpu
            .upload(&data::generate(if extra == Extra::Mask { host.len() } else { 0 }, |at| {
                u8::from(is_masked(at))
            }))?;
        let weights =
            (extra == Extra::Weights).then(|| data::sample(frames, 2, |rng| 0.5 + rng.f64()));
        let measures = &[Measure::Statistic, Measure::Deviation]
            [..if extra == Extra::Deviation { 2 } else { 1 }];
        let (samples, results) = (gpu.upload(&host)?, gpu.zeros::<f32>(measures.len() * pixels)?);
        let record = |gpu: &Context, encoder: &mut CommandEncoder| {
            let stack = StackOf::new(gpu, average).min_count(1).measures(measures);
            match &weights {
                Some(weights) => {
                    stack.weights(weights).record(encoder, &samples, shape, &results, None)
                }
                None if extra == Extra::Mask => {
                    stack.masked().record(encoder, &samples, &mask, shape, &results, None)
                }
                None => stack.record(encoder, &samples, shape, &results, None),
            }
        };
        bench.gpu_time(
            |_| (),
            record,
            |gpu| {
                check_spread(&gpu.read(&results)?[..pixels], CHECKED_SAMPLES / frames, |pixel| {
                    let mut set = oracle::line(&host, [1, frames, pixels], pixel);
                    (0..frames)
                        .filter(|frame| is_masked(frame * pixels + pixel))
                        .for_each(|frame| set[frame] = None);
                    average.weighted(&set, Some(1), weights.as_deref())
                })
            },
        )
    })
}

fn groups(len: usize, count: usize, average: Average, name: &str) -> Case {
    Case::new(name, move |bench| {
        let (gpu, host) = (bench.gpu(), (F32.make)(len));
        let codes = data::sample(len, 2, |rng| rng.u32(..count as u32));
        let (indices, samples, results) =
            (gpu.upload(&codes)?, gpu.upload(&host)?, gpu.zeros::<f32>(count)?);
        let record = |gpu: &Context, encoder: &mut CommandEncoder| {
            GroupStatisticOf::new(gpu, average)
                .record(encoder, count, &indices, &samples, &results, None)
        };
        bench.gpu_time(
            |_| (),
            record,
            |gpu| {
                check_spread(&gpu.read(&results)?, 8, |group| {
                    let own = host.iter().zip(&codes).filter(|&(_, &code)| code as usize == group);
                    average.of(&Vec::from_iter(own.map(|(&sample, _)| Some(sample))), None)
                })
            },
        )
    })
}

/// Clipping drops only the hot pixels of this sky.
fn whole_frame(len: usize) -> Case {
    Case::new("host/clipped-frame-of-61-million", move |bench| {
        let frame = (SKY.make)(len);
        let run =
            |gpu: &Context| StackOf::<u16>::new(gpu, THREE_SIGMA).run(&frame, Shape::flat(len));
        bench.host_time_of_new(run, |results| {
            let sky =
                frame.iter().filter(|&&sample| sample < u16::MAX).map(|&sample| u64::from(sample));
            let mean = (sky.clone().sum::<u64>() as f64 / sky.count() as f64) as f32;
            crate::harness::expect_equal(results, &[mean])
        })
    })
}
