//! The tour's trimmed statistics.

use rankfold::{
    Edge, Element, FilterOf, GroupStatisticOf, ImageFilterOf, Measure, Result, RollingOf, Rounded,
    SegmentStatisticOf, Shape, Stack, StackOf, Value,
};

use super::Call;
use crate::support::digest;
use crate::trim::oracle::{self, Average, Clipping, Cut, Expected, Method, Neighbourhood, Window};

type Outputs<O> = (Vec<O>, Vec<u32>);

const TRIMMED: Average = Average::Trimmed(Cut::Fractions(0.2, 0.15));

/// The results and counts of a stack, a rolling window or an image filter.
macro_rules! outputs {
    ($call:expr, $operation:expr, $samples:expr, $dimensions:expr, $len:expr) => {{
        let shape = Shape::new($dimensions[0], $dimensions[1], $dimensions[2]);
        outputs!(on shape; $call, $operation, $samples, $len)
    }};
    (on $shape:expr; $call:expr, $operation:expr, $samples:expr, $len:expr) => {{
        let (call, gpu, operation, shape) = ($call, $call.gpu, $operation.min_count(1), $shape);
        if call.is_on_slices() {
            let (mut results, mut counts) = (bytemuck::zeroed_vec($len), vec![0; $len]);
            operation.run_into_async($samples, shape, &mut results, Some(&mut counts)).await?;
            (results, counts)
        } else {
            let (input, results, counts) =
                (gpu.upload($samples)?, gpu.zeros($len)?, gpu.zeros($len)?);
            let record =
                |encoder: &mut _| operation.record(encoder, &input, shape, &results, Some(&counts));
            call.record(operation.prepare_async(shape), record).await?;
            (gpu.read_async(&results).await?, gpu.read_async(&counts).await?)
        }
    }};
}

/// Asks the oracle about some 200 results.
#[track_caller]
fn expect<T: Element, O: Element>(
    call: Call,
    outputs: Outputs<O>,
    average: Average,
    samples_of: impl Fn(usize) -> Vec<Option<T>>,
) -> u64 {
    expect_measures(call, outputs, |at| average.of(&samples_of(at), Some(1)))
}

/// The results have a plane for each of the first measures.
#[track_caller]
fn expect_measures<O: Element>(
    call: Call,
    (results, counts): Outputs<O>,
    expected: impl Fn(usize) -> Expected,
) -> u64 {
    for at in (0..counts.len()).step_by((counts.len() / 200) | 1) {
        let expected = expected(at);
        for (measure, plane) in results.chunks(counts.len()).enumerate() {
            assert_eq!(
                expected.accepts_measure(measure, plane[at]),
                Ok(()),
                "result {at} of {call:?}"
            );
        }
        assert!(
            expected.is_doubtful || counts[at] as usize == expected.count,
            "count {at} of {call:?}"
        );
    }
    digest(&counts) ^ digest(&results)
}

pub async fn stack<T: Value, O: Rounded<T>, const FRAMES: usize>(call: Call<'_>) -> Result<u64> {
    let dimensions = [1, FRAMES, call.len.div_ceil(FRAMES)];
    let samples = call.numbers::<T>(dimensions.iter().product());
    let outputs = outputs!(
        call,
        StackOf::<T, O>::new(call.gpu, TRIMMED),
        &samples,
        dimensions,
        dimensions[2]
    );
    Ok(expect(call, outputs, TRIMMED, |at| oracle::line(&samples, dimensions, at)))
}

/// A driver must not fuse the product and the sum.
pub async fn scaled_stack(call: Call<'_>) -> Result<u64> {
    let dimensions = [call.len.div_ceil(24), 24, 1];
    let samples = call.values(dimensions.iter().product(), |bits| bits as u16);
    let scale = call.values(24, |bits| (bits >> 40) as f32 / 9e6);
    let offset = Vec::from_iter(scale.iter().map(|scale| scale * -30_000.0));
    let stack = Stack::new(call.gpu, TRIMMED).scale(&scale).offset(&offset);
    let outputs = outputs!(call, stack, &samples, dimensions, dimensions[0]);
    let scaled = |at: usize, frame: usize| {
        Some(f32::from(samples[24 * at + frame]) * scale[frame] + offset[frame])
    };
    Ok(expect(call, outputs, TRIMMED, |at| (0..24).map(|frame| scaled(at, frame)).collect()))
}

