// Sizes the dispatch of a caller's kernel by a count. src/custom/entry.rs reads what it writes.

//#import lib/counted

struct Params {
    threads: u32,
    group_threads: u32,
    // The workgroups along y and z.
    height: u32,
    depth: u32,
}

var<storage, read_write> grid: array<vec4u>;

fn parts(whole: u32, part: u32) -> u32 {
    return whole / part + u32(whole % part != 0u);
}

fn kernel(group: u32, thread: u32) {
    if thread != 0u { return; }
    let width = parts(counted(params.threads), params.group_threads);
    let groups = width * params.height * params.depth;
    let rows = max(parts(groups, MAX_GRID_SIDE), 1u);
    grid[0] = vec4u(parts(groups, rows), rows, 1u, 0u);
    grid[1] = vec4u(width, params.height, params.depth, groups);
}
