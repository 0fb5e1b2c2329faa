// Tiny inputs in one dispatch: one thread a result looks through every update.

struct Params {
    groups: u32,
    rule: u32,
    width: u32,
    target_count: u32,
    updates: u32,
    indices_at: u32,
    values_at: u32,
    results_at: u32,
    report_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> indices: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<storage, read_write> results: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let element = group * GROUP_SIZE + lane;
    let row = element / params.width;
    if group >= params.groups || row >= params.target_count { return; }
    let column = element - row * params.width;

    var total = Total();
    var count = 0u;
    var skipped = 0u;
    var first_skipped = NONE;
    for (var update = 0u; update < params.updates; update++) {
        let index = indices[params.indices_at + update];
        if index == row {
            accumulate(&total, values[params.values_at + update * params.width + column]);
            count++;
        } else if index >= params.target_count {
            skipped++;
            first_skipped = min(first_skipped, update);
        }
    }
    store_result(element, result(&total, previous_result(element), count));
    if element == 0u {
        report[params.report_at] = skipped;
        report[params.report_at + 1u] = first_skipped;
    }
}
