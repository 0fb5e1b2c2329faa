// One level of a device-wide exclusive prefix sum: first each tile's total, then the tile itself.

//#import lib/scan

struct Params {
    len: u32,
}

var<storage, read_write> values: array<u32>;
//#if TOTALS || SEEDED
var<storage, read_write> tile_starts: array<u32>;
//#endif

fn kernel(tile: u32, thread: u32) {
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
