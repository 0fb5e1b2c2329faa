// Shallow stacks that are clipped or have gaps, or whose statistic is no mean: each thread sorts one in registers.

//#import trim/parts/clip
//#import trim/parts/ranked
//#import trim/parts/run_sums
//#import trim/parts/stack_slots

var<private> ordered: array<Sample, SLOTS>;

alias Kept = vec2u;

fn sample_ranked(rank: u32) -> Sample {
    return ordered[rank];
}

fn moments_of(run: vec2u, origin: Sample) -> Moments {
    return moments_of_piece(run);
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    add_run(digits, run);
}

fn kernel(group: u32, thread: u32) {
    let stack = group * THREADS + thread;
    if stack >= params.stacks.count {
        return;
    }
    load_slots(stack_start(stack), 0u, 1u);
    sort_slots();
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        ordered[i] = sample_of_slot(slots[i]);
    }

    var cut = cut_of(first_of(ABSENT, params.stacks.depth));
    if params.clip.rounds != 0u {
        let finite = finite_of(cut);
        var clipping = start_clipping(finite);
        while !clipping.done {
            clip_once(&clipping, finite);
        }
        cut = Cut(cut.present, clipping.run.x, max(clipping.run.y, clipping.run.x) - clipping.run.x);
    }
    if cut.kept != 0u && (params.rule.finish == FINISH_MAD || params.rule.finish == FINISH_LINEAR) {
        write_count(stack, cut);
        write_quotient(stack, mad_or_quantile(cut), 1u);
        return;
    }
    let run = vec2u(cut.low, cut.low + cut.kept);
    var range = Range();
    var total = Total();
    if cut.kept != 0u {
        range = range_of(run);
        if needs_sum(range) { total = total_of(run, scale_of(range)); }
    }
    write_mean(stack, cut, range, total, vec2u(), run);
}
