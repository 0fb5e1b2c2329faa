// One level of a device-wide exclusive prefix sum: first each tile's total, then the tile itself.

struct Params {
    groups: u32,
    len: u32,
    values_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
//#if TOTALS || SEEDED
@group(0) @binding(2) var<storage, read_write> tile_starts: array<u32>;
//#endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = group_index(id, grid);
    if tile >= params.groups { return; }
    let first = (tile * THREADS + thread) * ITEMS;
    var before: array<u32, ITEMS>;
    var sum = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        before[i] = sum;
        if first + i < params.len { sum += values[params.values_at + first + i]; }
    }
    let scanned = workgroup_scan(thread, sum);
//#if TOTALS
    if thread == 0u { tile_starts[tile] = scanned.total; }
//#else
    var start = scanned.before;
//#if SEEDED
    start += tile_starts[tile];
//#endif
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        if first + i < params.len { values[params.values_at + first + i] = start + before[i]; }
    }
//#endif
}
