// How a thread of window_slide.wgsl begins its sum: it finds both cuts, and then adds what lies between them from the
// unsorted tile. A walk in the sorted order would wait for each chunk.

// Each from its own end of the tile.
fn find_cuts(cut: Cut) {
    if cut.kept == 0u { return; }
    put_cursor(vec3(false, true, false), Cursor(members_end, present));
    for (var side = 0u; side < 2u; side++) {
        move_cursor(vec3u(side) == vec3u(0u, 1u, 2u), cut.low + side * (cut.kept - 1u));
    }
}

// Adds the next LOADS samples of a span if they all fit the quick total, and else gives the next two. `done` is how far
// the span has been added, and returns to 0 at its end.
fn first_members(ends: vec2u, done: ptr<function, u32>, sum: ptr<function, RunningSum>) -> Change {
    let side = params.tiles.sides.x;
    let step = params.tiles.tile.y * params.tiles.tile.z;
    let extent = ends.y - ends.x;
    // Windows that overlap begin at the same sample and go round, so that their threads share each load.
    let skip = select((side - corner.x % side) * step, 0u, params.has_footprint != 0u);
    var kept: array<Sample, LOADS>;
    var are_kept: array<bool, LOADS>;
    //#unroll
    for (var i = 0u; i < LOADS; i++) {
        let offset = skip + min(*done + i * step, extent - step);
        let at = row_start + ends.x + min(offset, offset - extent);
        are_kept[i] = (*done + i * step < extent) & (ranks[at] - ats.x < ats.y - ats.x);
        kept[i] = select(given_sample(vec2u()), unsorted[at], are_kept[i]);
    }
    var all_fit = !ANY_TYPE;
//#if !ANY_TYPE
    var total = (*sum).total;
    //#unroll
    for (var i = 0u; i < LOADS; i++) {
        all_fit &= fits(kept[i], (*sum).scale);
        total = plus_signed(total, kept[i], 0u, (*sum).scale);
    }
    if all_fit { (*sum).total = total; }
//#endif
    let further = *done + select(2u, LOADS, all_fit) * step;
    *done = select(further, 0u, further >= extent);
    return Change(Range(kept[0], kept[1]), vec2(are_kept[0], are_kept[1]) & vec2(!all_fit));
}
