// Selection of the first k keys of each row by chunks.
//
// Cut a row into chunks and take the k whose best keys go first. Those k keys go before every key
// of every other chunk, so the answer lies in the chunks taken. BEST finds each chunk's best key,
// GATHER lays the chunks taken end to end, and TAKE reads off the first k of a sorted row.

//#import lib/keys

struct Params {
    threads: u32,
    len: u32,
    k: u32,
    chunk_shift: u32,
    chunks: u32,
    // The threads that share a chunk are 2^team_shift.
    team_shift: u32,
//#if TAKE
    // The length of a row of `sorted`, and whether it indexes the chunks taken or the row itself.
    sorted_len: u32,
    through_chunks: u32,
    write_values: u32,
//#endif
    order: u32,
}

var<storage, read> keys: array<Key>;
var<storage, read_write> values: array<Key>;
//#if !BEST
// The chunks taken from each row, in rising order.
var<storage, read> taken: array<u32>;

fn position_in_row(row: u32, candidate: u32) -> u32 {
    let chunk = taken[row * params.k + (candidate >> params.chunk_shift)];
    return (chunk << params.chunk_shift) + (candidate & low_bits(params.chunk_shift));
}
//#endif
//#if TAKE
var<storage, read> sorted: array<u32>;
var<storage, read_write> positions: array<u32>;
//#endif

// A short last chunk is padded with the last key, which loses every tie.
fn key_or_padding(row: u32, position: u32) -> Key {
    let raw = keys[params.keys_at + row * params.len + min(position, params.len - 1u)];
    return select(LAST_KEY, ordered(raw, params.order), position < params.len);
}

//#if BEST
var<workgroup> bests: array<Key, THREADS>;
//#endif

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
//#if BEST
    let team = 1u << params.team_shift;
    let chunk = min(at, params.threads - 1u) >> params.team_shift;
    let row = chunk / params.chunks;
    let first = ((chunk % params.chunks) << params.chunk_shift) + (at & (team - 1u));
    var best = LAST_KEY;
    for (var step = 0u; step < (1u << params.chunk_shift); step += 4u * team) {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            best = lesser(best, key_or_padding(row, first + step + i * team));
        }
    }
    bests[thread] = best;
    workgroupBarrier();
    if at < params.threads && (at & (team - 1u)) == 0u {
        for (var i = 1u; i < team; i++) {
            best = lesser(best, bests[thread + i]);
        }
        values[params.values_at + chunk] = best;
    }
//#endif
//#if GATHER
    if at >= params.threads { return; }
    let row = (at >> params.chunk_shift) / params.k;
    values[params.values_at + at] = key_or_padding(row, position_in_row(row, at - ((row * params.k) << params.chunk_shift)));
//#endif
//#if TAKE
    if at >= params.threads { return; }
    let row = at / params.k;
    var position = sorted[row * params.sorted_len + at % params.k];
    if params.through_chunks != 0u { position = position_in_row(row, position); }
    positions[params.positions_at + at] = position;
    if params.write_values != 0u { values[params.values_at + at] = keys[params.keys_at + row * params.len + position]; }
//#endif
}
