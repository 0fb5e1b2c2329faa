//! The tour's trimmed statistics.

use rankfold::{Edge, ImageFilter, Result, Rolling, SegmentStatistic, Shape, Stack};

use super::Call;
use crate::support::digest;
use crate::trim::oracle::{self, Average, Cut, Window};

const TRIMMED: Average = Average::Trimmed(Cut::Fractions(0.2, 0.15));

/// The results and counts of a `Stack`, `Rolling` or `ImageFilter`.
macro_rules! outputs {
    ($call:expr, $operation:expr, $samples:expr, $dimensions:expr, $len:expr) => {{
        let (call, gpu, operation) = ($call, $call.gpu, $operation.min_count(1));
        let shape = Shape::new($dimensions[0], $dimensions[1], $dimensions[2]);
        if call.is_on_slices() {
            let (mut results, mut counts) = (vec![0.0; $len], vec![0; $len]);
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

/// Asks the oracle about some 500 results. Only those of integer samples are `exact`, and digested.
#[track_caller]
fn expect(
    call: Call,
    (results, counts): (Vec<f32>, Vec<u32>),
    average: Average,
    exact: bool,
    samples_of: impl Fn(usize) -> Vec<f32>,
) -> u64 {
    for at in (0..results.len()).step_by((results.len() / 500) | 1) {
        let expected = average.of(&samples_of(at), Some(1));
        assert_eq!(expected.accepts(results[at], exact), Ok(()), "result {at} of {call:?}");
        assert_eq!(counts[at] as usize, expected.count, "count {at} of {call:?}");
    }
    digest(&counts) ^ if exact { digest(&results) } else { 0 }
}

pub async fn stack<const FRAMES: usize>(call: Call<'_>) -> Result<u64> {
    let dimensions = [1, FRAMES, call.len.div_ceil(FRAMES)];
    let samples = call.values(dimensions.iter().product(), |bits| bits as u16);
    let outputs =
        outputs!(call, Stack::new(call.gpu, TRIMMED), &samples, dimensions, dimensions[2]);
    Ok(expect(call, outputs, TRIMMED, true, |at| oracle::line(&samples, dimensions, at)))
}

pub async fn clipped_stack(call: Call<'_>) -> Result<u64> {
    let (clipped, dimensions) = (Average::Clipped(3.0, 3.0), [call.len.div_ceil(24), 24, 1]);
    let samples = call.values(dimensions.iter().product(), |bits| match bits % 40 {
        0 => 1e6,
        1 => f32::NAN,
        _ => (bits >> 48) as f32 / 64.0,
    });
    let outputs =
        outputs!(call, Stack::new(call.gpu, clipped), &samples, dimensions, dimensions[0]);
    Ok(expect(call, outputs, clipped, false, |at| oracle::line(&samples, dimensions, at)))
}

pub async fn rolling<const WINDOW: usize>(call: Call<'_>) -> Result<u64> {
    let average = Average::Winsorized(Cut::Counts(1, 2));
    let (dimensions, samples) = ([1, call.len, 1], call.values(call.len, |bits| bits as i16));
    let rolling = Rolling::new(call.gpu, WINDOW, average);
    let outputs = outputs!(call, rolling, &samples, dimensions, call.len);
    let window = Window::trailing(WINDOW, Edge::Missing);
    Ok(expect(call, outputs, average, true, |at| window.at(&samples, dimensions, at)))
}

pub async fn filter(call: Call<'_>) -> Result<u64> {
    let side = (call.len / 3).isqrt();
    let dimensions = [side, side + 1, 3];
    let samples = call.values(dimensions.iter().product(), |bits| bits as u8);
    let filter = ImageFilter::new(call.gpu, [3, 5], Average::Median);
    let outputs = outputs!(call, filter, &samples, dimensions, samples.len());
    let window = Window::centered([3, 5], Edge::Symmetric);
    Ok(expect(call, outputs, Average::Median, true, |at| window.at(&samples, dimensions, at)))
}

pub async fn segments(call: Call<'_>) -> Result<u64> {
    let (gpu, statistic) = (call.gpu, SegmentStatistic::new(call.gpu, TRIMMED));
    let (offsets, samples) = (call.offsets(), call.values(call.len, |bits| bits as u16));
    let len = offsets.len() - 1;
    let mut outputs = (vec![0.0; len], vec![0; len]);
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
    Ok(expect(call, outputs, TRIMMED, true, |at| segment(at).iter().map(|&x| x.into()).collect()))
}
