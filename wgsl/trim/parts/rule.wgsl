// How many samples a statistic cuts from each end.

struct Rule {
    min_count: u32,
    low_count: u32,
    high_count: u32,
    // Fractions in 96-bit fixed point, least significant word first.
    low_fraction_0: u32,
    low_fraction_1: u32,
    low_fraction_2: u32,
    high_fraction_0: u32,
    high_fraction_1: u32,
    high_fraction_2: u32,
    median: u32,
    winsorized: u32,
    // The samples are whole numbers, so the mean must be exact.
    exact: u32,
    counted: u32,
    // The size of a full window and its cut, worked out by the host.
    full: u32,
    full_low: u32,
    full_kept: u32,
}

// Of `present` samples in order, the `kept` that follow the lowest `low`. With none kept there is no result.
struct Cut {
    present: u32,
    low: u32,
    kept: u32,
}

// a * b + c as a low and a high word.
fn multiply_wide(a: u32, b: u32, c: u32) -> vec2u {
    let low = (a & 0xffffu) * (b & 0xffffu) + (c & 0xffffu);
    let across = (a >> 16u) * (b & 0xffffu) + (low >> 16u) + (c >> 16u);
    let back = (a & 0xffffu) * (b >> 16u) + (across & 0xffffu);
    return vec2(a * b + c, (a >> 16u) * (b >> 16u) + (across >> 16u) + (back >> 16u));
}

// floor(fraction * n) with the product rounded as an f64 would be.
fn share_of(fraction: vec3u, n: u32) -> u32 {
    let low = multiply_wide(fraction.x, n, 0u);
    let middle = multiply_wide(fraction.y, n, low.y);
    let high = multiply_wide(fraction.z, n, middle.y);
    // The product rounds up to a whole number when it is within half an ulp: when its fraction is all ones from here.
    let half_ulp = 42u - countLeadingZeros(high.y);
    let short = vec2(~middle.x, ~high.x);
    let rounds_up = select(short.y == 0u && (short.x >> (half_ulp & 31u)) == 0u,
                           (short.y >> (half_ulp & 31u)) == 0u, half_ulp >= 32u);
    return high.y + u32(rounds_up);
}

fn full_cut() -> Cut {
    return Cut(params.rule.full, params.rule.full_low, params.rule.full_kept);
}

fn cut_of(present: u32) -> Cut {
    let rule = params.rule;
    if present == rule.full {
        return full_cut();
    }
    var low = (present - 1u) / 2u;
    var high = low;
    if rule.median == 0u {
        low = rule.low_count + share_of(vec3(rule.low_fraction_0, rule.low_fraction_1, rule.low_fraction_2), present);
        high = rule.high_count
            + share_of(vec3(rule.high_fraction_0, rule.high_fraction_1, rule.high_fraction_2), present);
    }
    if present < rule.min_count || low >= present || high >= present - low {
        return Cut(present, 0u, 0u);
    }
    return Cut(present, low, present - low - high);
}

fn divisor_of(cut: Cut) -> u32 {
    return select(cut.kept, cut.present, params.rule.winsorized != 0u);
}
