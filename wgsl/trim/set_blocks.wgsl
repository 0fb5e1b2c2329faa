// Adds each block of sorted samples that is wholly kept to its set's total.

//#import trim/parts/set_sums

fn kernel(group: u32, thread: u32) {
    let block = group * THREADS + thread;
    if block >= params.sorted_len / BLOCK {
        return;
    }
    let cut = cut_of_set(set_at(block * BLOCK));
    let run = run_of(cut.low, cut.kept);
    if block < run.first_block || block >= run.end_block || !needs_sum(range_of(vec2u(cut.low, cut.low + cut.kept))) {
        return;
    }
    var digits: Digits;
    add_positions(&digits, vec2u(0u, BLOCK) + block * BLOCK);
    share_digits(&digits, run.first_block);
}
