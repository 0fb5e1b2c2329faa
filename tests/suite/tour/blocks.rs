//! The tour's building blocks, and a kernel of the caller's.

use std::future::ready;

use rankfold::{
    Compact, Element, Fill, Gather, IndexSumOf, Kernel, PrefixSum, Result, SegmentOffsets,
};

use super::{Call, Way};
use crate::blocks::oracle;
use crate::sums::oracle::by_index;

pub async fn prefix_sum(call: Call<'_>) -> Result<u64> {
    let (gpu, row_len) = (call.gpu, call.len / 3);
    let (scan, values) = (PrefixSum::new(gpu).rows(row_len), call.numbers(3 * row_len));
    let (sums, totals) = if call.is_on_slices() {
        scan.run_async(&values).await?
    } else {
        let (input, sums, totals) = (gpu.upload(&values)?, gpu.zeros(values.len())?, gpu.zeros(3)?);
        let record = |encoder: &mut _| scan.record(encoder, &input, &sums, Some(&totals));
        call.record(scan.prepare_async(values.len()), record).await?;
        (gpu.read_async(&sums).await?, gpu.read_async(&totals).await?)
    };
    let expected = oracle::prefix_sums(&values, Some(row_len), false);
    Ok(call.expect(&[sums, totals].concat(), &[expected.0, expected.1].concat()))
}

pub async fn compact<T: Element + From<bool>>(call: Call<'_>) -> Result<u64> {
    let (gpu, compact) = (call.gpu, Compact::<T>::new(call.gpu));
    let flags = call.values(call.len, |bits| T::from(bits % 3 == 0));
    let positions = if call.is_on_slices() {
        compact.run_async(&flags).await?
    } else {
        let (input, positions, found) = (gpu.upload(&flags)?, gpu.zeros(call.len)?, gpu.zeros(1)?);
        let record = |encoder: &mut _| compact.record(encoder, &input, &positions, &found);
        call.record(compact.prepare_async(call.len), record).await?;
        let found = gpu.read_async(&found).await?[0] as usize;
        gpu.read_async(&positions.slice(..found)?).await?
    };
    Ok(call.expect(&positions, &oracle::flagged(&flags)))
}

/// The last row is filled, and an index past the end leaves it so.
pub async fn gather<T: Element>(call: Call<'_>) -> Result<u64> {
    let (gpu, gather) = (call.gpu, Gather::<T>::new(call.gpu).width(3).skip_bad());
    let (values, mut indices) =
        (call.numbers(3 * 20), call.values(call.len, |bits| (bits % 20) as u32));
    indices.push(20);
    let mut results = vec![values[0]; 3 * indices.len()];
    let expected = oracle::gathered(&results, &values, &indices, 3);
    if call.is_on_slices() {
        gather.run_into_async(&values, &indices, &mut results).await?;
    } else {
        let (arrays, fill) = (
            (gpu.upload(&values)?, gpu.upload(&indices)?, gpu.zeros(results.len())?),
            Fill::new(gpu),
        );
        let prepare = async {
            fill.prepare_async(results.len()).await.and(gather.prepare_async(indices.len()).await)
        };
        let record = |encoder: &mut _| {
            fill.record(encoder, &arrays.2, values[0])?;
            gather.record(encoder, &arrays.0, &arrays.1, &arrays.2)
        };
        call.record(prepare, record).await?;
        results = gpu.read_async(&arrays.2).await?;
    }
    Ok(call.expect(&results, &expected))
}

pub async fn offsets(call: Call<'_>) -> Result<u64> {
    let (gpu, find) = (call.gpu, SegmentOffsets::<u64>::new(call.gpu).shift(56));
    let mut keys = call.numbers(call.len);
    keys.sort_unstable();
    let offsets = if call.is_on_slices() {
        find.run_async(&keys, 200).await?
    } else {
        let (input, offsets) = (gpu.upload(&keys)?, gpu.zeros(201)?);
        let record = |encoder: &mut _| find.record(encoder, &input, &offsets);
        call.record(find.prepare_async(call.len, 200), record).await?;
        gpu.read_async(&offsets).await?
    };
    Ok(call.expect(&offsets, &oracle::offsets(&keys, 56, 200)))
}

/// Recorded, two thirds of the updates count, and their indices and sources share a buffer with the sums.
pub async fn sum_with_sources<const WIDTH: usize>(call: Call<'_>) -> Result<u64> {
    let (gpu, len, taken) = (call.gpu, call.len, call.len * 2 / 3);
    let sum = IndexSumOf::<f32>::new(gpu).width(WIDTH);
    let [indices, sources] =
        [0, 32].map(|shift| call.values(len, |bits| (bits >> shift) as u32 % 19));
    let (values, mut sums) = (call.numbers(19 * WIDTH), vec![0.0; 19 * WIDTH]);
    let messages = oracle::gathered(&vec![0.0; taken * WIDTH], &values, &sources, WIDTH);
    let expected = by_index::<f32, rankfold::sum::Sum>(&sums, &indices[..taken], &messages, WIDTH);
    if call.is_on_slices() {
        sum.with_sources()
            .run_async(&mut sums, &indices[..taken], &sources[..taken], &values)
            .await?;
    } else {
        let pool =
            gpu.upload(&[indices, sources, vec![taken as u32], vec![0; sums.len()]].concat())?;
        let (indices, sources) = (pool.slice(..len)?, pool.slice(len..2 * len)?);
        let (results, values) = (pool.slice(2 * len + 1..)?.cast()?, gpu.upload(&values)?);
        let sum = sum.count_from(&pool.slice(2 * len..=2 * len)?).with_sources();
        let record = |encoder: &mut _| sum.record(encoder, &results, &indices, &sources, &values);
        call.record(sum.prepare_async(len, 19), record).await?;
        sums = gpu.read_async(&results).await?;
    }
    Ok(call.expect(&sums, &expected))
}

/// Each workgroup's values, last first, and scaled.
pub const REVERSE: &str = "
@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<uniform> scale: u32;
var<workgroup> held: array<u32, 9>;

@compute @workgroup_size(9)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    held[thread] += values[id.x];
    workgroupBarrier();
    values[id.x] = held[8u - thread] * scale;
}";

pub async fn own_kernel(call: Call<'_>) -> Result<u64> {
    let (gpu, len) = (call.gpu, call.len / 9 * 9);
    let mut values = call.numbers::<u32>(len);
    let reversed = values.chunks(9).flat_map(|group| group.iter().rev());
    let expected = Vec::from_iter(reversed.map(|value| value.wrapping_mul(3)));
    let kernel = match call.way {
        Way::Deferred(_) => Kernel::new(gpu, REVERSE)?,
        Way::Async | Way::Recorded => Kernel::new_async(gpu, REVERSE).await?,
    };
    let scaled = kernel.uniform("scale", &3u32);
    if call.is_on_slices() {
        scaled.bind("values", &mut values).run_async(len).await?;
    } else {
        let (array, count) = (gpu.upload(&values)?, gpu.upload(&[len as u32])?);
        let counted = scaled.bind("values", &array).count_from(&count);
        call.record(ready(Ok(())), |encoder| counted.record(encoder, 2 * len)).await?;
        values = gpu.read_async(&array).await?;
    }
    Ok(call.expect(&values, &expected))
}
