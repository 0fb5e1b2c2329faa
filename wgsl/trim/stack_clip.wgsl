// Shallow stacks that are clipped or have gaps, for results in f32: each thread sorts one in registers. It only estimates
// the bounds and has only the quick total, and leaves the few stacks that need more to stack_doubts.wgsl.

//#import trim/parts/clip_estimate
//#import trim/parts/private_stack
//#import trim/parts/stack_slots
//#if IN_REGISTERS
//#import trim/parts/clip_registers
//#else

var<workgroup> hatch: array<i32, THREADS * SLOTS / 4u>;

// By way of workgroup memory, in loops that cannot be unrolled: so many private stores in a row take seconds to compile.
fn store_slots(thread: u32) {
    //#unroll
    for (var quarter = 0u; quarter < 4u; quarter++) {
        //#unroll
        for (var i = 0u; i < SLOTS / 4u; i++) {
            hatch[i * THREADS + thread] = slots[quarter * (SLOTS / 4u) + i];
        }
        for (var i = 0u; i < SLOTS / 4u + params.zero; i++) {
            in_memory[quarter * (SLOTS / 4u) + i] = sample_of_slot(hatch[i * THREADS + thread]);
        }
    }
}

fn sample_ranked(rank: u32) -> Sample {
    return in_memory[rank];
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
    load_slots(stack_start(stack), 0u, 1u);
    sort_slots();
//#if IN_REGISTERS
    bound_slots();
//#else
    store_slots(thread);
//#endif

    let cut = cut_of_stack();
    var mean = NAN_BITS;
    if cut.kept != 0u {
        let run = vec2u(cut.low, cut.low + cut.kept);
        let range = range_of(run);
        mean = f32_mean_of_ends(range);
        if needs_sum(range) {
            let scale = scale_of(range);
//#if IN_REGISTERS
            var total = total_of_slots(run, scale);
//#else
            var total = total_of(run, scale);
//#endif
            if IN_REGISTERS && !is_winsorized() {
                mean = f32_mean_of_few(total, scale, cut.kept);
            } else {
                total = plus_ends(total, range, winsorized_copies(cut), scale);
                mean = f32_mean(number_of_total(total, scale), terms_of(cut));
            }
            is_sure &= is_exact(total, scale);
        }
    }
    write_count(stack, cut);
    write_f32(stack, select(IN_DOUBT, mean, is_sure));
}
