// Empties the cells and the report for scatter.wgsl.

struct Params {
    quads: u32,
}

var<storage, read_write> cells: array<vec4u>;
var<storage, read_write> report: array<u32>;

fn kernel(group: u32, thread: u32) {
    let quad = group * THREADS + thread;
    if quad < params.quads { cells[quad] = vec4u(); }
    if quad == 0u {
        report[params.report_at] = 0u;
        report[params.report_at + 1u] = 0xffffffffu;
    }
}
