// Clips each sorted set, for some rounds, and writes its last bounds.

//#import codes/Measured
//#import trim/parts/clip_bounds
//#import trim/parts/judging
//#if !ANY_TYPE
//#import trim/parts/clip_estimate
//#endif

struct Params {
    is_first: u32,
    // The rounds that one dispatch may take. A set that needs more after the last has no result.
    most_rounds: u32,
    is_last: u32,
//#if !ANY_TYPE
    longest_estimated: u32,
    zero: u32,
//#endif
}

fn passing_of(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
    var passing = vec2u();
    var is_sure = false;
//#if !ANY_TYPE
    if run.y - run.x <= params.longest_estimated { is_sure = estimate_passing(run, finite, middles, typical, &passing); }
//#endif
    if !is_sure { passing = passing_bounds(run, finite, middles, typical); }
    return passing;
}

fn kernel(group: u32, thread: u32) {
    let index = group * THREADS + thread;
    if index >= params.sets || (params.is_first == 0u && cuts[index].w == DONE) {
        return;
    }
    enter_set(index);
    var cut = cut_by_rule(index);
    var clipping = start_clipping(cut);
    if params.is_first == 0u {
        let earlier = cuts[index];
        clipping.run = vec2u(earlier.y, earlier.y + earlier.z);
        clipping.rounds = earlier.w;
    }
    for (var round = 0u; round < params.most_rounds && !clipping.done; round++) {
        clipping = clipped_once(clipping);
    }
    cut = cut_by_clipping(cut, clipping);
    cut.kept = select(cut.kept, 0u, !clipping.done && params.is_last != 0u);
    let is_done = clipping.done || params.is_last != 0u;
    store_cut(index, cut, select(clipping.rounds, DONE, is_done));
    write_count(index, cut);
    for (var measure = MEASURE_LOWER_BOUND; is_done && measure <= MEASURE_UPPER_BOUND; measure++) {
        var bound = lower_bound;
        if measure == MEASURE_UPPER_BOUND { bound = upper_bound; }
        bound.infinities = select(0u, BOTH_INFINITIES, cut.kept == 0u);
        if plane_of(measure) != NOT_WANTED { write_number(plane_of(measure) + index, bound); }
    }
}
