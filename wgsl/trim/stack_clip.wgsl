// Shallow stacks that are clipped or have gaps, for results in f32: each thread sorts one in registers. It only estimates
// the bounds and has only the quick total, and leaves the few stacks that need more to stack_doubts.wgsl.

//#import trim/parts/clip_estimate
//#import trim/parts/private_stack
//#import trim/parts/stack_slots
//#if IN_REGISTERS
//#import trim/parts/clip_registers
//#else

fn stage(quad: u32, samples: vec4u) {
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        ordered[place_of(4u * quad + i)] = samples[i];
    }
}

fn staged(quad: u32) -> vec4u {
    let four = quad_at(quad);
    return vec4u(four[0], four[1], four[2], four[3]);
}
//#endif

var<private> is_sure: bool = true;

fn is_balanced(ends: Range, middles: Range) -> bool {
    return distance_from(middles.highest, ends.highest, 1.0) >= distance_from(ends.lowest, middles.lowest, 1.0);
}

fn passing_of(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
    var passing = vec2u();
//#if IN_REGISTERS
    is_sure &= count_passing(run, finite, middles, &passing);
//#else
    is_sure &= estimate_passing(run, finite, middles, typical, &passing);
//#endif
    return select(vec2u(), passing, is_sure);
}

fn kernel(group: u32, thread: u32) {
    let stack = group * THREADS + thread;
    if stack >= params.stacks.count {
        return;
    }
//#if !IN_REGISTERS
    own_thread = thread;
//#endif
    load_slots(stack_start(stack), 0u, 1u);
    sort_slots();
//#if IN_REGISTERS
    bound_slots();
//#else
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        ordered[place_of(i)] = sample_of_slot(slots[i]);
    }
//#endif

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
