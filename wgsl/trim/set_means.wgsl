// The mean of what is kept of each sorted set.

//#import trim/parts/set_sums

fn kernel(group: u32, thread: u32) {
    let index = group * THREADS + thread;
    if index >= params.sets {
        return;
    }
    let cut = cut_of_set(index);
    let run = run_of(cut.low, cut.kept);
    let ranks = vec2u(cut.low, cut.low + cut.kept);
    var range = Range();
    var total = spoiled(Total());
    if cut.kept != 0u {
        range = range_of(ranks);
        if run.first_block >= run.end_block && needs_sum(range) { total = total_of(set_start + ranks, scale_of(range)); }
    }
    write_mean(index, cut, range, total, vec2u(), run);
}
