// Empties the cells and the report for scatter.wgsl.

struct Params {
    groups: u32,
    quads: u32,
    report_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> report: array<u32>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let quad = group * 256u + lane;
    if group >= params.groups { return; }
    if quad < params.quads { cells[quad] = vec4u(); }
    if quad == 0u {
        report[params.report_at] = 0u;
        report[params.report_at + 1u] = 0xffffffffu;
    }
}
