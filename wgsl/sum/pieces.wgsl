// Long segments, split by position so that skew costs nothing. A team of threads a piece and column
// adds the piece to the cell of the long segment in which it starts, if there is one. A segment's
// first piece also takes the values before it, and names the cell's owner for finish.wgsl.

//#import lib/offsets
//#import sum/parts/cells
//#import sum/parts/runs
//#if TOTAL_FLOAT_DIGITS
//#import sum/parts/narrow_total
//#endif

struct Params {
    team_bits: u32,
}

var<storage, read_write> owners: array<u32>;
var<storage, read_write> counts: array<u32>;
var<storage, read> hints: array<u32>;

fn deposit_run(cell: u32, run: Run) {
//#if TOTAL_FLOAT_DIGITS
    let narrow = narrow_total(run, 0u);
    if is_complete(narrow) {
        let place = narrow.base + EXPONENT_TO_PLACE;
        let shift = place & 31u;
        let low = narrow.low << shift;
        let middle = shifted_in(narrow.high, narrow.low, shift);
        let high = u32((i32(narrow.high) >> 1u) >> (31u - shift));
        // A word whose top bit is set reads as a negative digit, which the next one makes up for.
        let owed = (middle >> 31u) + carry(middle, low >> 31u);
        deposit(cell, place >> 5u, vec3u(low, middle + (low >> 31u), high + owed));
        return;
    }
//#endif
    var total = Total();
    accumulate_run(&total, run);
    deposit_total(cell, &total);
}

fn reduce_piece(piece: u32, member: u32, column: u32) {
    let piece_len = 1u << params.piece_bits;
    let position = piece << params.piece_bits;
    // Where short.wgsl left no hint, the word is garbage.
    var segment = min(hints[piece], params.segments - 1u);
    if position < offset_of(segment) || position >= offset_of(segment + 1u) { segment = segment_at(position, params.segments); }
    let start = offset_of(segment);
    let end = offset_of(segment + 1u);
    let long = start <= position && position < end && end - start > piece_len;
    let leads = long && piece == first_piece(start);
    if (member | column) == 0u {
        owners[piece] = select(NONE, target_of(segment), leads);
        counts[piece] = end - start;
    }
    if long {
        let first = select(position, start, leads) + member;
        let run = Run(first, min(position + piece_len, end), 1u << params.team_bits, column);
        deposit_run(first_piece(start) * params.width + column, run);
    }
}

fn kernel(group: u32, thread: u32) {
    open_table(group, thread);
    let at = group * THREADS + thread;
    let row = at / params.width;
    let piece = row >> params.team_bits;
    if piece < first_piece(params.positions) {
        reduce_piece(piece, row - (piece << params.team_bits), at - row * params.width);
    }
    close_table(thread);
}
