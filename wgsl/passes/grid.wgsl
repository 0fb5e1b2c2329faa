// Sizes the dispatch of a caller's kernel by a count. src/custom/entry.rs reads what it writes.

//#import lib/counted

struct Params {
    // At the count's capacity.
    sides: vec4u,
    threads: vec4u,
    group_width: u32,
}

var<storage, read_write> grid: array<vec4u>;

fn parts(whole: u32, part: u32) -> u32 {
    return whole / part + u32(whole % part != 0u);
}

fn kernel(group: u32, thread: u32) {
    if thread != 0u { return; }
    let threads = counted(params.threads.x);
    let width = parts(threads, params.group_width);
    let groups = width * params.sides.y * params.sides.z;
    let rows = max(parts(groups, MAX_GRID_SIDE), 1u);
    grid[0] = vec4u(parts(groups, rows), rows, 1u, groups);
    grid[1] = vec4u(width, params.sides.yzw);
    grid[2] = vec4u(threads, params.threads.yzw);
}
