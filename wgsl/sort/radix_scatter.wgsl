// Moves one tile's keys to their places for one digit. They are put in order in workgroup memory
// first, so that neighbouring threads write neighbouring words.
//
// Either ranking supplies `kernel`, `Worker`, `rank_digits`, and `put` and `take` for an array of
// TILE words in workgroup memory.

//#import sort/parts/payload
//#import sort/parts/radix_passes
//#import sort/parts/radix_tiles
//#if SUBGROUPS
//#import sort/parts/radix_rank_ballots
//#else
//#import sort/parts/radix_rank_splits
//#endif

struct Params {
    // Not zero where so few blocks are not worth a scan, and their totals are added up here.
    unscanned_blocks: u32,
    order: u32,
    // If this is not `order`, keys are written mapped, and this is their order from then on.
    written_order: u32,
    write_keys: u32,
}

var<storage, read> before_tile: array<u32>;
var<storage, read> before_block: array<u32>;
var<storage, read_write> sorted_keys: array<Key>;
//#if PAYLOAD
var<storage, read> payloads: array<u32>;
var<storage, read_write> sorted_payloads: array<u32>;
//#endif

alias Words = array<u32, ITEMS>;

// Added to a key's slot in the ordered tile, this gives its place in the line.
var<workgroup> digit_shifts: array<u32, DIGITS>;

// How often a digit occurs: in this tile, in its whole line, and in the line's earlier tiles.
struct DigitCounts {
    tile: u32,
    line: u32,
    earlier: u32,
}

// How often a digit occurs before each of four tiles.
fn counted_before(tiles: vec4u, digit: u32) -> vec4u {
    let blocks = tiles / tiles_a_block();
    var counted = vec4u();
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        counted[i] = before_tile[tiles[i] * DIGITS + digit];
    }
    if params.unscanned_blocks == 0u {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            counted[i] += before_block[blocks[i] * DIGITS + digit];
        }
    }
    for (var first = 0u; first < params.unscanned_blocks; first += 8u) {
        //#unroll
        for (var i = 0u; i < 8u; i++) {
            let total = before_block[min(first + i, params.unscanned_blocks - 1u) * DIGITS + digit];
            counted += select(vec4u(), vec4u(total), vec4u(first + i) < blocks);
        }
    }
    return counted;
}

fn digit_counts(index: u32, tile: Tile, digit: u32) -> DigitCounts {
    let end_tile = tile.first_tile + (tile.line_len + TILE - 1u) / TILE;
    let before = counted_before(vec4u(tile.first_tile, index, index + 1u, end_tile), digit);
    return DigitCounts(before.z - before.y, before.w - before.x, before.y - before.x);
}

//#if PAYLOAD
fn load_payloads(tile: Tile, first: u32, stride: u32) -> Words {
    var loaded: Words;
    let start = params.payloads_at + tile.start;
    if params.payload == PAYLOAD_NUMBERED {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            loaded[i] = tile.start - tile.line_start + params.origin + first + i * stride;
        }
    } else if tile.len == TILE {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            loaded[i] = payloads[start + first + i * stride];
        }
    } else {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            loaded[i] = payloads[start + min(first + i * stride, tile.len - 1u)];
        }
    }
    return loaded;
}
//#endif

// A thread's elements are `worker.first + i * stride` of the tile. Full tiles have code of their
// own, because a condition around each load or store keeps them from overlapping.
fn scatter(index: u32, worker: Worker, stride: u32) {
    if is_past_count(index * TILE) { return; }
    let tile = locate(index);
    let role = this_pass();
    if tile.len == 0u || role.is_left_out { return; }
    let full = tile.len == TILE;
    let thread = worker.thread;

    var own_keys: array<Key, ITEMS>;
    if full {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own_keys[i] = keys[params.keys_at + tile.start + worker.first + i * stride];
        }
    } else {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own_keys[i] = keys[params.keys_at + tile.start + min(worker.first + i * stride, tile.len - 1u)];
        }
    }
    var counts = DigitCounts();
    if thread < DIGITS && !role.only_moves { counts = digit_counts(index, tile, thread); }

    var slots: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let key = ordered(own_keys[i], params.order);
        slots[i] = digit_of(key, params.shift);
//#if FLOATS
        own_keys[i] = select(key, own_keys[i], params.written_order == params.order);
//#endif
    }
    if !full {
        // Padding has the last digit and the last positions, so it takes the last slots.
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            slots[i] = select(DIGITS - 1u, slots[i], worker.first + i * stride < tile.len);
        }
    }
    if role.only_moves {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            slots[i] = worker.first + i * stride;
        }
        if thread < DIGITS { digit_shifts[thread] = tile.start - tile.line_start; }
    } else {
        rank_digits(worker, stride, counts, &slots);
    }

//#if WIDE
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        put(slots[i], own_keys[i].x);
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_keys[i].x = take(i * THREADS + thread);
    }
    workgroupBarrier();
//#endif
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
//#if WIDE
        put(slots[i], own_keys[i].y);
//#else
        put(slots[i], own_keys[i]);
//#endif
    }
//#if PAYLOAD
    let own_payloads = load_payloads(tile, worker.first, stride);
//#endif
    workgroupBarrier();

    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
//#if WIDE
        own_keys[i].y = take(i * THREADS + thread);
//#else
        own_keys[i] = take(i * THREADS + thread);
//#endif
    }
    var places: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let digit = digit_of(ordered(own_keys[i], params.written_order), params.shift);
        // The clamp keeps a device whose subgroups misbehave inside the line while it is checked.
        places[i] = min(digit_shifts[digit] + i * THREADS + thread, tile.line_len - 1u);
    }
    let key_start = params.sorted_keys_at + tile.line_start;
    if params.write_keys != 0u {
        if full {
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                sorted_keys[key_start + places[i]] = own_keys[i];
            }
        } else {
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                if i * THREADS + thread < tile.len { sorted_keys[key_start + places[i]] = own_keys[i]; }
            }
        }
    }
//#if PAYLOAD
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        put(slots[i], own_payloads[i]);
    }
    workgroupBarrier();
    let payload_start = params.sorted_payloads_at + tile.line_start;
    if full {
        var moved: Words;
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            moved[i] = take(i * THREADS + thread);
        }
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            sorted_payloads[payload_start + places[i]] = moved[i];
        }
    } else {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            let slot = i * THREADS + thread;
            if slot < tile.len { sorted_payloads[payload_start + places[i]] = take(slot); }
        }
    }
//#endif
}
