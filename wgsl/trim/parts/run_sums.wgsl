// Adds a run of the samples that the importer's `fn sample_ranked(rank: u32) -> Sample` gives in order. Its
// `fn quad_at(quad: u32) -> Quad` gives them four at a time, by their positions in its array.

//#import trim/parts/mean

alias Quad = array<Sample, 4>;

fn total_of(positions: vec2u, scale: i32) -> Total {
    var total = Total();
    for (var quad = positions.x / 4u; 4u * quad < positions.y; quad++) {
        let four = quad_at(quad);
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let more = plus(total, four[i], scale);
            if 4u * quad + i - positions.x < positions.y - positions.x { total = more; }
        }
        total = carried(total);
    }
    return total;
}

// The samples are finite.
fn add_run(digits: ptr<function, Digits>, run: vec2u) {
    for (var rank = run.x; rank < run.y; rank++) {
        add_number(digits, number_in(sample_ranked(rank)));
    }
}
