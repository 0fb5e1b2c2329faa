// Adds each block of sorted samples that is wholly kept to its segment's total.

//#import lib/offsets
//#import trim/parts/segments

fn kernel(group: u32, thread: u32) {
    let block = group * THREADS + thread;
    if block >= params.samples / BLOCK {
        return;
    }
    let run = kept_run(segment_at(block * BLOCK, params.segments));
    if block < run.first_block || block >= run.end_block {
        return;
    }
    let total = total_of(block * BLOCK, (block + 1u) * BLOCK, power_of_two(shift_of(range_of(run.start, run.end))));
    add_to_shared_total(run.first_block, total);
}
