//! The tour's reductions by index and by segment.

use std::future::ready;

use rankfold::sum::{
    Gives, IndexReduce, IndexReduceOf, Number, Reduction, SegmentReduce, SegmentReduceOf, Sum,
};
use rankfold::unstable::{self, knobs, tuned};
use rankfold::{
    Context, Element, IndexCount, IndexSum, IndexSumOf, PartialTotals, Result, SegmentCount, Value,
};

use super::{Call, Way};
use crate::sums::oracle::{self, bits};
use crate::sums::rules::Rules;

/// As floats they are finite, of either sign, and a few are subnormal.
fn numbers<T: Element>(call: Call, len: usize) -> Vec<T> {
    call.values(len, |bits| bytemuck::cast(bits as u32 & 0x8fff_ffff))
}

/// The number of targets, and indices that favour the low ones.
fn indices(call: Call) -> (usize, Vec<u32>) {
    let targets = call.len.div_ceil(7);
    (targets, call.values(call.len, |bits| ((bits >> 40) as u32 % targets as u32) >> (bits % 8)))
}

pub async fn by_index<T: Number, R: Reduction<T>, const WIDTH: usize>(
    call: Call<'_>,
) -> Result<u64> {
    let (gpu, reduce) = (call.gpu, IndexReduce::<T, R>::new(call.gpu).width(WIDTH));
    let (targets, indices) = indices(call);
    let (old, values) = (numbers(call, targets * WIDTH), numbers(call, call.len * WIDTH));
    let mut results = old.clone();
    if call.is_on_slices() {
        reduce.run_async(&mut results, &indices, &values).await?;
    } else {
        let arrays = (gpu.upload(&old)?, gpu.upload(&indices)?, gpu.upload(&values)?);
        let record = |encoder: &mut _| reduce.record(encoder, &arrays.0, &arrays.1, &arrays.2);
        call.record(reduce.prepare_async(call.len, targets), record).await?;
        results = gpu.read_async(&arrays.0).await?;
    }
    Ok(call.expect(&results, &oracle::by_index::<T, R>(&old, &indices, &values, WIDTH)))
}

pub async fn any_by_index<T: Value, R: Gives<T, O>, O: Value>(call: Call<'_>) -> Result<u64> {
    let (gpu, reduce) = (call.gpu, IndexReduceOf::<T, R, O>::new(call.gpu).skip_nan());
    let (targets, indices) = indices(call);
    let (old, values) = (call.numbers(targets), call.numbers(call.len));
    let mut results = old.clone();
    if call.is_on_slices() {
        reduce.run_async(&mut results, &indices, &values).await?;
    } else {
        let arrays = (gpu.upload(&old)?, gpu.upload(&indices)?, gpu.upload(&values)?);
        let record = |encoder: &mut _| reduce.record(encoder, &arrays.0, &arrays.1, &arrays.2);
        call.record(reduce.prepare_async(call.len, targets), record).await?;
        results = gpu.read_async(&arrays.0).await?;
    }
    let rules = Rules { skips_nan: true, ..Rules::of::<T, R, O>() };
    Ok(call.expect(&bits(&results), &rules.by_index(&bits(&old), &indices, &bits(&values), 1)))
}

pub async fn any_by_segment<T: Value, R: Gives<T, O>, O: Value>(call: Call<'_>) -> Result<u64> {
    let (gpu, reduce) = (call.gpu, SegmentReduceOf::<T, R, O>::new(call.gpu));
    let (offsets, values) = (call.offsets(), call.numbers(call.len));
    let results = if call.is_on_slices() {
        reduce.run_async(&offsets, &values).await?
    } else {
        let arrays = (gpu.upload(&offsets)?, gpu.upload(&values)?, gpu.zeros(offsets.len() - 1)?);
        let record = |encoder: &mut _| reduce.record(encoder, &arrays.0, &arrays.1, &arrays.2);
        call.record(reduce.prepare_async(call.len, arrays.2.len()), record).await?;
        gpu.read_async(&arrays.2).await?
    };
    Ok(call
        .expect(&bits(&results), &Rules::of::<T, R, O>().by_segment(&offsets, &bits(&values), 1)))
}

pub async fn count_by_index(call: Call<'_>) -> Result<u64> {
    let (count, (targets, indices)) = (IndexCount::new(call.gpu), indices(call));
    let mut counts = vec![0; targets];
    if call.is_on_slices() {
        count.run_async(&mut counts, &indices).await?;
    } else {
        let (output, input) = (call.gpu.zeros(targets)?, call.gpu.upload(&indices)?);
        let record = |encoder: &mut _| count.record(encoder, &output, &input);
        call.record(count.prepare_async(call.len, targets), record).await?;
        counts = call.gpu.read_async(&output).await?;
    }
    let expected = oracle::by_index::<u32, Sum>(&vec![0; targets], &indices, &vec![1; call.len], 1);
    Ok(call.expect(&counts, &expected))
}

