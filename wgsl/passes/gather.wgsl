// Copies the row of values that each index names, and reports the indices that name none.

//#import lib/counted
//#import lib/values

struct Params {
    len: u32,
    rows: u32,
    width: u32,
    reporting: u32,
//#if ANY_TYPE
    value: Format,
    result: Format,
//#endif
}

var<storage, read> indices: array<u32>;
var<storage, read_write> report: array<atomic<u32>>;
//#if ANY_TYPE
//#import lib/results
alias Value = vec2u;
//#else
var<storage, read_write> results: array<u32>;
alias Value = u32;
//#endif

fn kernel(group: u32, thread: u32) {
    let end = counted(params.len) * params.width;
    let first = group * ITEMS * THREADS + thread;
    if first >= end { return; }
    var rows: array<u32, ITEMS>;
    var columns: array<u32, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = min(first + i * THREADS, end - 1u);
        let position = at / params.width;
        columns[i] = at - position * params.width;
        rows[i] = indices[params.indices_at + position];
    }
    var own: array<Value, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = value_at(select(0u, rows[i] * params.width + columns[i], rows[i] < params.rows));
    }
    var skipped = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = first + i * THREADS;
        skipped |= u32((at < end) & (rows[i] >= params.rows) & (columns[i] == 0u)) << i;
        if at < end && rows[i] < params.rows {
//#if ANY_TYPE
            store_raw_result(at, own[i]);
//#else
            results[params.results_at + at] = own[i];
//#endif
        }
    }
    if skipped != 0u && params.reporting != 0u {
        atomicAdd(&report[params.report_at], countOneBits(skipped));
        atomicMin(&report[params.report_at + 1u], (first + firstTrailingBit(skipped) * THREADS) / params.width);
    }
}
