// Indices as sort keys. Every bad one becomes the number of targets: it sorts last, in few bits.

struct Params {
    groups: u32,
    updates: u32,
    target_count: u32,
    indices_at: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> indices: array<u32>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let update = group * 256u + lane;
    if group >= params.groups || update >= params.updates { return; }
    keys[update] = min(indices[params.indices_at + update], params.target_count);
}
