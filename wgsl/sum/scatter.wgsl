// Adds each value to the cell of its target and column. The cells may be a band of the results and
// the values a chunk of the updates; both may begin and end inside a row.

//#import lib/values
//#import sum/parts/deposits
//#import sum/parts/gate

struct Params {
    width: u32,
    target_count: u32,
    first_cell: u32,
    cell_count: u32,
    value_count: u32,
    first_update: u32,
    first_column: u32, // of value 0
    steps: u32,
//#if !PLAIN
    groups: u32,
//#endif
}

//#if PLAIN
var<storage, read> indices: array<u32>;
//#else
//#import sum/parts/updates
//#endif
var<storage, read_write> report: array<atomic<u32>>;

fn kernel(group: u32, thread: u32) {
    if !is_declined() { return; }
    var value_count = params.value_count;
    var steps = params.steps;
//#if !PLAIN
    if params.counted != 0u {
        // All the workgroups share what there is.
        value_count = counted(value_count / params.width) * params.width;
        steps = min(steps, value_count / (4u * THREADS * params.groups) + 1u);
    }
    if group * steps * 4u * THREADS >= value_count { return; }
//#endif
    var skipped = 0u;
    var first_skipped = NONE;
    open_table(group, thread);

    for (var step = 0u; step < steps; step++) {
        let first = (group * steps + step) * 4u * THREADS + thread;
        let positions = first + vec4u(0u, 1u, 2u, 3u) * THREADS;
        var held = min(positions, vec4u(value_count - 1u));
        var updates = held;
        var columns = vec4u();
        if params.width != 1u {
            updates = (held + params.first_column) / params.width;
            columns = held + params.first_column - updates * params.width;
        }
        var rows = vec4u();
        var value_rows = updates + params.first_update;
//#if !PLAIN
        if params.sourced != 0u {
            let at = updates + params.sources_at;
            value_rows = vec4u(sources[at.x], sources[at.y], sources[at.z], sources[at.w]);
            let exist = value_rows < vec4u(params.source_rows);
            rows = select(vec4u(NONE), vec4u(), exist);
            held = select(vec4u(), value_rows * params.width + columns, exist);
        }
//#endif
        var loaded: array<Value, 4>;
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            rows[k] |= indices[params.indices_at + updates[k]];
            loaded[k] = value_at(held[k]);
        }
        let are_real = positions < vec4u(value_count);
        let are_good = rows < vec4u(params.target_count);
        let own_cells = select(vec4u(NONE), rows * params.width + columns - params.first_cell, are_real & are_good);
        if !all(are_good) {
            let are_skipped = are_real & !are_good & (columns == vec4u());
            let places = select(vec4u(NONE), updates + params.first_update, are_skipped);
            skipped += dot(vec4u(are_skipped), vec4u(1u));
            first_skipped = min(first_skipped, min(min(places.x, places.y), min(places.z, places.w)));
        }
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            if own_cells[k] < params.cell_count { deposit_value(own_cells[k], loaded[k], value_rows[k]); }
        }
//#if TOTAL_F32
        if has_count() {
            //#unroll
            for (var k = 0u; k < 4u; k++) {
                if own_cells[k] < params.cell_count { deposit_count(own_cells[k], 1u); }
            }
        }
//#endif
    }

    close_table(thread);
//#if HAS_DIGITS
    let last = params.words * params.cell_count;
    if params.cell_count >= MANY_CELLS && (words_reached & ~atomicLoad(&cells[last])) != 0u { atomicOr(&cells[last], words_reached); }
//#endif
    if skipped != 0u {
        atomicAdd(&report[params.report_at], skipped);
        atomicMin(&report[params.report_at + 1u], first_skipped);
    }
}
