// A round of clipping in integer arithmetic, from the importer's `fn moments_of(run: vec2u, origin: Sample) -> Moments`.

//#import trim/parts/clip
//#import trim/parts/moments

// 1.482602218505602, with which a MAD estimates a normal standard deviation.
const MAD_TO_DEVIATION = Number(0u, vec4u(0x1a975674u, 0x17b8bdu, 0u, 0u), -52, 0u);
// A format with as many bits as any bound needs.
const WIDEST = Format(64u, 0u, SIGN_BIT);

// The last that were made.
var<private> lower_bound: Number;
var<private> upper_bound: Number;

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
fn passing_bounds(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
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
        lower_bound = upper_bound;
        upper_bound = bound;
    }
    return passing;
}
