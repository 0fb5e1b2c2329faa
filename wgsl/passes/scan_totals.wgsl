// The first half of a device-wide prefix sum: the total of each tile. Those past a count get none, which could
// only change what is past the count too.

//#import lib/counted
//#import lib/values

struct Params {
    len: u32,
    tiles: u32,
//#if FLAGS
    // The bits of a flag's upper word that can make it other than 0.
    upper_bits: u32,
//#else
    row_len: u32,
//#endif
//#if ANY_TYPE
    value: Format,
//#endif
}

var<storage, read_write> tile_totals: array<u32>;
// Of flags, a word for each thread, with a bit for each of its own. Of values, the part of each tile's total that
// lies before the last row that starts in it.
var<storage, read_write> notes: array<u32>;

var<workgroup> sums: array<atomic<u32>, 2>;

fn term_at(at: u32) -> u32 {
//#if ANY_TYPE
    let raw = value_at(at);
    return u32((raw.x | (raw.y & params.upper_bits)) != 0u);
//#else
//#if FLAGS
    return u32((value_at(at) & params.upper_bits) != 0u);
//#else
    return value_at(at);
//#endif
//#endif
}

fn kernel(group: u32, thread: u32) {
    // From the end, so that the second half begins with what is still in the cache.
    let tile = params.tiles - 1u - group;
    let len = counted(params.len);
    if tile * TILE >= len { return; }
    let first = tile * TILE + thread;
    var own: array<u32, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = term_at(min(first + i * THREADS, len - 1u));
    }
    if thread < 2u { atomicStore(&sums[thread], 0u); }
    workgroupBarrier();

//#if !FLAGS
    let last_row = (tile * TILE + TILE - 1u) / params.row_len * params.row_len;
//#endif
    var sum = 0u;
    var note = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let term = select(0u, own[i], first + i * THREADS < len);
        sum += term;
//#if FLAGS
        note |= term << i;
//#else
        note += select(0u, term, first + i * THREADS < last_row);
//#endif
    }
    atomicAdd(&sums[0], sum);
//#if FLAGS
    notes[tile * THREADS + thread] = note;
//#else
    if note != 0u { atomicAdd(&sums[1], note); }
//#endif
    workgroupBarrier();
    if thread == 0u {
        tile_totals[tile] = atomicLoad(&sums[0]);
//#if !FLAGS
        notes[tile] = atomicLoad(&sums[1]);
//#endif
    }
}
