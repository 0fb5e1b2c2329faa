// Copies a tile of updates with those of each range together, and notes which digits the values reach.

//#import sum/parts/ranges
//#import sum/parts/reducer

struct Params {
    updates: u32,
    thorough: u32,
    long_from: u32,
    tiles: u32,
    groups: u32,
    // The bits that a sum can have above those of its greatest value, with one for the sign.
    headroom: u32,
}

var<storage, read> verdict: array<u32>;
var<storage, read> indices: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read_write> split_updates: array<vec2u>;
// For each tile and range, the start of the run in the tile, with its length above that.
var<storage, read_write> runs: array<u32>;
var<storage, read_write> tally: array<atomic<u32>>;
var<storage, read_write> report: array<atomic<u32>>;

const TILE = THREADS * ITEMS;

alias Words = array<u32, ITEMS>;

var<workgroup> tile_words: array<u32, TILE>;
// Each range's count, then its first slot. One more takes what goes nowhere.
var<workgroup> range_slots: array<atomic<u32>, MOST_RANGES + 1u>;
var<workgroup> slots_taken: atomic<u32>;
var<workgroup> words_reached: atomic<u32>;
var<workgroup> skipped: atomic<u32>;
var<workgroup> first_skipped: atomic<u32>;

// NONE for padding and for a bad index.
fn load_indices(first: u32) -> Words {
    var own: Words;
    var bad = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = first + i * THREADS;
        let index = indices[params.indices_at + min(at, params.updates - 1u)];
        bad |= select(0u, 1u << i, (at < params.updates) & (index >= params.target_count));
        own[i] = select(NONE, index, (at < params.updates) & (index < params.target_count));
    }
    if bad != 0u {
        atomicAdd(&skipped, countOneBits(bad));
        atomicMin(&first_skipped, first + firstTrailingBit(bad) * THREADS);
    }
    return own;
}

// A bit for the digit of the lowest bit that a finite value has, one for the highest digit that a sum of them
// can reach, and the last for infinities and NaN.
fn words_of(own: Words) -> u32 {
    var lowest = NONE;
    var highest = 0u;
    var has_infinities = false;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let field = max(exponent_field(own[i]), 1u);
        let is_term = (field != 255u) & !is_zero_float(own[i]);
        has_infinities |= field == 255u;
        lowest = min(lowest, select(NONE, field + firstTrailingBit(own[i] | 0x800000u), is_term));
        highest = max(highest, select(0u, field, is_term));
    }
    let ends = (vec2u(lowest, highest + 23u + params.headroom) + EXPONENT_TO_PLACE) / 32u;
    return select((1u << ends.x) | (1u << ends.y), 0u, highest == 0u) | (u32(has_infinities) << DIGITS);
}

// Gives a range its slots.
fn note_run(tile: u32, range: u32) {
    let count = atomicLoad(&range_slots[range]);
    let start = atomicAdd(&slots_taken, count);
    atomicStore(&range_slots[range], start);
    runs[(tile << params.range_bits) + range] = start | (count << 16u);
    if count >= params.long_from { atomicAdd(&tally[0], count); }
}

fn split(tile: u32, thread: u32) {
    let first = tile * TILE + thread;
    var targets = load_indices(first);
    //#unroll
    for (var turn = 0u; turn < MOST_RANGES / THREADS; turn++) {
        atomicStore(&range_slots[turn * THREADS + thread], 0u);
    }
    if thread == 0u {
        atomicStore(&slots_taken, 0u);
        atomicStore(&words_reached, 0u);
    }
    workgroupBarrier();
    var slots: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        slots[i] = atomicAdd(&range_slots[select(range_of(targets[i]), MOST_RANGES, targets[i] == NONE)], u32(targets[i] != NONE));
    }
    var own: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = values[params.values_at + min(first + i * THREADS, params.updates - 1u)];
    }
    workgroupBarrier();

    //#unroll
    for (var turn = 0u; turn < MOST_RANGES / THREADS; turn++) {
        let range = turn * THREADS + thread;
        if (range >> params.range_bits) == 0u { note_run(tile, range); }
    }
    workgroupBarrier();

    // If anything goes nowhere, the last slot is free for it.
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        slots[i] = select(slots[i] + atomicLoad(&range_slots[range_of(targets[i])]), TILE - 1u, targets[i] == NONE);
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        tile_words[slots[i]] = seat_of(targets[i]) << PLACE_BITS;
    }
    atomicOr(&words_reached, words_of(own));
    workgroupBarrier();
    let reached = atomicLoad(&words_reached);
    let has_infinities = (reached >> DIGITS) != 0u;
    if thread == 0u { atomicOr(&tally[1], reached); }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        targets[i] = tile_words[i * THREADS + thread];
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        tile_words[slots[i]] = own[i];
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let bits = tile_words[i * THREADS + thread];
        var update = vec2u(place_of(bits), u32(with_sign_of(mantissa_of(bits), bits)));
        if has_infinities && exponent_field(bits) == 255u { update = vec2u(NO_PLACE, infinities(bits)); }
        split_updates[first + i * THREADS] = vec2u(targets[i] + update.x, update.y);
    }
}

// A workgroup takes several tiles, since fewer cost less where the survey has declined.
fn kernel(group: u32, thread: u32) {
    if verdict[0] != 0u && params.thorough == 0u { return; }
    if thread == 0u {
        atomicStore(&skipped, 0u);
        atomicStore(&first_skipped, NONE);
    }
    workgroupBarrier();
    for (var tile = group; tile < params.tiles; tile += params.groups) {
        split(tile, thread);
    }
    if thread == 0u && atomicLoad(&skipped) != 0u {
        atomicAdd(&report[params.report_at], atomicLoad(&skipped));
        atomicMin(&report[params.report_at + 1u], atomicLoad(&first_skipped));
    }
}
