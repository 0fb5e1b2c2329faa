//! A whole chain in one encoder, frame after frame.

use rankfold::unstable::{compiled, memory_use};
use rankfold::{
    Compact, Context, Fill, Gather, IndexSumOf, Kernel, PrefixSum, Result, SegmentOffsets,
    SortPairs, wgpu,
};

use super::oracle;
use crate::support::{callers, submit};

const LEN: usize = 20_000;
const BINS: usize = 50;
const FRAMES_UNDER_WAY: u32 = 3;

const CULL: &str = "
@group(0) @binding(0) var<uniform> frame: u32;
@group(0) @binding(1) var<storage, read_write> flags: array<u32>;
@group(0) @binding(2) var<storage, read_write> bins: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&flags) { return; }
    flags[id.x] = u32(id.x % (frame + 1u) == 0u);
    bins[id.x] = id.x * 7u % 50u;
}";

const WEIGH: &str = "
@group(0) @binding(0) var<storage> count: u32;
@group(0) @binding(1) var<storage> kept: array<u32>;
@group(0) @binding(2) var<storage, read_write> weights: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < count { weights[kept[id.x]] = f32(kept[id.x]); }
}";

fn made(gpu: &Context) -> (usize, u64) {
    (compiled(gpu).len(), memory_use(gpu).buffers_created)
}

#[test]
fn a_prepared_chain_compiles_nothing_and_allocates_no_buffer_from_its_first_frame() -> Result<()> {
    let gpu = &callers();
    gpu.release_memory();
    let [flags, bins, kept, keys, count, offsets, starts] =
        [LEN, LEN, LEN, LEN, 1, BINS + 1, LEN].map(|len| gpu.zeros::<u32>(len).unwrap());
    let (weights, sums) = (gpu.zeros::<f32>(LEN)?, gpu.zeros::<f32>(BINS)?);
    let (cull, weigh) = (Kernel::new(gpu, CULL)?, Kernel::new(gpu, WEIGH)?);
    let (compact, fill) = (Compact::new(gpu), Fill::new(gpu));
    let gather = Gather::new(gpu).count_from(&count);
    let sort = SortPairs::new(gpu).key_bits(6).count_from(&count);
    let find = SegmentOffsets::new(gpu).count_from(&count);
    let scan = PrefixSum::new(gpu).count_from(&count);
    let sum = IndexSumOf::<f32>::new(gpu).count_from(&count).with_sources();
    compact.prepare(LEN).and(gather.prepare(LEN)).and(sort.prepare(LEN)).and(scan.prepare(LEN))?;
    find.prepare(LEN, BINS).and(sum.prepare(LEN, BINS)).and(fill.prepare(BINS))?;

    let record = |encoder: &mut wgpu::CommandEncoder, frame: u32| {
        cull.uniform("frame", &frame)
            .bind("flags", &flags)
            .bind("bins", &bins)
            .record(encoder, LEN)?;
        compact.record(encoder, &flags, &kept, &count)?;
        gather.record(encoder, &bins, &kept, &keys)?;
        sort.record(encoder, &keys, &kept)?;
        find.record(encoder, &keys, &offsets)?;
        scan.record(encoder, &keys, &starts, None)?;
        let weighing = weigh.bind("count", &count).bind("kept", &kept).bind("weights", &weights);
        weighing.count_from(&count).record(encoder, LEN)?;
        fill.record(encoder, &sums, frame as f32)?;
        sum.record(encoder, &sums, &keys, &kept, &weights)
    };
    let prepared = made(gpu);
    for first in (0..30).step_by(FRAMES_UNDER_WAY as usize) {
        submit(gpu, |encoder| {
            (first..first + FRAMES_UNDER_WAY).try_for_each(|at| record(encoder, at))
        })?;
        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_eq!(made(gpu), prepared, "frame {first}");
    }

    let mut seen = Vec::from_iter((0..LEN as u32).step_by(30).map(|at| (at * 7 % 50, at)));
    seen.sort();
    let (sorted_keys, order): (Vec<u32>, Vec<u32>) = seen.iter().copied().unzip();
    let total =
        |bin| seen.iter().filter(|it| it.0 == bin).map(|it| it.1).sum::<u32>() as f32 + 29.0;
    assert_eq!(gpu.read(&kept)?[..seen.len()], order);
    assert_eq!(gpu.read(&offsets)?, oracle::offsets(&sorted_keys, 0, BINS));
    assert_eq!(gpu.read(&starts)?[..seen.len()], oracle::prefix_sums(&sorted_keys, None, false).0);
    assert_eq!(gpu.read(&sums)?, Vec::from_iter((0..BINS as u32).map(total)));
    Ok(())
}
