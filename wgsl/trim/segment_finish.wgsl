// The statistic of each sorted segment: its blocks' total, and the kept samples to either side of those blocks.

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let segment = group_index(id, grid) * THREADS + lane;
    if segment >= params.segments {
        return;
    }
    let run = kept_run(segment);
    var statistic = NAN;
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
