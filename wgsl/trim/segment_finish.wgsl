// The statistic of each sorted segment.

//#import trim/parts/segments

fn kernel(group: u32, thread: u32) {
    let segment = group * THREADS + thread;
    if segment >= params.segments {
        return;
    }
    let run = kept_run(segment);
    var range = Range();
    var total = spoiled(Total());
    if run.cut.kept != 0u {
        range = range_of(run.start, run.end);
        if run.first_block >= run.end_block && needs_sum(range) { total = total_of(run.start, run.end, scale_of(range)); }
    }
    write_mean(segment, run.cut, range, total, vec2u(), run);
}
