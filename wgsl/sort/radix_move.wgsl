// Copies the lines' elements and no others, so that an odd number of passes ends where it began.

@group(0) @binding(3) var<storage, read> payloads: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_keys: array<Key>;
@group(0) @binding(5) var<storage, read_write> sorted_payloads: array<u32>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = locate(group_index(id, grid));
    for (var at = tile.start + thread; at < tile.start + tile.len; at += 256u) {
        sorted_keys[params.sorted_keys_at + at] = keys[params.keys_at + at];
        if PAYLOAD { sorted_payloads[params.sorted_payloads_at + at] = payloads[params.payloads_at + at]; }
    }
}
