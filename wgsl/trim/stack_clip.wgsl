// Shallow stacks that are clipped or have gaps, for results in f32: each thread sorts one in registers. It only estimates
// the bounds and has only the quick total, and leaves the few stacks that need more to stack_doubts.wgsl.

//#import trim/parts/clip_estimate
//#import trim/parts/private_stack
//#import trim/parts/stack_slots

var<private> is_sure: bool = true;

fn is_balanced(ends: Range, middles: Range) -> bool {
    return distance_from(middles.highest, ends.highest, 1.0) >= distance_from(ends.lowest, middles.lowest, 1.0);
}

fn passing_of(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
    var passing = vec2u();
    is_sure &= estimate_passing(run, finite, middles, typical, &passing);
    return select(vec2u(), passing, is_sure);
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

    let cut = cut_of_stack();
    var mean = NAN_BITS;
    if cut.kept != 0u {
        let run = vec2u(cut.low, cut.low + cut.kept);
        let range = range_of(run);
        mean = f32_mean_of_ends(range);
        if needs_sum(range) {
            let scale = scale_of(range);
            let total = plus_ends(total_of(run, scale), range, winsorized_copies(cut), scale);
            is_sure &= is_exact(total, scale);
            mean = f32_mean(number_of_total(total, scale), terms_of(cut));
        }
    }
    write_count(stack, cut);
    write_f32(stack, select(IN_DOUBT, mean, is_sure));
}
