// Tiny inputs in one dispatch: one thread a result looks through every update.

//#import lib/values
//#import sum/parts/results
//#import sum/parts/updates

struct Params {
    width: u32,
    target_count: u32,
    updates: u32,
}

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
    let updates = counted(params.updates);
    for (var position = 0u; position < updates; position++) {
        let update = update_at(position);
        if update.index == row {
            accumulate(&total, value_at(update.row * params.width + column), update.row);
            count++;
        } else if update.index >= params.target_count {
            skipped++;
            first_skipped = min(first_skipped, position);
        }
    }
    store_result(element, result(&total, previous_result(element), count));
    if element == 0u {
        report[params.report_at] = skipped;
        report[params.report_at + 1u] = first_skipped;
    }
}
