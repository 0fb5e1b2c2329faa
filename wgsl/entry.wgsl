// The entry point of every variant. It calls `kernel` in each workgroup. A dispatch may be run a
// range of workgroups at a time.

struct Params {
    first_group: u32,
    end_group: u32,
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
//#if SUBGROUPS
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
//#else
    @builtin(local_invocation_index) thread: u32,
//#endif
) {
    // More than 65,535 workgroups are folded into two dimensions, so a few at the end are spare.
    let group = params.first_group + id.y * grid.x + id.x;
    if group >= params.end_group { return; }
//#if SUBGROUPS
    kernel(group, subgroup, lane, lanes);
//#else
    kernel(group, thread);
//#endif
}
