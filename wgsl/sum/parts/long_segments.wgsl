// What short.wgsl and pieces.wgsl tell each other of the segments that are longer than a piece. Each such segment
// has a row of cells.

//#import lib/bits

struct Params {
    piece_bits: u32,
    // A stretch is 2 to this power pieces.
    stretch_bits: u32,
    cell_rows: u32,
    cell_count: u32,
    // Whether there is a row of cells for each segment, or else for each piece.
    rows_by_segment: u32,
}

// For each row of cells, the row of results that owns it, or NONE. Then for some pieces a hint: the segment in
// which they begin.
var<storage, read_write> notes: array<u32>;

// Marks the hint of a short segment.
const IS_SHORT = SIGN_BIT;
// A piece with no hint rounds its number down by so many bits more, until it finds one.
const HINT_BITS = 4u;

fn hint_at(piece: u32) -> u32 {
    return params.cell_rows + piece;
}

fn is_long(start: u32, end: u32) -> bool {
    return end - start > (1u << params.piece_bits);
}

// A long segment holds the first position of some piece, and no other segment does.
fn first_piece(start: u32) -> u32 {
    return (start + (1u << params.piece_bits) - 1u) >> params.piece_bits;
}

fn cell_row(segment: u32, start: u32) -> u32 {
    return select(first_piece(start), segment, params.rows_by_segment != 0u);
}
