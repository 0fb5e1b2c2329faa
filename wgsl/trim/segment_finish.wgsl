// The statistic of each sorted segment: its blocks' total, and the kept samples to either side of those blocks.

//#import trim/parts/segments

fn kernel(group: u32, thread: u32) {
    let segment = group * THREADS + thread;
    if segment >= params.segments {
        return;
    }
    let run = kept_run(segment);
    var statistic = NAN_BITS;
    if run.cut.kept != 0u {
        let range = range_of(run.start, run.end);
        let scale = power_of_two(shift_of(range));
        var total = Total();
        var rest = run.start;
        if run.first_block < run.end_block {
            total = plus_total(total_of(run.start, run.first_block * BLOCK, scale), shared_total(run.first_block));
            rest = run.end_block * BLOCK;
        }
        statistic = statistic_of(plus_total(total, total_of(rest, run.end, scale)), range, run.cut);
    }
    write_result(segment, statistic, run.cut);
}
