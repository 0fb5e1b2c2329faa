// Finds what sigma clipping keeps of each sorted row. What survives a round is a run of the row, so a round only moves
// its ends.

//#import lib/search
//#import trim/parts/sorted_runs
//#if ANY_TYPE
//#import lib/arithmetic
//#endif

struct Params {
    rows: u32,
    row_len: u32,
    min_count: u32,
    // The bits of two f32.
    low_sigma: u32,
    high_sigma: u32,
}

// For each row, the samples below those kept, and the number kept.
var<storage, read_write> cuts: array<vec2u>;

const ROUNDS = 5u;

// Samples are judged as f32, in units of 2^-shift, in which those of a run are below 2^25.
struct Units {
    shift: i32,
    // Where they are counted from, if f32 cannot tell them apart otherwise.
    origin: Sample,
}

// The samples that pass: from median - below to median + above.
struct Bounds {
    units: Units,
    median: f32,
    below: f32,
    above: f32,
}

// A subnormal counts, and a huge sample saturates.
fn in_units(sign: u32, mantissa: u32, exponent: i32, units: Units) -> f32 {
    let size = f32(mantissa) * power_of_two(clamp(exponent + units.shift, -126, 100));
    return select(size, -size, sign != 0u);
}

//#if ANY_TYPE
fn from_origin(position: u32, origin: Sample) -> Number {
    return at_top(number_sum(number_in(sorted[position]), with_sign(number_in(origin), SIGN_BIT)));
}

fn units_of(run: vec2u) -> Units {
    let origin = sorted[middle_of(run)];
    return Units(-103 - max(magnitude_of(from_origin(run.x, origin)), magnitude_of(from_origin(run.y - 1u, origin))), origin);
}

fn scaled(position: u32, units: Units) -> f32 {
    let distance = from_origin(position, units.origin);
    return in_units(distance.sign, distance.size.w >> 8u, distance.exponent + 104, units);
}
//#else
fn units_of(run: vec2u) -> Units {
    return Units(min(151 - i32(largest_size(range_of(run.x, run.y)) >> 23u), 127), 0u);
}

fn scaled(position: u32, units: Units) -> f32 {
    let bits = sorted[position];
    return in_units(bits & SIGN_BIT, mantissa_of(bits), i32(max(exponent_field(bits), 1u)) - 150, units);
}
//#endif

fn bounds_of(run: vec2u) -> Bounds {
    let count = run.y - run.x;
    let units = units_of(run);
    let median = 0.5 * (scaled(run.x + (count - 1u) / 2u, units) + scaled(run.x + count / 2u, units));
    let spread = max(median - scaled(run.x, units), scaled(run.y - 1u, units) - median);
    if spread == 0.0 {
        return Bounds(units, median, 0.0, 0.0);
    }
    // Distances from the median, scaled to below 2^7, and their squares. The mean is within a deviation of the median,
    // so that taking its square from the mean square loses one bit at most.
    let zoom = 133 - i32(bitcast<u32>(spread) >> 23u);
    // Eight are added as f32, and those sums in fixed point, so that the error does not grow with their number.
    var wholes = vec2i();
    var fractions = vec2i();
    for (var first = run.x; first < run.y; first += 8u) {
        var group = vec2(0.0);
        //#unroll
        for (var i = 0u; i < 8u; i++) {
            let distance = (scaled(min(first + i, run.y - 1u), units) - median) * power_of_two(zoom);
            group += select(vec2(0.0), vec2(distance, distance * distance), first + i < run.y);
        }
        fractions += vec2i((group - trunc(group)) * 0x1p28f);
        wholes += vec2i(group) + (fractions >> vec2(28u));
        fractions &= vec2(0x0fffffff);
    }
    let means = (vec2f(wholes) + vec2f(fractions) * 0x1p-28f) / f32(count);
    let deviation = sqrt(max(means.y - means.x * means.x, 0.0)) * power_of_two(-zoom);
    return Bounds(units, median, deviation * bitcast<f32>(params.low_sigma), deviation * bitcast<f32>(params.high_sigma));
}

// The first position in `run` whose sample is more than `reach` above the median, or just that much if `reached`.
fn first_beyond(run: vec2u, bounds: Bounds, reach: f32, reached: bool) -> u32 {
    var span = run;
    while span.x < span.y {
        let distance = scaled(middle_of(span), bounds.units) - bounds.median;
        span = halved(span, distance > reach || (reached && distance == reach));
    }
    return span.x;
}

fn within(run: vec2u, bounds: Bounds) -> vec2u {
    let start = first_beyond(run, bounds, -bounds.below, true);
    return vec2(start, first_beyond(vec2(start, run.y), bounds, bounds.above, false));
}

fn kernel(group: u32, thread: u32) {
    let row = group * THREADS + thread;
    if row >= params.rows {
        return;
    }
    let start = row * params.row_len;
    let end = first_of(ABSENT, start, start + params.row_len);
    var finite = vec2(first_of(FINITE, start, end), first_of(INFINITE, start, end));
    if end - start < params.min_count {
        finite.y = finite.x;
    }

    var run = finite;
    for (var round = 1u; run.x < run.y; round++) {
        let passing = within(finite, bounds_of(run));
        let survivors = clamp(passing, run.xx, run.yy);
        // The last bounds decide, so a sample that was clipped earlier may return.
        if round == ROUNDS || all(survivors == run) {
            run = passing;
            break;
        }
        run = survivors;
    }
    cuts[row] = vec2u(run.x - start, run.y - run.x);
}
