// Adds each block of sorted samples that is wholly kept to its segment's total.

//#import lib/offsets
//#import trim/parts/segments

fn kernel(group: u32, thread: u32) {
    let block = group * THREADS + thread;
    if block >= params.samples / BLOCK {
        return;
    }
    let run = kept_run(segment_at(block * BLOCK, params.segments));
    if block < run.first_block || block >= run.end_block || !needs_sum(range_of(run.start, run.end)) {
        return;
    }
    let start = block * BLOCK;
    let scale = scale_of(range_of(start, start + BLOCK));
    let total = total_of(start, start + BLOCK, scale);
    var digits: Digits;
    if is_exact(total, scale) {
        add_long_number(&digits, number_of_total(total, scale));
    } else {
        add_run(&digits, start, start + BLOCK);
    }
    share_digits(&digits, run.first_block);
}
