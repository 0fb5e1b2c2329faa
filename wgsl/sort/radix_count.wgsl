// Counts digits in a block of tiles. Writes what precedes each tile within the block, and the
// block's total.

//#import sort/parts/radix_tiles

struct Params {
    block_tiles: u32,
    shift: u32,
    order: u32,
}

var<storage, read_write> before_tile: array<u32>;
var<storage, read_write> before_block: array<u32>;

var<workgroup> counts: array<atomic<u32>, DIGITS>;

// There is a thread for each digit.
fn kernel(block: u32, thread: u32) {
    atomicStore(&counts[thread], 0u);
    // The sums are wanted after the last tile too.
    let end = min((block + 1u) * params.block_tiles, params.tiles + 1u);
    for (var index = block * params.block_tiles; index < end; index++) {
        let tile = locate(index);
        let first = params.keys_at + tile.start + thread;
        var own: array<Key, TILE / DIGITS>;
        if tile.len == TILE {
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                own[i] = keys[first + i * DIGITS];
            }
        }
        workgroupBarrier();
        before_tile[index * DIGITS + thread] = atomicLoad(&counts[thread]);
        workgroupBarrier();
        if tile.len == TILE {
            //#unroll
            for (var i = 0u; i < TILE / DIGITS; i++) {
                atomicAdd(&counts[digit_of(ordered(own[i], params.order), params.shift)], 1u);
            }
        } else {
            for (var at = 0u; at + thread < tile.len; at += DIGITS) {
                atomicAdd(&counts[digit_of(ordered(keys[first + at], params.order), params.shift)], 1u);
            }
        }
    }
    workgroupBarrier();
    before_block[block * DIGITS + thread] = atomicLoad(&counts[thread]);
}
