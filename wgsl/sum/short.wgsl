// A thread takes COLUMNS columns of a segment. It finishes a segment no longer than a piece, and empties
// the cells of a longer one for pieces.wgsl.

//#import sum/parts/long_segments
//#import sum/parts/results
//#import sum/parts/runs
//#if TOTAL_F32
//#import sum/parts/narrow_total
//#endif
//#if LONE_ROWS
//#import sum/parts/lone_rows
//#endif

var<storage, read_write> cells: array<u32>;

fn reduced(run: Run, previous: Value) -> Value {
    let count = run.end - run.first;
//#if TOTAL_F32
    let joined = select(previous, 0u, params.op == OP_MEAN);
    let attempt = narrow_result(narrow_total(run, joined), joined, count);
    if attempt.is_right { return attempt.bits; }
//#endif
    var total = Total();
    accumulate_run(&total, run);
    return result(&total, previous, count);
}

// Names the segment at its first piece, and then at stretches that lie ever further apart.
fn leave_notes(segment: u32, run: Run) {
    if params.rows_by_segment != 0u { notes[segment] = NONE; }
    let hint = segment | select(IS_SHORT, 0u, is_long(run.first, run.end));
    var piece = first_piece(run.first);
    var bits = params.stretch_bits;
    while piece < first_piece(run.end) {
        notes[hint_at(piece)] = hint;
        if (piece & low_bits(bits + HINT_BITS)) == 0u { bits += HINT_BITS; }
        piece = (piece | low_bits(min(bits, 30u))) + 1u;
    }
}

fn reduce_column(segment: u32, run: Run) {
    if run.end <= run.first {
        let own = segment * params.width + run.column;
        if params.fresh != 0u && params.sparse == 0u { store_result(own, previous_result(own)); }
        return;
    }
    let element = target_of(segment) * params.width + run.column;
    let count = run.end - run.first;
    if TOTAL_WORD && params.op == OP_COUNT {
        store_result(element, previous_result(element) + count);
    } else if !is_long(run.first, run.end) {
        store_result(element, reduced(run, previous_result(element)));
    } else {
        let cell = cell_row(segment, run.first) * params.width + run.column;
        for (var word = 0u; word < params.words; word++) {
            cells[word * params.cell_count + cell] = 0u;
        }
    }
}

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    let team = (params.width + COLUMNS - 1u) / COLUMNS;
    var segment = at;
    if team != 1u { segment /= team; }
    if segment >= params.segments { return; }

    var run = run_of(offset_of(segment), offset_of(segment + 1u), at - segment * team, 0u, 0u);
    if run.column == 0u && params.cell_count != 0u { leave_notes(segment, run); }
//#if LONE_ROWS
    if run.end == run.first + 1u && add_lone_row(segment, run, team) { return; }
    for (; run.column < params.width; run.column += team) {
        reduce_column(segment, run);
    }
//#else
    reduce_column(segment, run);
//#endif
}
