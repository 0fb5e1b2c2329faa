// Counts digits in a block of tiles. Writes what precedes each tile within the block, and the
// block's total.

//#import sort/parts/radix_passes
//#import sort/parts/radix_tiles

struct Params {
    finds_varying: u32,
    order: u32,
}

var<storage, read_write> before_tile: array<u32>;
var<storage, read_write> before_block: array<u32>;
var<storage, read_write> found_varying: array<atomic<u32>>;

var<workgroup> counts: array<atomic<u32>, DIGITS>;
var<workgroup> block_varying: atomic<u32>;

// Gives the bits in which the key differs from `first`.
fn tally(raw: Key, first: Key) -> Key {
    let key = ordered(raw, params.order);
    atomicAdd(&counts[digit_of(key, params.shift)], 1u);
    return key ^ first;
}

// There is a thread for each digit.
fn kernel(block: u32, thread: u32) {
    if is_past_count(0u) { return; }
    let start = block * tiles_a_block();
    let end = min(start + tiles_a_block(), tiles_to_count());
    if start >= end || this_pass().only_moves { return; }
    atomicStore(&counts[thread], 0u);
    if thread == 0u { atomicStore(&block_varying, 0u); }
    let first_key = ordered(keys[params.keys_at], params.order);
    var differing = Key();
    for (var index = start; index < end; index++) {
        let tile = locate(index);
        let first = params.keys_at + tile.start + thread;
        var own: array<Key, TILE / DIGITS>;
        if tile.len == TILE {
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                own[i] = keys[first + i * DIGITS];
            }
        } else if tile.len != 0u {
            // One load after another would keep every later kernel waiting for this tile.
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                own[i] = keys[first - thread + min(thread + i * DIGITS, tile.len - 1u)];
            }
        }
        workgroupBarrier();
        before_tile[index * DIGITS + thread] = atomicLoad(&counts[thread]);
        workgroupBarrier();
        if tile.len == TILE {
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                differing |= tally(own[i], first_key);
            }
        } else {
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                if thread + i * DIGITS < tile.len { differing |= tally(own[i], first_key); }
            }
        }
    }
    if params.finds_varying != 0u {
        var digits = 0u;
        for (var digit = 0u; digit < select(4u, 8u, WIDE); digit++) {
            digits |= u32(digit_of(differing, 8u * digit) != 0u) << digit;
        }
        atomicOr(&block_varying, digits);
    }
    workgroupBarrier();
    before_block[block * DIGITS + thread] = atomicLoad(&counts[thread]);
    if params.finds_varying != 0u && thread == 0u { atomicOr(&found_varying[0], atomicLoad(&block_varying)); }
}
