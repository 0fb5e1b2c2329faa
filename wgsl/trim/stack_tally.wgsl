// A pass over the samples of very deep stacks, which tallies their keys or adds those that lie between the cuts.

//#import trim/parts/reading
//#import trim/parts/searches
//#if ANY_TYPE
//#import trim/parts/total_any
//#else
//#import trim/parts/total_f32
//#endif

struct Params {
    first_stack: u32,
    // A workgroup takes SHARE samples a thread, from one stack or from as many as it has sets of bins.
    bundle_shift: u32,
    bundles: u32,
}

var<workgroup> bins: array<atomic<u32>, BINS>;

const NO_BIN = ALL_BITS;

fn bin_of(key: vec2u, low: vec2u, high: vec2u) -> u32 {
    let known = key & ~pair_lowered(vec2u(ALL_BITS), params.known);
    let side = select(select(NO_BIN, 1u << params.digit_bits, all(known == high)), 0u, all(known == low));
    return side | (pair_lowered(key, 64u - params.known - params.digit_bits).x & low_bits(params.digit_bits));
}

// A thread's samples: SHARE frames of one stack, a step apart.
struct Share {
    stack: u32,
    start: u32,
    first_frame: u32,
    step: u32,
    end: u32,
}

fn share_at(group: u32, thread: u32) -> Share {
    let chunk = group / params.bundles;
    let stack = ((group - chunk * params.bundles) << params.bundle_shift) + (thread & low_bits(params.bundle_shift));
    let step = THREADS >> params.bundle_shift;
    let end = select(0u, min((chunk + 1u) * SHARE * step, params.stacks.depth), stack < params.stacks.count);
    let own = min(stack, params.stacks.count - 1u);
    return Share(own, stack_start(params.first_stack + own), chunk * SHARE * step + (thread >> params.bundle_shift), step, end);
}

fn tally(share: Share, thread: u32) {
    let copies = BINS >> (params.digit_bits + 1u);
    for (var bin = 0u; bin < BINS; bin += THREADS) {
        atomicStore(&bins[bin + thread], 0u);
    }
    workgroupBarrier();
    let low = search_of(share.stack, 0u).prefix;
    let high = search_of(share.stack, 1u).prefix;
    // Every thread goes round as often, for FXC's sake.
    for (var first = 0u; first < SHARE; first += LOADS) {
        let first_frame = share.first_frame + first * share.step;
        let readings = readings_from(share.start, first_frame, share.step);
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            let bin = bin_of(key_pair(readings[i].sample), low, high);
            let counts = (bin != NO_BIN) & (first_frame + i * share.step < share.end) & !readings[i].is_missing;
            if counts { atomicAdd(&bins[bin * copies + (thread & (copies - 1u))], 1u); }
        }
    }
    workgroupBarrier();
    for (var bin = 0u; bin < BINS; bin += THREADS) {
        let count = atomicLoad(&bins[bin + thread]);
        if count != 0u { atomicAdd(&tallies[first_tally(share.stack) + (bin + thread) / copies], count); }
    }
}

fn add_inside(share: Share) {
    var digits: Digits;
    let range = kept_range(share.stack);
    let scale = scale_of(range);
    var total = Total();
    for (var first = share.first_frame; first < share.end; first += LOADS * share.step) {
        let readings = readings_from(share.start, first, share.step);
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            let is_kept = is_inside(range, readings[i].sample) & (first + i * share.step < share.end);
            if is_kept { total = plus(total, readings[i].sample, scale); }
        }
    }
    if is_exact(total, scale) & is_finite(range) {
        add_long_number(&digits, number_of_total(total, scale));
    } else {
        for (var frame = share.first_frame; frame < share.end; frame += share.step) {
            let sample = reading_at(share.start, frame).sample;
            if is_inside(range, sample) { add_number(&digits, number_in(sample)); }
        }
    }
    share_digits(&digits, share.stack);
}

fn kernel(group: u32, thread: u32) {
    if params.step == STEP_TALLY { tally(share_at(group, thread), thread); } else { add_inside(share_at(group, thread)); }
}
