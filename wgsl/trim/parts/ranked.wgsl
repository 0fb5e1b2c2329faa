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

fn quantile_of(cut: Cut) -> Number {
    let range = Range(sample_ranked(cut.low), sample_ranked(cut.low + cut.kept - 1u));
    return between(range, cut, params.rule.finish == FINISH_LINEAR);
}

// Some samples are kept.
fn mad_or_quantile(cut: Cut) -> Number {
    var guess = cut.kept / 2u;
    if params.rule.finish == FINISH_MAD { return mad_of_all(cut, &guess); }
    return quantile_of(cut);
}
