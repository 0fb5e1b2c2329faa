// Writes the measures of each sorted set that are no mean and no bound of clipping, and gives its cut.

//#import codes/Measured
//#import trim/parts/judging
//#import trim/parts/ranked

struct Params {
    // Whether `cuts` has the cuts already.
    clipped: u32,
}

// A quantile or a MAD keeps all that is present.
fn measure_of(measure: u32, cut: Cut) -> Number {
    let run = select(vec2u(0u, cut.present), vec2u(cut.low, cut.low + cut.kept), is_mean());
    var ranks = vec2u(middle_of(run - vec2u(0u, 1u)), middle_of(run));
    ranks = select(ranks, vec2u(run.x), measure == MEASURE_LOWER_BOUND);
    ranks = select(ranks, vec2u(run.y - 1u), measure == MEASURE_UPPER_BOUND);
    ranks = select(ranks, vec2u(cut.low, cut.low + cut.kept - 1u), measure == MEASURE_STATISTIC);
    var value = NOT_A_NUMBER;
    if measure == MEASURE_STATISTIC && params.rule.finish == FINISH_MAD {
        var guess = cut.kept / 2u;
        value = mad_of_all(cut, &guess);
    } else if measure != MEASURE_DEVIATION {
        let is_linear = measure == MEASURE_STATISTIC && params.rule.finish == FINISH_LINEAR;
        value = between(range_of(ranks + vec2u(0u, 1u)), cut, is_linear);
    } else if is_finite(range_of(run)) {
        let len = run.y - run.x;
        value = number_over(scaled_deviation(moments_of(run, sample_ranked(ranks.x)), len), len, params.result);
    }
    return value;
}

fn kernel(group: u32, thread: u32) {
    let index = group * THREADS + thread;
    if index >= params.sets {
        return;
    }
    enter_set(index);
    var cut = Cut(cuts[index].x, cuts[index].y, cuts[index].z);
    if params.clipped == 0u { cut = cut_by_rule(index); }
    write_count(index, cut);
    for (var measure = 0u; measure <= MEASURE_UPPER_BOUND; measure++) {
        if plane_of(measure) != NOT_WANTED {
            var value = NOT_A_NUMBER;
            if cut.kept != 0u { value = measure_of(measure, cut); }
            write_number(plane_of(measure) + index, value);
        }
    }
    store_cut(index, cut, DONE);
}
