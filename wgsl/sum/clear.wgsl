// Empties the cells and the report for scatter.wgsl.

//#import sum/parts/gate

struct Params {
    quads: u32,
    turns: u32,
}

var<storage, read_write> cells: array<vec4u>;
var<storage, read_write> report: array<u32>;

fn kernel(group: u32, thread: u32) {
    if !is_declined() { return; }
    let end = min((group + 1u) * params.turns * THREADS, params.quads);
    for (var quad = group * params.turns * THREADS + thread; quad < end; quad += THREADS) {
        cells[quad] = vec4u();
    }
    if (group | thread) == 0u {
        report[params.report_at] = 0u;
        report[params.report_at + 1u] = 0xffffffffu;
    }
}
