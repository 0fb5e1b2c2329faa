// Swaps the last two axes of an (outer, rows, columns) array, so that any axis can be sorted as rows.

struct Params {
    len: u32,
    rows: u32,
    columns: u32,
    source_at: u32,
    destination_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<Key>;
@group(0) @binding(2) var<storage, read_write> destination: array<Key>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let at = group_index(id, grid) * THREADS + thread;
    if at >= params.len { return; }
    let line = at / params.rows;
    let row = line / params.columns * params.rows + at % params.rows;
    destination[params.destination_at + at] = source[params.source_at + row * params.columns + line % params.columns];
}
