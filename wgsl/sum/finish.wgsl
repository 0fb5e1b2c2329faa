// One thread a cell: joins its total to the result, and rounds once.

struct Params {
    groups: u32,
    rule: u32,
    width: u32,
    cell_count: u32,
    first_column: u32, // of cell 0
    owned: u32,        // each row of cells goes to the row that `owners` names, if any
    results_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> owners: array<u32>;
@group(0) @binding(3) var<storage, read> counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> results: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let cell = group * GROUP_SIZE + lane;
    if group >= params.groups || cell >= params.cell_count { return; }

    let row = (params.first_column + cell) / params.width;
    var element = cell;
    if params.owned != 0u {
        if owners[row] == NONE { return; }
        element = cell + (owners[row] - row) * params.width;
    }
    var count = 0u;
    if has(MEAN) { count = counts[row]; }

    var total = Total();
    //#unroll
    for (var word = 0u; word < WORDS; word++) {
        total[word] = cells[word * params.cell_count + cell];
    }
    store_result(element, result(&total, previous_result(element), count));
}
