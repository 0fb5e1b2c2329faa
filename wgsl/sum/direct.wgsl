// Tiny inputs in one dispatch: one thread a result looks through every update.

//#import lib/values
//#import sum/parts/results

struct Params {
    width: u32,
    target_count: u32,
    updates: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read_write> report: array<u32>;

fn kernel(group: u32, thread: u32) {
    let element = group * THREADS + thread;
    let row = element / params.width;
    if row >= params.target_count { return; }
    let column = element - row * params.width;

    var total = Total();
    var count = 0u;
    var skipped = 0u;
    var first_skipped = NONE;
    for (var update = 0u; update < params.updates; update++) {
        let index = indices[params.indices_at + update];
        if index == row {
            accumulate(&total, value_at(update * params.width + column), update);
            count++;
        } else if index >= params.target_count {
            skipped++;
            first_skipped = min(first_skipped, update);
        }
    }
    store_result(element, result(&total, previous_result(element), count));
    if element == 0u {
        report[params.report_at] = skipped;
        report[params.report_at + 1u] = first_skipped;
    }
}
