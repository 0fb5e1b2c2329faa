// One thread a cell: joins its total to the result, and rounds once.

//#import sum/parts/results

struct Params {
    width: u32,
    cell_count: u32,
    first_column: u32, // of cell 0
    owned: u32,        // each row of cells goes to the row that `owners` names, if any
}

var<storage, read> cells: array<u32>;
var<storage, read> owners: array<u32>;
var<storage, read> counts: array<u32>;

fn kernel(group: u32, thread: u32) {
    let cell = group * THREADS + thread;
    if cell >= params.cell_count { return; }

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
        total[word] = cells[word * params.cell_count + cell];
    }
    store_result(element, result(&total, previous_result(element), count));
}
