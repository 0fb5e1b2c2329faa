// How a thread of window_slide.wgsl begins its sum: it finds both cuts, and then adds what lies between them from the
// unsorted tile. A walk in the sorted order would wait for each sample.

// Each from its own end of the tile. A window that may gain enough samples within `len` results starts near its first cut.
fn find_cuts(len: u32) {
    let least = params.rule.min_count;
    let cut = cut_of(max(present, least));
    if cut.kept == 0u || present == 0u || present + len * params.spans < least { return; }
    put_cursor(vec3(false, true, false), Cursor(members_end, present));
    for (var side = 0u; side < 2u; side++) {
        move_cursor(vec3u(side) == vec3u(0u, 1u, 2u), min(cut.low + side * (cut.kept - 1u), present - 1u));
    }
}

// A turn adds LOADS samples of a span if they all fit the quick total, and else two. It is one loop, to stay within a
// driver's limit on them.
fn count_in_window(sum: ptr<function, RunningSum>, digits: ptr<function, Digits>) {
    let side = params.tiles.sides.x;
    let step = params.tiles.tile.y * params.tiles.tile.z;
    // Windows that overlap begin at the same sample and go round, so that their threads share each load.
    let skip = select((side - corner.x % side) * step, 0u, params.has_footprint != 0u);
    var across = vec2u();
    var span = 0u;
    var ends = vec2u();
    var done = 0u;
    while span < params.spans || done < ends.y - ends.x {
        if done >= ends.y - ends.x {
            ends = span_ends(span, &across).xy;
            span++;
            done = 0u;
        }
        let extent = ends.y - ends.x;
        var kept: array<Sample, LOADS>;
        var are_kept: array<bool, LOADS>;
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            let offset = skip + min(done + i * step, extent - step);
            let at = row_start + ends.x + min(offset, offset - extent);
            are_kept[i] = (done + i * step < extent) & (ranks[at] - ats.x < ats.y - ats.x);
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
        if !all_fit {
            if are_kept[0] { count_in(sum, digits, kept[0], 1u, 0u); }
            if are_kept[1] { count_in(sum, digits, kept[1], 1u, 0u); }
        }
        (*sum).total = carried((*sum).total);
        done += select(2u, LOADS, all_fit) * step;
    }
}
