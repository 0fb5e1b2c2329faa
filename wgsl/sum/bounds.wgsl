// Turns sorted keys into the offsets of segments, and reports the bad indices that follow them.
//
// There is a segment for each target or, if `sparse`, for each position: a run of equal keys is the
// segment of its first position, and the segments of its other positions are empty.

struct Params {
    groups: u32,
    updates: u32,
    target_count: u32,
    segments: u32,
    sparse: u32,
    report_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<u32>;

fn keys_below(key: u32) -> u32 {
    var low = 0u;
    var high = params.updates;
    while low < high {
        let middle = low + ((high - low) >> 1u);
        if keys[middle] < key { low = middle + 1u; } else { high = middle; }
    }
    return low;
}

fn start_of(segment: u32) -> u32 {
    if params.sparse == 0u || segment == 0u { return keys_below(segment); }
    let before = keys[segment - 1u];
    if before == params.target_count { return keys_below(before); }
    if segment == params.updates || keys[segment] != before { return segment; }
    return keys_below(before + 1u);
}

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let segment = group * 256u + lane;
    if group >= params.groups || segment > params.segments { return; }
    let start = start_of(segment);
    offsets[segment] = start;

    if segment == params.segments {
        // The sort is stable, so the first bad index after the last segment is the earliest.
        var first_skipped = 0xffffffffu;
        if start < params.updates { first_skipped = order[start]; }
        report[params.report_at] = params.updates - start;
        report[params.report_at + 1u] = first_skipped;
    }
}
