// Swaps the last two axes of an (outer, rows, columns) array, so that any axis can be sorted as rows.

//#import lib/keys

struct Params {
    len: u32,
    rows: u32,
    columns: u32,
}

var<storage, read> source: array<Key>;
var<storage, read_write> destination: array<Key>;

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    if at >= params.len { return; }
    let line = at / params.rows;
    let row = line / params.columns * params.rows + at % params.rows;
    destination[params.destination_at + at] = source[params.source_at + row * params.columns + line % params.columns];
}
