// Turns the positions of each 32 sorted samples into bit planes: bit i of plane p is bit p of sample i's place in its
// tile. A place has two fields of FIELD bits: x and y, or the two halves of x in a tile of one row.

//#import lib/quotient

struct Params {
    chunks: u32,
    by_tile_width: u32,
    // What a step down in the tile adds to a place, beyond what it adds to a position.
    row_gap: u32,
}

var<storage, read> positions: array<vec4u>;
var<storage, read_write> planes: array<vec4u>;

var<private> bits: array<u32, 32>;

// One of the five steps of transposing 32 x 32 bits.
fn swap_blocks(size: u32, mask: u32) {
    //#unroll
    for (var i = 0u; i < 16u; i++) {
        let upper = i + (i & ~(size - 1u));
        let differing = ((bits[upper] >> size) ^ bits[upper + size]) & mask;
        bits[upper] ^= differing << size;
        bits[upper + size] ^= differing;
    }
}

fn kernel(group: u32, thread: u32) {
    let chunk = group * THREADS + thread;
    if chunk >= params.chunks {
        return;
    }
    //#unroll
    for (var quad = 0u; quad < 8u; quad++) {
        let four = positions[8u * chunk + quad];
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            bits[4u * quad + i] = four[i] + quotient(four[i], params.by_tile_width) * params.row_gap;
        }
    }
    swap_blocks(16u, 0x0000ffffu);
    swap_blocks(8u, 0x00ff00ffu);
    swap_blocks(4u, 0x0f0f0f0fu);
    swap_blocks(2u, 0x33333333u);
    swap_blocks(1u, 0x55555555u);
    //#unroll
    for (var i = 0u; i < QUADS; i++) {
        planes[QUADS * chunk + i] = vec4(bits[4u * i], bits[4u * i + 1u], bits[4u * i + 2u], bits[4u * i + 3u]);
    }
}
