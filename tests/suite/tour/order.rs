//! The tour's sorts, ranks and top-k.

use rankfold::{Argsort, Rank, RankSort, Result, Shape, Sort, SortPairs, Ties, TopK, f16};

use super::Call;
use crate::order::oracle::{self, Direction, Layout, TestKey};

/// A quarter are ties among both zeros, both signs of NaN and subnormals, or the integers' extremes.
fn keys<K: TestKey>(call: Call, len: usize) -> Vec<K> {
    call.values(len, |bits| {
        let bits = match bits % 4 {
            0 => [0, 1 << 63, u64::MAX, u64::MAX >> 1, 1 << 32][(bits >> 8) as usize % 256 % 5],
            _ => bits,
        };
        bytemuck::pod_read_unaligned(&bits.to_le_bytes()[8 - size_of::<K>()..])
    })
}

/// Runs a `Sort` or a `RankSort` on a whole array.
macro_rules! sort_in_place {
    ($call:expr, $sort:expr, $keys:expr, $direction:expr) => {{
        let (call, sort, keys) = ($call, $sort, $keys);
        let mut sorted = keys.clone();
        if call.is_on_slices() {
            sort.run_async(&mut sorted).await?;
        } else {
            let array = call.gpu.upload(&keys)?;
            call.record(sort.prepare_async(keys.len()), |encoder| sort.record(encoder, &array))
                .await?;
            sorted = call.gpu.read_async(&array).await?;
        }
        let sources = oracle::sorted(&keys, &Layout::Whole, $direction).sources;
        Ok(call.expect(&sorted, &oracle::gathered(&keys, &sources)))
    }};
}

pub async fn sort(call: Call<'_>) -> Result<u64> {
    let sort = Sort::<f32>::new(call.gpu).descending();
    sort_in_place!(call, sort, keys(call, call.len), Direction::DOWN)
}

pub async fn rank_sort(call: Call<'_>) -> Result<u64> {
    let sort = RankSort::<i32>::new(call.gpu);
    sort_in_place!(call, sort, keys(call, call.len.min(2100)), Direction::UP)
}

pub async fn sort_halves(call: Call<'_>) -> Result<u64> {
    sort_in_place!(
        call,
        Sort::new(call.gpu).descending(),
        keys::<f16>(call, call.len),
        Direction::DOWN
    )
}

pub async fn sort_pairs(call: Call<'_>) -> Result<u64> {
    let (gpu, sort, keys) = (call.gpu, SortPairs::<u64>::new(call.gpu), keys(call, call.len));
    let (mut sorted, mut payloads) = (keys.clone(), Vec::from_iter(0..call.len as u32));
    if call.is_on_slices() {
        sort.run_async(&mut sorted, &mut payloads).await?;
    } else {
        let arrays = (gpu.upload(&keys)?, gpu.upload(&payloads)?);
        call.record(sort.prepare_async(call.len), |encoder| {
            sort.record(encoder, &arrays.0, &arrays.1)
        })
        .await?;
        (sorted, payloads) = (gpu.read_async(&arrays.0).await?, gpu.read_async(&arrays.1).await?);
    }
    let sources = oracle::sorted(&keys, &Layout::Whole, Direction::UP).sources;
    Ok(call.expect(&sorted, &oracle::gathered(&keys, &sources)) ^ call.expect(&payloads, &sources))
}

async fn argsort<K: TestKey>(call: Call<'_>, sort: Argsort<K>, layout: Layout) -> Result<u64> {
    let len = if let Layout::Along(shape) = layout { shape.elements() } else { call.len };
    let keys = keys(call, len);
    let positions = if call.is_on_slices() {
        sort.run_async(&keys).await?
    } else {
        let (input, output) = (call.gpu.upload(&keys)?, call.gpu.zeros(len)?);
        call.record(sort.prepare_async(len), |encoder| sort.record(encoder, &input, &output))
            .await?;
        call.gpu.read_async(&output).await?
    };
    Ok(call.expect(&positions, &oracle::sorted(&keys, &layout, Direction::UP).positions))
}

pub async fn argsort_along_an_axis(call: Call<'_>) -> Result<u64> {
    let shape = Shape::frames(call.len / 3, 3);
    argsort(call, Argsort::<i32>::new(call.gpu).along(shape), Layout::Along(shape)).await
}

pub async fn argsort_segments(call: Call<'_>) -> Result<u64> {
    let sort = Argsort::<f64>::new(call.gpu).segments(&call.offsets());
    argsort(call, sort, Layout::Segments(call.offsets())).await
}

pub async fn argsort_counted(call: Call<'_>) -> Result<u64> {
    let count = call.len as u32 / 3 * 2;
    let sort = Argsort::<u32>::new(call.gpu).count_from(&call.gpu.upload(&[count])?);
    argsort(call, sort, Layout::Counted(count)).await
}

async fn ranks(call: Call<'_>, ties: Ties, unit: f64) -> Result<u64> {
    let (rank, keys) = (Rank::<f32>::new(call.gpu).ties(ties), keys(call, call.len));
    let ranks = if call.is_on_slices() {
        rank.run_async(&keys).await?
    } else {
        let (input, output) = (call.gpu.upload(&keys)?, call.gpu.zeros(call.len)?);
        call.record(rank.prepare_async(call.len), |encoder| rank.record(encoder, &input, &output))
            .await?;
        let widen = |word| if word == 0 { f64::NAN } else { f64::from(word) * unit };
        call.gpu.read_async(&output).await?.into_iter().map(widen).collect()
    };
    Ok(call.expect(&ranks, &oracle::ranks(&keys, &Layout::Whole, false, ties)))
}

pub async fn average_ranks(call: Call<'_>) -> Result<u64> {
    ranks(call, Ties::Average, 0.5).await
}

pub async fn dense_ranks(call: Call<'_>) -> Result<u64> {
    ranks(call, Ties::Dense, 1.0).await
}

pub async fn top_k(call: Call<'_>) -> Result<u64> {
    let (gpu, k) = (call.gpu, call.len.div_ceil(100));
    let (top, keys) = (TopK::<f32>::new(gpu, k), keys(call, call.len));
    let (values, positions) = if call.is_on_slices() {
        top.run_async(&keys).await?
    } else {
        let (input, values, positions) = (gpu.upload(&keys)?, gpu.zeros(k)?, gpu.zeros(k)?);
        let record = |encoder: &mut _| top.record(encoder, &input, &values, &positions);
        call.record(top.prepare_async(call.len), record).await?;
        (gpu.read_async(&values).await?, gpu.read_async(&positions).await?)
    };
    let first = &oracle::sorted(&keys, &Layout::Whole, Direction::DOWN).sources[..k];
    Ok(call.expect(&values, &oracle::gathered(&keys, first)) ^ call.expect(&positions, first))
}