pub async fn planned(call: Call<'_>) -> Result<u64> {
    let (gpu, sum, (targets, indices)) = (call.gpu, IndexSum::<f32>::new(call.gpu), indices(call));
    let (old, values) = (vec![0.0; targets], numbers(call, call.len));
    let mut sums = old.clone();
    if call.is_on_slices() {
        sum.run_planned_async(&mut sums, &sum.plan_async(&indices, targets).await?, &values)
            .await?;
    } else {
        let arrays = (gpu.upload(&old)?, gpu.upload(&indices)?, gpu.upload(&values)?);
        let record = |encoder: &mut _| {
            let plan = sum.record_plan(encoder, &arrays.1, targets)?;
            sum.record_planned(encoder, &arrays.0, &plan, &arrays.2)
        };
        call.record(ready(Ok(())), record).await?;
        sums = gpu.read_async(&arrays.0).await?;
    }
    Ok(call.expect(&sums, &oracle::by_index::<f32, Sum>(&old, &indices, &values, 1)))
}

pub async fn by_segment<T: Number, R: Reduction<T>>(call: Call<'_>) -> Result<u64> {
    let (gpu, reduce) = (call.gpu, SegmentReduce::<T, R>::new(call.gpu));
    let (offsets, values) = (call.offsets(), numbers(call, call.len));
    let results = if call.is_on_slices() {
        reduce.run_async(&offsets, &values).await?
    } else {
        let arrays = (gpu.upload(&offsets)?, gpu.upload(&values)?, gpu.zeros(offsets.len() - 1)?);
        let record = |encoder: &mut _| reduce.record(encoder, &arrays.0, &arrays.1, &arrays.2);
        call.record(reduce.prepare_async(call.len, arrays.2.len()), record).await?;
        gpu.read_async(&arrays.2).await?
    };
    Ok(call.expect(&results, &oracle::by_segment::<T, R>(&offsets, &values, 1)))
}

/// The methods that only large or wide sums reach by themselves. `gpu` has run nothing yet.
pub async fn every_path(gpu: &Context) {
    use knobs::sum::*;
    fn call(gpu: &Context, len: usize) -> Call<'_> {
        Call { gpu, way: Way::Recorded, len }
    }
    // The survey declines these skewed indices with the usual margin.
    for margin in [LONG_RUN_MARGIN.default, 1 << 20] {
        let sizes = [(RANGES_FROM_UPDATES, 1), (RANGES_FROM_TARGETS, 1), (LONG_RUN_MARGIN, margin)];
        by_index::<f32, Sum, 1>(call(&tuned(gpu, &sizes), 60_000)).await.unwrap();
    }
    by_segment::<f32, Sum>(call(&tuned(gpu, &[(PIECE_THREADS, 16)]), 60_000)).await.unwrap();
    for few in [0, FEW_UPDATES.default] {
        let gpu = &tuned(gpu, &[(METHOD, 3), (FEW_UPDATES, few)]);
        let (call, sum) = (call(gpu, 300), IndexSum::<f32>::new(gpu).width(67));
        let indices = call.values(call.len, |bits| bits as u32 % 500);
        let (old, values) = (numbers(call, 500 * 67), numbers(call, call.len * 67));
        let mut sums = old.clone();
        sum.run_async(&mut sums, &indices, &values).await.unwrap();
        call.expect(&sums, &oracle::by_index::<f32, Sum>(&old, &indices, &values, 67));
    }
    let (call, mut totals) = (call(gpu, 9000), PartialTotals::new(9000, 1).unwrap());
    let (indices, values) = (indices(call).1, call.numbers::<f64>(call.len));
    IndexSumOf::<f64>::new(gpu).accumulate_async(&mut totals, &indices, &values).await.unwrap();
    let expected = Rules::of::<f64, Sum, f64>().by_index(&[0; 9000], &indices, &bits(&values), 1);
    call.expect(&bits::<f64>(&totals.sums().unwrap()), &expected);
    let ran = format!("{:?}", unstable::compiled(gpu));
    let has_ranges = gpu.device().limits().max_compute_invocations_per_workgroup >= 512;
    assert_eq!(ran.contains("RangeAdd"), has_ranges);
    assert!(ran.contains("LoneRows") && ran.contains("SortFew"), "{ran}");
}

pub async fn count_by_segment(call: Call<'_>) -> Result<u64> {
    let (count, offsets) = (SegmentCount::new(call.gpu), call.offsets());
    let counts = if call.is_on_slices() {
        count.run_async(&offsets).await?
    } else {
        let (input, output) = (call.gpu.upload(&offsets)?, call.gpu.zeros(offsets.len() - 1)?);
        let record = |encoder: &mut _| count.record(encoder, &input, &output);
        call.record(count.prepare_async(output.len()), record).await?;
        call.gpu.read_async(&output).await?
    };
    Ok(call.expect(&counts, &oracle::by_segment::<u32, Sum>(&offsets, &vec![1; call.len], 1)))
}
