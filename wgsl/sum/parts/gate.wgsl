// Whether the method of ranges has declined the updates, so that cells must take them.

struct Params {
    // It declines from so many updates in long runs. 0 where it was never asked.
    declines_from: u32,
}

// The updates in long runs, and a bit for each word of a total that some value reaches.
var<storage, read> tally: array<vec2u>;

fn is_declined() -> bool {
    return params.declines_from == 0u || tally[0].x >= params.declines_from;
}
