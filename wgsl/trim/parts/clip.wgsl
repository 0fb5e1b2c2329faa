// Clipping of sorted samples. What survives a round is a run of them, so a round only moves its ends.
//
// The bounds are made in integer arithmetic, from the importer's `fn moments_of(run: vec2u, origin: Sample) -> Moments`.
// For a short run of f32, an estimate nearly always shows what they would decide.

//#import trim/parts/moments
//#import trim/parts/sorted_runs
//#if !ANY_TYPE
//#import trim/parts/clip_estimate
//#endif

struct Params {
    clip: Clip,
}

struct Clip {
    // Two f64: the spreads that a sample may lie below and above the centre.
    sigmas: vec4u,
    // An f64: the least spread.
    floor: vec2u,
    // 0 if nothing is clipped.
    rounds: u32,
    around_mean: u32,
    by_mad: u32,
    // The longest run that is estimated.
    longest_estimated: u32,
}

// 1.482602218505602, with which a MAD estimates a normal standard deviation.
const MAD_TO_DEVIATION = Number(0u, vec4u(0x1a975674u, 0x17b8bdu, 0u, 0u), -52, 0u);
// A format with as many bits as any bound needs.
const WIDEST = Format(64u, 0u, SIGN_BIT);

struct Clipping {
    // The survivors so far, or once it is `done` what is kept.
    run: vec2u,
    rounds: u32,
    done: bool,
    // The last that were not estimated.
    lower: Number,
    upper: Number,
}

// The centre's distance from the lower middle, and the spread, each times the run's length: dividing last keeps a bound
// exact where a sample lies on it.
fn centre_and_spread(run: vec2u, middles: Range, typical: Typical) -> array<Number, 2> {
    let clip = params.clip;
    let len = run.y - run.x;
    var moments: Moments;
    if clip.by_mad == 0u || clip.around_mean != 0u { moments = moments_of(run, middles.lowest); }
    var centre = moments.sum;
    if clip.around_mean == 0u {
        let gap = number_difference(number_in(middles.highest), number_in(middles.lowest));
        centre = copies_of(shortened(times_power_of_two(gap, -1)), len);
    }
    var spread: Number;
    if clip.by_mad != 0u {
        spread = copies_of(shortened(number_product(shortened(mad_of(typical, middles)), MAD_TO_DEVIATION)), len);
    } else {
        spread = scaled_deviation(moments, len);
    }
    let floor = copies_of(number_of(clip.floor, F64), len);
    if !is_zero_number(floor) && number_difference(spread, floor).sign != 0u { spread = floor; }
    return array<Number, 2>(centre, shortened(spread));
}

// The run of `finite` that lies within the bounds of the survivors.
fn passing_bounds(clipping: ptr<function, Clipping>, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
    let run = (*clipping).run;
    let scaled = centre_and_spread(run, middles, typical);
    var passing = vec2u();
    for (var side = 0u; side < 2u; side++) {
        let is_upper = side == 1u;
        let sigma = number_of(select(params.clip.sigmas.xy, params.clip.sigmas.zw, is_upper), F64);
        let reach = with_sign(number_product(sigma, scaled[1]), select(SIGN_BIT, 0u, is_upper));
        let bound = number_sum(number_in(middles.lowest), number_over(number_sum(scaled[0], reach), run.y - run.x, WIDEST));
        var hunt = hunt_from(select(run.x, run.y - 1u, is_upper), finite);
        while hunt.span.x < hunt.span.y {
            let lead = number_difference(number_in(sample_ranked(hunt.next)), bound);
            hunt = hunted(hunt, lead.sign == 0u && !(is_upper && is_zero_number(lead)));
        }
        passing = vec2u(passing.y, hunt.span.x);
        (*clipping).lower = (*clipping).upper;
        (*clipping).upper = bound;
    }
    return passing;
}

// Infinities go first.
fn finite_of(cut: Cut) -> vec2u {
    var finite = vec2u(0u, cut.kept);
    if cut.kept != 0u && !is_finite(range_of(finite)) { finite = vec2u(first_of(FINITE, cut.kept), first_of(INFINITE, cut.kept)); }
    return finite;
}

fn start_clipping(finite: vec2u) -> Clipping {
    return Clipping(finite, 0u, finite.x >= finite.y, Number(), Number());
}

fn clip_once(clipping: ptr<function, Clipping>, finite: vec2u) {
    let run = (*clipping).run;
    let middles = middles_of(run);
    var typical: Typical;
    if params.clip.by_mad != 0u { typical = typical_of(run, middles, (run.y - run.x) / 2u); }
    var passing = vec2u();
    var is_sure = false;
//#if !ANY_TYPE
    if run.y - run.x <= params.clip.longest_estimated { is_sure = estimate_passing(run, finite, middles, typical, &passing); }
//#endif
    if !is_sure { passing = passing_bounds(clipping, finite, middles, typical); }
    let survivors = clamp(passing, run.xx, run.yy);
    (*clipping).rounds += 1u;
    // The last bounds decide, so a sample that was clipped earlier may return.
    let is_last = (*clipping).rounds == params.clip.rounds || all(survivors == run);
    (*clipping).run = select(survivors, passing, is_last);
    (*clipping).done = is_last || survivors.x >= survivors.y;
}
