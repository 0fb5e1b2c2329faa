// One thread a segment and column. It finishes a segment no longer than a piece, and empties the cell
// of a longer one for pieces.wgsl.

//#import sum/parts/results
//#import sum/parts/runs
//#if TOTAL_FLOAT_DIGITS
//#import sum/parts/narrow_total
//#endif

var<storage, read_write> cells: array<u32>;
var<storage, read_write> hints: array<u32>;

// The most pieces of a segment that are spared a search for it.
const HINTED_PIECES = 16u;

fn reduced(run: Run, previous: u32) -> u32 {
    let count = run.end - run.first;
//#if TOTAL_FLOAT_DIGITS
    let joined = select(previous, 0u, params.op == OP_MEAN);
    let attempt = narrow_result(narrow_total(run, joined), joined, count);
    if attempt.is_right { return attempt.bits; }
//#endif
    var total = Total();
    accumulate_run(&total, run);
    return result(&total, previous, count);
}

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    let segment = at / params.width;
    if segment >= params.segments { return; }

    let run = Run(offset_of(segment), offset_of(segment + 1u), 1u, at - segment * params.width);
    if run.end <= run.first {
        if params.fresh != 0u && params.sparse == 0u { store_result(at, identity()); }
        return;
    }
    if run.column == 0u && params.cell_count != 0u {
        let first = first_piece(run.first);
        for (var piece = first; piece < min(first_piece(run.end), first + HINTED_PIECES); piece++) {
            hints[piece] = segment;
        }
    }
    let element = target_of(segment) * params.width + run.column;
    let count = run.end - run.first;
    if params.op == OP_COUNT {
        store_result(element, previous_result(element) + count);
    } else if count <= (1u << params.piece_bits) {
        store_result(element, reduced(run, previous_result(element)));
    } else {
        let cell = first_piece(run.first) * params.width + run.column;
        for (var word = 0u; word < WORDS; word++) {
            cells[word * params.cell_count + cell] = 0u;
        }
    }
}
