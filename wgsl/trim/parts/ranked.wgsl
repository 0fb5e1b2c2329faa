// The statistics that are no mean, of the samples that the importer's `fn sample_ranked(rank: u32) -> Sample` gives in order.

//#import trim/parts/between
//#import trim/parts/mad

// NaN if the median is infinite, as in numpy.
fn mad_of_all(cut: Cut, guess: ptr<function, u32>) -> Number {
    let run = vec2u(0u, cut.kept);
    let middles = middles_of(run);
    var mad = NOT_A_NUMBER;
    if is_finite(middles) {
        let typical = typical_of(run, middles, *guess);
        *guess = typical.moves;
        mad = mad_of(typical, middles);
    }
    return mad;
}