pub async fn clipped_stack(call: Call<'_>) -> Result<u64> {
    let (clipped, dimensions) = (Average::clipped(3.0, 3.0), [call.len.div_ceil(24), 24, 1]);
    let samples = call.values(dimensions.iter().product(), |bits| match bits % 40 {
        0 => 1e6,
        1 => f32::NAN,
        _ => (bits >> 48) as f32 / 64.0,
    });
    let outputs =
        outputs!(call, Stack::new(call.gpu, clipped), &samples, dimensions, dimensions[0]);
    Ok(expect(call, outputs, clipped, |at| oracle::line(&samples, dimensions, at)))
}

pub async fn weighted_stack(call: Call<'_>) -> Result<u64> {
    let dimensions = [1, 9, call.len.div_ceil(9)];
    let samples = call.values(dimensions.iter().product(), |bits| bits as u8 % 16);
    let weights = call.values(9, |bits| (bits >> 11) as f64 / 3e15);
    let stack = StackOf::<u8, f64>::new(call.gpu, TRIMMED).weights(&weights).missing(3);
    let outputs = outputs!(call, stack, &samples, dimensions, dimensions[2]);
    Ok(expect_measures(call, outputs, |at| {
        let line = oracle::line(&samples, dimensions, at).into_iter();
        TRIMMED.weighted(
            &Vec::from_iter(line.map(|sample| sample.filter(|&x| x != 3))),
            Some(1),
            Some(&weights),
        )
    }))
}

/// At the tour's greatest length, its cuts come from tallies.
pub async fn one_stack(call: Call<'_>) -> Result<u64> {
    let (quantile, dimensions) = (Average::Quantile(0.37, Method::Linear), [1, call.len, 1]);
    let samples = call.numbers::<f32>(call.len);
    let outputs =
        outputs!(call, StackOf::<f32, f64>::new(call.gpu, quantile), &samples, dimensions, 1);
    Ok(expect(call, outputs, quantile, |at| oracle::line(&samples, dimensions, at)))
}

pub async fn volume(call: Call<'_>) -> Result<u64> {
    let dimensions = [3, call.len.div_ceil(27), 9];
    let samples = call.numbers::<f32>(dimensions.iter().product());
    let footprint = Vec::from_iter((0..36).map(|cell| cell % 5 != 1));
    let filter = FilterOf::<f32>::new(call.gpu, &[3, 4, 3], Average::Mad).footprint(&footprint);
    let outputs = outputs!(on &dimensions[..]; call, filter, &samples, samples.len());
    let window = Neighbourhood {
        footprint: Some(footprint),
        ..Neighbourhood::centered(&[3, 4, 3], Edge::Symmetric)
    };
    Ok(expect(call, outputs, Average::Mad, |at| window.at(&samples, &dimensions, at)))
}

