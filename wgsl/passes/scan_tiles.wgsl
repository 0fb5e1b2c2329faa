// The second half of a device-wide prefix sum: each tile goes on from the totals before it. Sums wrap, so those of
// a row are differences of the whole array's. The sums of flags say where their positions go.

//#import lib/counted
//#import lib/scan
//#if APART
//#import lib/values
//#endif

struct Params {
    len: u32,
    has_totals: u32,
//#if !FLAGS
    row_len: u32,
    inclusive: u32,
//#endif
}

var<storage, read> tile_starts: array<u32>;
// From scan_totals.wgsl.
var<storage, read> notes: array<u32>;
var<storage, read_write> results: array<u32>;
var<storage, read_write> totals: array<u32>;

alias Words = array<u32, ITEMS>;

// ITEMS is odd, so that neither neighbours nor runs of it meet in a bank.
var<workgroup> before_in_tile: array<u32, TILE>;

// Neighbouring threads hold neighbouring terms.
fn load(tile: u32, thread: u32, len: u32) -> Words {
    var own: Words;
//#if FLAGS
    let flags = notes[tile * THREADS + thread];
//#endif
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
//#if FLAGS
        own[i] = (flags >> i) & 1u;
//#else
        let at = min(tile * TILE + i * THREADS + thread, len - 1u);
//#if APART
        own[i] = value_at(at);
//#else
        own[i] = results[params.results_at + at];
//#endif
//#endif
    }
    return own;
}

// Fills `before_in_tile`, and gives the tile's total.
fn scan_tile(thread: u32, own: Words) -> u32 {
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        before_in_tile[i * THREADS + thread] = own[i];
    }
    workgroupBarrier();
    var before: Words;
    var sum = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        before[i] = sum;
        sum += before_in_tile[thread * ITEMS + i];
    }
    let scanned = workgroup_scan(thread, sum);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        before_in_tile[thread * ITEMS + i] = scanned.before + before[i];
    }
    workgroupBarrier();
    return scanned.total;
}

fn kernel(tile: u32, thread: u32) {
    let len = counted(params.len);
    let first = tile * TILE;
    if (len | tile | thread) == 0u && params.has_totals != 0u { totals[params.totals_at] = 0u; }
    if first >= len { return; }
    let own = load(tile, thread, len);
//#if FLAGS
    let start = select(0u, tile_starts[tile], tile != 0u);
    let total = scan_tile(thread, own);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let slot = i * THREADS + thread;
        if own[i] != 0u { results[params.results_at + start + before_in_tile[slot]] = first + slot; }
    }
    if thread == 0u && len - first <= TILE { totals[params.totals_at] = start + total; }
//#else
    // What the row that runs into this tile has so far.
    let row_tile = (first - first % params.row_len) / TILE;
    let carried = tile_starts[tile] - tile_starts[row_tile] - notes[row_tile];
    scan_tile(thread, own);
    let step = THREADS % params.row_len;
    var column = (first + thread) % params.row_len;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let slot = i * THREADS + thread;
        let in_tile = before_in_tile[slot] - before_in_tile[slot - min(column, slot)];
        let before = in_tile + select(0u, carried, column > slot);
        if first + slot < len {
            results[params.results_at + first + slot] = before + own[i] * params.inclusive;
            let ends_row = column + 1u == params.row_len || first + slot + 1u == len;
            if ends_row && params.has_totals != 0u { totals[params.totals_at + (first + slot) / params.row_len] = before + own[i]; }
        }
        column = min(column + step, column + step - params.row_len);
    }
//#endif
}
