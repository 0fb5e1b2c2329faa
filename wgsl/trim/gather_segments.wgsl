// Copies the samples of segments or of groups to scratch for sorting.

//#import lib/offsets
//#import trim/parts/gaps
//#import trim/parts/rows

struct Params {
    len: u32,
    segments: u32,
    grouped: u32,
}

var<storage, read> offsets: array<u32>;
// If `grouped`, where each sample comes from.
var<storage, read> order: array<u32>;

fn offset_of(segment: u32) -> u32 {
    return offsets[params.offsets_at + segment];
}

fn kernel(group: u32, thread: u32) {
    let position = group * THREADS + thread;
    if position >= params.len {
        return;
    }
    var index = params.samples_at + position;
    if params.grouped != 0u { index = params.samples_at + order[position]; }
    let sample = sample_at(index);
    let is_gap = is_sentinel(sample) | is_masked(index);
    rows[position] = select(sample, MISSING, is_gap);
    if !is_gap && is_greatest(sample) && position >= offset_of(0u) && position < offset_of(params.segments) {
        atomicAdd(&greatest[segment_at(position, params.segments)], 1u);
    }
}
