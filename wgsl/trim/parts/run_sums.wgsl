// Adds a run of the samples that the importer's `fn sample_ranked(rank: u32) -> Sample` gives in order.

//#import trim/parts/mean

fn total_of(run: vec2u, scale: i32) -> Total {
    var total = Total();
    for (var first = run.x; first < run.y; first += 4u) {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let more = plus(total, sample_ranked(min(first + i, run.y - 1u)), scale);
            if first + i < run.y { total = more; }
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
