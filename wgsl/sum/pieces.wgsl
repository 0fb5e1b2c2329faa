// Long segments, split by position so that skew costs nothing. A team of threads a piece and column
// adds the piece to the cell of the long segment in which it starts, if there is one. A segment's
// first piece also takes the values before it, and names the cell's owner for finish.wgsl.

@group(0) @binding(5) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> owners: array<u32>;
@group(0) @binding(7) var<storage, read_write> counts: array<u32>;
@group(0) @binding(8) var<storage, read> hints: array<u32>;

// The last segment that starts at or before a position, or else the first.
fn segment_at(position: u32) -> u32 {
    var segment = 0u;
    var candidates = params.segments;
    while candidates > 1u {
        let half = candidates >> 1u;
        if offset(segment + half) <= position { segment += half; }
        candidates -= half;
    }
    return segment;
}

fn deposit_run(cell: u32, run: Run) {
//#if FLOATS
    let window = window_of(run, 0u);
    if is_complete(window) {
        let place = window.base + EXPONENT_TO_PLACE;
        let shift = place & 31u;
        let low = window.low << shift;
        let middle = shifted_in(window.high, window.low, shift);
        let high = u32((i32(window.high) >> 1u) >> (31u - shift));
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
    if position < offset(segment) || position >= offset(segment + 1u) { segment = segment_at(position); }
    let start = offset(segment);
    let end = offset(segment + 1u);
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

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    if group >= params.groups { return; }
    open_table(group, lane);
    let thread = group * GROUP_SIZE + lane;
    let row = thread / params.width;
    let piece = row >> params.team_bits;
    if piece < first_piece(params.positions) {
        reduce_piece(piece, row - (piece << params.team_bits), thread - row * params.width);
    }
    close_table(lane);
}
