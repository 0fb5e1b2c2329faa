//! When kernels are compiled, and on which thread.

use fastrand::Rng;
use pollster::block_on;
use rankfold::unstable::{self, compiled};
use rankfold::{
    Context, Edge, ImageFilter, IndexMean, Rank, Result, SegmentStatistic, Shape, Sort, Stack,
    Statistic, TopK, wgpu,
};

use crate::support::open;
use crate::tour::{Call, STOPS, WAYS};

#[test]
fn async_methods_compile_on_other_threads() {
    for way in WAYS {
        let gpu = &open(unstable::Options::default());
        for stop in STOPS.iter().step_by(5) {
            block_on((stop.run)(Call { gpu, way, len: 10_000 })).unwrap();
        }
        let (all, own) = (compiled(gpu), std::thread::current().id());
        assert!(all.len() > 9 && all.iter().all(|&(_, thread)| thread != own), "{way:?}: {all:?}");
    }
}

/// Records at `sizes` and at many smaller ones, into an encoder that is never submitted.
#[track_caller]
fn assert_nothing_compiles<const N: usize>(
    sizes: [usize; N],
    prepare: impl Fn(&Context) -> Result<()>,
    record: impl Fn(&Context, &mut wgpu::CommandEncoder, [usize; N]) -> Result<()>,
) {
    let (gpu, mut rng) = (&open(unstable::Options::default()), Rng::with_seed(1));
    prepare(gpu).unwrap();
    let prepared = compiled(gpu).len();
    for _ in 0..300 {
        let smaller = sizes.map(|size| (size as f64 + 2.0).powf(rng.f64()) as usize - 1);
        record(gpu, &mut gpu.device().create_command_encoder(&Default::default()), smaller)
            .unwrap();
        assert_eq!(compiled(gpu).len(), prepared, "{smaller:?}");
    }
}

#[test]
fn after_preparing_up_to_a_size_no_smaller_one_compiles() {
    assert_nothing_compiles(
        [100_000],
        |gpu| Sort::<u32>::new(gpu).prepare_up_to(100_000),
        |gpu, encoder, [len]| Sort::<u32>::new(gpu).record(encoder, &gpu.zeros(len)?),
    );
    assert_nothing_compiles(
        [100_000],
        |gpu| {
            Rank::<f32>::new(gpu)
                .prepare_up_to(100_000)
                .and(TopK::<f32>::new(gpu, 1).prepare_up_to(100_000))
        },
        |gpu, encoder, [len]| {
            Rank::<f32>::new(gpu).record(encoder, &gpu.zeros(len)?, &gpu.zeros(len)?)?;
            TopK::<f32>::new(gpu, 1).record(
                encoder,
                &gpu.zeros(len.max(1))?,
                &gpu.zeros(1)?,
                &gpu.zeros(1)?,
            )
        },
    );
    assert_nothing_compiles(
        [100_000, 1 << 22],
        |gpu| IndexMean::<f32>::new(gpu).prepare_up_to(100_000, 1 << 22),
        |gpu, encoder, [updates, targets]| {
            IndexMean::<f32>::new(gpu).record(
                encoder,
                &gpu.zeros(targets)?,
                &gpu.zeros(updates)?,
                &gpu.zeros(updates)?,
            )
        },
    );
}

#[test]
fn nor_does_a_smaller_shape() {
    let stack = |gpu: &Context| Stack::<f32>::new(gpu, Statistic::Median);
    assert_nothing_compiles(
        [40, 9],
        |gpu| stack(gpu).prepare_up_to(Shape::frames(40, 9)),
        |gpu, encoder, [frames, pixels]| {
            let samples =
                gpu.zeros(frames * pixels + 1)?.slice(frames % 2..frames * pixels + frames % 2)?;
            stack(gpu).record(
                encoder,
                &samples,
                Shape::frames(frames, pixels),
                &gpu.zeros(pixels)?,
                None,
            )
        },
    );
    let filter =
        |gpu: &Context| ImageFilter::<u8>::new(gpu, [9, 9], Statistic::Median).edge(Edge::Missing);
    assert_nothing_compiles(
        [90, 90],
        |gpu| filter(gpu).prepare_up_to(Shape::rows(90, 90)),
        |gpu, encoder, [height, width]| {
            let (image, results) = (gpu.zeros(height * width)?, gpu.zeros(height * width)?);
            filter(gpu).record(encoder, &image, Shape::rows(height, width), &results, None)
        },
    );
    let medians = |gpu: &Context| SegmentStatistic::<u8>::new(gpu, Statistic::Median);
    assert_nothing_compiles(
        [50_000, 99],
        |gpu| medians(gpu).prepare_up_to(50_000, 99),
        |gpu, encoder, [len, segments]| {
            medians(gpu).record(
                encoder,
                &gpu.zeros(segments + 1)?,
                &gpu.zeros(len)?,
                &gpu.zeros(segments)?,
                None,
            )
        },
    );
}
