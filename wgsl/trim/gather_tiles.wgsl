// Copies the tiles of some blocks into rows for sorting. A row is padded with missing samples to whole chunks of 32.

//#import lib/quotient
//#import trim/parts/edges

struct Params {
    first_block: u32,
    blocks: u32,
    tile_len: u32,
    row_len: u32,
}

var<storage, read_write> rows: array<Sample>;

fn kernel(group: u32, thread: u32) {
    let view = params.view;
    let piece = (group * THREADS + thread) / 32u;
    let pieces = (params.row_len + PIECE - 1u) / PIECE;
    let row = piece / pieces;
    if row >= params.blocks {
        return;
    }
    let corner = block_corner(params.first_block + row);
    let start = (piece - row * pieces) * PIECE;
    for (var index = start + thread % 32u; index < min(start + PIECE, params.row_len); index += 32u) {
        let y = quotient(index, view.by_tile_width);
        let sample = window_corner(Place(corner.y + y, corner.x + index - y * view.tile_width, corner.channel));
        rows[row * params.row_len + index] = select(MISSING, sample, index < params.tile_len);
    }
}
