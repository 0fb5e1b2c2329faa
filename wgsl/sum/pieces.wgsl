// Long segments, split by position so that skew costs nothing. A team of threads for each stretch of
// pieces and column adds each piece to the cell of the long segment in which it starts, if there is one. A
// segment's first piece also takes the values before it, and names the cell's owner for finish.wgsl.

//#import sum/parts/deposits
//#import sum/parts/long_segments
//#import sum/parts/runs
//#if TOTAL_F32
//#import sum/parts/narrow_total
//#endif

struct Params {
    team_bits: u32,
}

// What a narrow total can take.
const MOST_QUADS = 64i;

fn deposit_run(cell: u32, run: Run) {
//#if TOTAL_F32
    let narrow = narrow_total(run, 0u);
    if is_complete(narrow) {
        let place = narrow.base + EXPONENT_TO_PLACE;
        let shift = place & 31u;
        let words = vec3u(narrow.low << shift, shifted_in(narrow.high, narrow.low, shift), spread(i32(narrow.high), shift).y);
        deposit(cell, place >> 5u, as_digits(words));
        return;
    }
//#endif
    var total = Total();
    accumulate_run(&total, run);
    deposit_total(cell, &total);
}

// Takes the pieces from `piece` up to `end_piece` that begin in the same segment, and gives the next.
fn reduce_pieces(piece: u32, end_piece: u32, member: u32, column: u32) -> u32 {
    let position = piece << params.piece_bits;
    var segment = 0u;
    var start = 0u;
    var end = 0u;
    // Where short.wgsl left no hint, the word is garbage.
    for (var bits = params.stretch_bits; position < start || position >= end; bits += HINT_BITS) {
        if bits > 32u + HINT_BITS { return piece + 1u; }
        let hinted = select(piece & ~low_bits(bits), piece, bits == params.stretch_bits);
        segment = min(notes[hint_at(hinted)] & ~IS_SHORT, params.segments - 1u);
        start = offset_of(segment);
        end = offset_of(segment + 1u);
    }
    if !is_long(start, end) { return piece + 1u; }

    let row = cell_row(segment, start);
    let leads = piece == first_piece(start);
    if leads && (member | column) == 0u { notes[row] = target_of(segment); }
//#if TOTAL_F32
    if leads && member == 0u { deposit_count(row * params.width + column, end - start); }
//#endif
    let next = min(first_piece(end), end_piece);
    let last = min(next << params.piece_bits, end);
    var run = run_of(select(position, start, leads), last, column, member, params.team_bits);
    run.origin = start;
    for (; run.own < i32(last); run.own += MOST_QUADS * run.step) {
        run.end = min(last, u32(run.own + MOST_QUADS * run.step));
        deposit_run(row * params.width + column, run);
    }
    return next;
}

fn kernel(group: u32, thread: u32) {
    open_table(group, thread);
    let at = group * THREADS + thread;
    let row = at / params.width;
    let column = at - row * params.width;
    let member = row & low_bits(params.team_bits);
    var piece = (row >> params.team_bits) << params.stretch_bits;
    var end_piece = piece + (1u << params.stretch_bits);
    if (member | column | params.rows_by_segment) == 0u {
        for (var unowned = piece; unowned < min(end_piece, params.cell_rows); unowned++) {
            notes[unowned] = NONE;
        }
    }
    piece = max(piece, first_piece(offset_of(0u)));
    end_piece = min(end_piece, first_piece(offset_of(params.segments)));
    while piece < end_piece {
        piece = reduce_pieces(piece, end_piece, member, column);
        // Each segment leaves a hint at its first piece, so these are not garbage.
        while piece < end_piece && notes[hint_at(piece)] >= IS_SHORT { piece++; }
    }
    close_table(thread);
}
