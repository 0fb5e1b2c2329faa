// Fills an array with one word, or copies another into it.

struct Params {
    groups: u32,
    len: u32,
    destination_at: u32,
//#if COPY
    source_at: u32,
//#else
    value: u32,
//#endif
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> destination: array<u32>;
//#if COPY
@group(0) @binding(2) var<storage, read> source: array<u32>;
//#endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let group = group_index(id, grid);
    if group >= params.groups { return; }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = (group * ITEMS + i) * THREADS + thread;
        if at < params.len {
//#if COPY
            destination[params.destination_at + at] = source[params.source_at + at];
//#else
            destination[params.destination_at + at] = params.value;
//#endif
        }
    }
}
