// Ranks. MAP copies the mapped keys, which are then sorted with their positions. HEADS marks where
// a run of ties ends (dense ranks scan those marks), and ASSIGN gives each key its rank.

//#import codes/TieRank
//#import lib/keys
//#import sort/parts/offsets

struct Params {
    total: u32,
    // The length of a row, or 0 for segments.
    len: u32,
    segments: u32,
    order: u32,
    ties: u32,
    // The positions whose ranks are written in this sweep.
    first_swept: u32,
    swept: u32,
}

var<storage, read> positions: array<u32>;
var<storage, read_write> sorted: array<Key>;
var<storage, read_write> runs_before: array<u32>;
//#if MAP
var<storage, read> keys: array<Key>;
//#endif
//#if ASSIGN
var<storage, read_write> ranks: array<u32>;
//#endif

// The start and end of the line that holds `at`. They are equal if none does.
fn line_of(at: u32) -> vec2u {
    if params.len != 0u { return at - at % params.len + vec2u(0u, params.len); }
    let after = first_offset_past(at, 0u, params.segments + 1u);
    if after == 0u || after > params.segments { return vec2u(); }
    return min(vec2u(offset_of(after - 1u), offset_of(after)), vec2u(params.total));
}

// The number of ties next to `at`, in the direction of `sign` (1 or -1), of `room` at most. Strides
// double and then halve, so that a short run costs little.
fn ties_beside(at: u32, sign: u32, room: u32) -> u32 {
    let key = sorted[at];
    var found = 0u;
    var stride = 1u;
    while stride <= room - found && same(sorted[at + sign * (found + stride)], key) {
        found += stride;
        stride *= 2u;
    }
    for (stride /= 2u; stride > 0u; stride /= 2u) {
        if stride <= room - found && same(sorted[at + sign * (found + stride)], key) { found += stride; }
    }
    return found;
}

fn rank_of(at: u32, line: vec2u) -> u32 {
    let ordinal = at - line.x + 1u;
    if is_of_floats(params.order) && same(sorted[at], nan_key(params.order) & counted_bits(params.order)) { return 0u; }
    if params.ties == TIES_DENSE { return runs_before[at] - runs_before[line.x] + 1u; }
    var lowest = ordinal;
    var highest = ordinal;
    if params.ties == TIES_AVERAGE || params.ties == TIES_MIN { lowest -= ties_beside(at, ALL_BITS, at - line.x); }
    if params.ties == TIES_AVERAGE || params.ties == TIES_MAX { highest += ties_beside(at, 1u, line.y - 1u - at); }
    // An average is given doubled. Otherwise one of the two is still the ordinal rank.
    return lowest + highest - select(ordinal, 0u, params.ties == TIES_AVERAGE);
}

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    if at >= params.total { return; }
//#if MAP
    sorted[at] = ordered(keys[params.keys_at + at], params.order);
//#endif
//#if HEADS
    runs_before[at] = u32(!same(sorted[at], sorted[min(at + 1u, params.total - 1u)]));
//#endif
//#if ASSIGN
    if positions[at] - params.first_swept >= params.swept { return; }
    let line = line_of(at);
    if at < line.x || at >= line.y || positions[at] >= line.y - line.x { return; }
    ranks[params.ranks_at + line.x + positions[at]] = rank_of(at, line);
//#endif
}
