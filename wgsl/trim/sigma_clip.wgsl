// The sigma-clipped mean of each sorted row. What survives a round is a run of the row, so a round only moves its ends.

//#import lib/search
//#import trim/parts/sorted_runs

struct Params {
    rows: u32,
    // The bits of two f32.
    low_sigma: u32,
    high_sigma: u32,
}

const ROUNDS = 5u;

// The samples that pass, in units of 2^-shift: from median - below to median + above.
struct Bounds {
    shift: i32,
    median: f32,
    below: f32,
    above: f32,
}

// A finite sample times 2^shift. It is taken apart first, so that a subnormal counts and a huge one saturates.
fn scaled(position: u32, shift: i32) -> f32 {
    let bits = sorted[position];
    let exponent = i32(max(exponent_field(bits), 1u)) - 150;
    let size = f32(mantissa_of(bits)) * power_of_two(clamp(exponent + shift, -126, 100));
    return select(size, -size, bits >= SIGN_BIT);
}

fn bounds_of(run: vec2u) -> Bounds {
    let count = run.y - run.x;
    let shift = shift_of(range_of(run.x, run.y));
    let median = 0.5 * (scaled(run.x + (count - 1u) / 2u, shift) + scaled(run.x + count / 2u, shift));
    let spread = max(median - scaled(run.x, shift), scaled(run.y - 1u, shift) - median);
    if spread == 0.0 {
        return Bounds(shift, median, 0.0, 0.0);
    }
    // Distances from the median, scaled to below 2^12. The mean is within a deviation of the median, so that taking
    // its square from the mean square loses one bit at most.
    let zoom = 138 - i32(bitcast<u32>(spread) >> 23u);
    var distances = Total();
    var squares = Total();
    for (var first = run.x; first < run.y; first += GROUP) {
        var group = vec2(0.0);
        //#unroll
        for (var i = 0u; i < 8u; i++) {
            let distance = (scaled(min(first + i, run.y - 1u), shift) - median) * power_of_two(zoom);
            group += select(vec2(0.0), vec2(distance, distance * distance), first + i < run.y);
        }
        distances = carried(plus_group(distances, group.x));
        squares = carried(plus_group(squares, group.y));
    }
    let mean = bitcast<f32>(mean_of(distances, zoom, count));
    let deviation = sqrt(max(bitcast<f32>(mean_of(squares, 2 * zoom, count)) - mean * mean, 0.0));
    return Bounds(shift, median, deviation * bitcast<f32>(params.low_sigma), deviation * bitcast<f32>(params.high_sigma));
}

// The first position in `run` whose sample is more than `reach` above the median, or just that much if `reached`.
fn first_beyond(run: vec2u, bounds: Bounds, reach: f32, reached: bool) -> u32 {
    var span = run;
    while span.x < span.y {
        let distance = scaled(middle_of(span), bounds.shift) - bounds.median;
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
    let start = row * params.rule.full;
    let present = first_above(start, start + params.rule.full, HIGHEST_KEY) - start;
    let end = start + present;
    var finite = vec2(first_above(start, end, LOWEST_KEY), first_above(start, end, HIGHEST_KEY - 1));
    if present < params.rule.min_count {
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

    let cut = Cut(present, run.x - start, run.y - run.x);
    var statistic = NAN_BITS;
    if cut.kept != 0u {
        let range = range_of(run.x, run.y);
        statistic = statistic_of(total_of(run.x, run.y, power_of_two(shift_of(range))), range, cut);
    }
    write_result(row, statistic, cut);
}
