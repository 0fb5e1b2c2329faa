// One workgroup looks at a few stretches of the updates, half a tile in all, and declines them all if many go
// to the same range. It also empties the tally and the report.

//#import sum/parts/ranges
//#import lib/bits

struct Params {
    updates: u32,
    // The length of a long run in a whole tile.
    long_from: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read_write> verdict: array<u32>;
var<storage, read_write> tally: array<vec2u>;
var<storage, read_write> report: array<u32>;

var<workgroup> counts: array<atomic<u32>, MOST_RANGES>;
var<workgroup> fullest: atomic<u32>;

fn kernel(group: u32, thread: u32) {
    var own: array<u32, STRETCHES>;
    //#unroll
    for (var i = 0u; i < STRETCHES; i++) {
        let at = params.updates / (2u * STRETCHES) * (2u * i + 1u) + thread;
        own[i] = indices[params.indices_at + min(at, params.updates - 1u)];
    }
    for (var range = thread; range < MOST_RANGES; range += THREADS) {
        atomicStore(&counts[range], 0u);
    }
    if thread == 0u { atomicStore(&fullest, 0u); }
    workgroupBarrier();
    var most = 0u;
    //#unroll
    for (var i = 0u; i < STRETCHES; i++) {
        if own[i] < params.target_count { most = max(most, atomicAdd(&counts[range_of(own[i])], 1u) + 1u); }
    }
    atomicMax(&fullest, most);
    workgroupBarrier();
    if thread == 0u {
        let declines = 2u * atomicLoad(&fullest) >= params.long_from;
        verdict[0] = u32(declines);
        tally[0] = vec2u(select(0u, SIGN_BIT, declines), 0u);
        report[params.report_at] = 0u;
        report[params.report_at + 1u] = ALL_BITS;
    }
}