/// Every measure, to the last bit of an `f64`.
pub async fn clipped_groups(call: Call<'_>) -> Result<u64> {
    use Measure::{Deviation, LowerBound, Median, Statistic, UpperBound};
    let clipped = Average::Clipped(Clipping {
        by_mad: true,
        around_mean: call.len < 100,
        ..Clipping::new(2.5, 3.0)
    });
    let (gpu, groups, samples) = (call.gpu, 8, call.numbers::<f32>(call.len));
    let (indices, mask) = (
        call.values(call.len, |bits| (bits | 128).trailing_zeros()),
        call.values(call.len, |bits| bits % 11 == 0),
    );
    let measures = [Statistic, Median, Deviation, LowerBound, UpperBound];
    let statistic =
        GroupStatisticOf::<f32, f64>::new(gpu, clipped).min_count(1).measures(&measures).masked();
    let mut outputs = (vec![0.0; measures.len() * groups], vec![0; groups]);
    if call.is_on_slices() {
        statistic
            .run_into_async(groups, &indices, &samples, &mask, &mut outputs.0, Some(&mut outputs.1))
            .await?;
    } else {
        let inputs = (
            gpu.upload(&indices)?,
            gpu.upload(&samples)?,
            gpu.upload(bytemuck::cast_slice(&mask))?,
        );
        let (results, counts) = (gpu.zeros(outputs.0.len())?, gpu.zeros(groups)?);
        let record = |encoder: &mut _| {
            statistic.record(
                encoder,
                groups,
                &inputs.0,
                &inputs.1,
                &inputs.2,
                &results,
                Some(&counts),
            )
        };
        call.record(statistic.prepare_async(call.len, groups), record).await?;
        outputs = (gpu.read_async(&results).await?, gpu.read_async(&counts).await?);
    }
    Ok(expect_measures(call, outputs, |group| {
        let own = (0..call.len).filter(|&at| indices[at] as usize == group && !mask[at]);
        clipped.of(&Vec::from_iter(own.map(|at| Some(samples[at]))), Some(1))
    }))
}

pub async fn rolling<T: Value, O: Rounded<T>, const WINDOW: usize>(call: Call<'_>) -> Result<u64> {
    let average = Average::Winsorized(Cut::Counts(1, 2));
    let (dimensions, samples) = ([1, call.len, 1], call.numbers::<T>(call.len));
    let rolling = RollingOf::<T, O>::new(call.gpu, WINDOW, average);
    let outputs = outputs!(call, rolling, &samples, dimensions, call.len);
    let window = Window::trailing(WINDOW, Edge::Missing);
    Ok(expect(call, outputs, average, |at| window.at(&samples, dimensions, at)))
}

pub async fn filter<T: Value, O: Rounded<T>>(call: Call<'_>) -> Result<u64> {
    let side = (call.len / 3).isqrt();
    let dimensions = [side, side + 1, 3];
    let samples = call.numbers::<T>(dimensions.iter().product());
    let filter = ImageFilterOf::<T, O>::new(call.gpu, [2, 4], Average::Median);
    let outputs = outputs!(call, filter, &samples, dimensions, samples.len());
    let window = Window::centered([2, 4], Edge::Symmetric);
    Ok(expect(call, outputs, Average::Median, |at| window.at(&samples, dimensions, at)))
}

pub async fn segments<T: Value, O: Rounded<T>>(call: Call<'_>) -> Result<u64> {
    let (gpu, statistic) =
        (call.gpu, SegmentStatisticOf::<T, O>::new(call.gpu, TRIMMED).min_count(1));
    let (offsets, samples) = (call.offsets(), call.numbers::<T>(call.len));
    let len = offsets.len() - 1;
    let mut outputs = (bytemuck::zeroed_vec(len), vec![0; len]);
    if call.is_on_slices() {
        statistic.run_into_async(&offsets, &samples, &mut outputs.0, Some(&mut outputs.1)).await?;
    } else {
        let inputs = (gpu.upload(&offsets)?, gpu.upload(&samples)?);
        let (results, counts) = (gpu.zeros(len)?, gpu.zeros(len)?);
        let record = |encoder: &mut _| {
            statistic.record(encoder, &inputs.0, &inputs.1, &results, Some(&counts))
        };
        call.record(statistic.prepare_async(len, call.len), record).await?;
        outputs = (gpu.read_async(&results).await?, gpu.read_async(&counts).await?);
    }
    let segment = |at: usize| &samples[offsets[at] as usize..offsets[at + 1] as usize];
    Ok(expect(call, outputs, TRIMMED, |at| segment(at).iter().copied().map(Some).collect()))
}
