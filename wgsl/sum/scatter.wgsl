// Adds each value to the cell of its target and column. The cells may be a band of the results and
// the values a chunk of the updates; both may begin and end inside a row.

//#import sum/parts/cells

struct Params {
    width: u32,
    target_count: u32,
    first_cell: u32,
    cell_count: u32,
    value_count: u32,
    first_update: u32,
    first_column: u32, // of value 0
    rounds: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read_write> report: array<atomic<u32>>;

var<workgroup> skipped: atomic<u32>;
var<workgroup> first_skipped: atomic<u32>;

fn kernel(group: u32, thread: u32) {
    if thread == 0u {
        atomicStore(&skipped, 0u);
        atomicStore(&first_skipped, NONE);
    }
    open_table(group, thread);

    for (var turn = 0u; turn < params.rounds; turn++) {
        let first = (group * params.rounds + turn) * 4u * THREADS + thread;
        let positions = first + vec4u(0u, 1u, 2u, 3u) * THREADS;
        let held = min(positions, vec4u(params.value_count - 1u));
        var updates = held;
        var columns = vec4u();
        if params.width != 1u {
            updates = (held + params.first_column) / params.width;
            columns = held + params.first_column - updates * params.width;
        }
        var rows = vec4u();
        var bits = vec4u();
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            rows[k] = indices[params.indices_at + updates[k]];
            bits[k] = values[params.values_at + held[k]];
        }
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            if positions[k] < params.value_count {
                if rows[k] < params.target_count {
                    let cell = rows[k] * params.width + columns[k] - params.first_cell;
                    if cell < params.cell_count { deposit_value(cell, bits[k]); }
                } else if columns[k] == 0u {
                    atomicAdd(&skipped, 1u);
                    atomicMin(&first_skipped, params.first_update + updates[k]);
                }
            }
        }
    }

    close_table(thread);
    if thread == 0u && atomicLoad(&skipped) != 0u {
        atomicAdd(&report[params.report_at], atomicLoad(&skipped));
        atomicMin(&report[params.report_at + 1u], atomicLoad(&first_skipped));
    }
}
