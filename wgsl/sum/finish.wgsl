// Joins each cell's total to the result, and rounds once.

//#import sum/parts/gate
//#import sum/parts/results

struct Params {
    width: u32,
    cell_count: u32,
    first_column: u32, // of cell 0
    turns: u32,        // the cells that a thread takes
    owned: u32,        // each row of cells goes to the row that `owners` names, if any
}

var<storage, read> cells: array<u32>;
var<storage, read> owners: array<u32>;
var<storage, read> counts: array<u32>;

fn finish(cell: u32, reached: u32) {
    let row = (params.first_column + cell) / params.width;
    var element = cell;
    if params.owned != 0u {
        if owners[row] == NONE { return; }
        element = cell + (owners[row] - row) * params.width;
    }
    var count = 0u;
    if params.op == OP_MEAN { count = counts[row]; }

    var total = Total();
    //#unroll
    for (var word = 0u; word < WORDS; word++) {
        if (reached & (1u << word)) != 0u { total[word] = cells[word * params.cell_count + cell]; }
    }
    store_result(element, result(&total, previous_result(element), count));
}

fn kernel(group: u32, thread: u32) {
    if !is_declined() { return; }
    var reached = ALL_BITS;
    if TOTAL_FLOAT_DIGITS && params.owned == 0u && params.cell_count >= MANY_CELLS { reached = cells[WORDS * params.cell_count]; }
    let end = min((group + 1u) * params.turns * THREADS, params.cell_count);
    for (var cell = group * params.turns * THREADS + thread; cell < end; cell += THREADS) {
        finish(cell, reached);
    }
}
