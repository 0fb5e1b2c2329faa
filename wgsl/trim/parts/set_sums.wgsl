// The sums of what is kept of sorted sets.

//#import trim/parts/blocks
//#import trim/parts/run_sums
//#import trim/parts/set_cuts

struct Params {
    judged: u32,
}

// If `judged`, each set's Cut: see judging.wgsl.
var<storage, read> cuts: array<vec4u>;

// `sorted` again, as vectors.
var<storage, read> sorted_quads: array<vec4u>;

alias Kept = Run;

fn quad_at(quad: u32) -> Quad {
//#if ANY_TYPE
    let low = sorted_quads[2u * quad];
    let high = sorted_quads[min(2u * quad + 1u, (params.sorted_len - 1u) / 2u)];
    return Quad(low.xy, low.zw, high.xy, high.zw);
//#else
    let four = sorted_quads[quad];
    return Quad(four.x, four.y, four.z, four.w);
//#endif
}

fn cut_of_set(index: u32) -> Cut {
    enter_set(index);
    if params.judged != 0u {
        let given = cuts[index];
        return Cut(given.x, given.y, given.z);
    }
    return cut_by_rule(index);
}

// By a quick total, if that holds them.
fn add_positions(digits: ptr<function, Digits>, positions: vec2u) {
    let scale = scale_of(range_of(positions - set_start));
    let total = total_of(positions, scale);
    if is_exact(total, scale) {
        add_long_number(digits, number_of_total(total, scale));
    } else {
        add_run(digits, positions - set_start);
    }
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    var rests = vec4u(run.start, run.end, 0u, 0u);
    if run.first_block < run.end_block {
        take_shared_digits(digits, run.first_block);
        rests = vec4u(run.start, run.first_block * BLOCK, run.end_block * BLOCK, run.end);
    }
    for (var side = 0u; side < 2u; side++) {
        let rest = select(rests.xy, rests.zw, side == 1u);
        if rest.x < rest.y { add_positions(digits, rest); }
    }
}
