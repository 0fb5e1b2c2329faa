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
    let ranks = vec2u(0u, BLOCK) + block * BLOCK - set_start;
    let scale = scale_of(range_of(ranks));
    let total = total_of(set_start + ranks, scale);
    var digits: Digits;
    if is_exact(total, scale) {
        add_long_number(&digits, number_of_total(total, scale));
    } else {
        add_run(&digits, ranks);
    }
    share_digits(&digits, run.first_block);
}
