// How many samples a statistic cuts from each end.

//#import codes/Finish
//#import lib/bits

struct Params {
    rule: Rule,
}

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
    finish: u32,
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

// floor(fraction * n) with the product rounded as an f64 would be.
fn share_of(fraction: vec3u, n: u32) -> u32 {
    let low = multiply_wide(fraction.x, n, 0u);
    let middle = multiply_wide(fraction.y, n, low.y);
    let high = multiply_wide(fraction.z, n, middle.y);
    // `high.y` is the product's whole part, and `high.x:middle.x` the first 64 bits of its fraction. An f64 has 53 bits,
    // 32 - clz of which the whole part takes, so half an ulp is bit 42 - clz of those 64. The product rounds up to a
    // whole number when they are all ones from that bit on.
    let half_ulp = 42u - countLeadingZeros(high.y);
    let short = vec2(~middle.x, ~high.x);
    let rounds_up = select(short.y == 0u && (short.x >> (half_ulp & 31u)) == 0u,
                           (short.y >> (half_ulp & 31u)) == 0u, half_ulp >= 32u);
    return high.y + u32(rounds_up);
}

fn full_cut() -> Cut {
    return Cut(params.rule.full, params.rule.full_low, params.rule.full_kept);
}

// How many are cut from the low end and from the high end.
fn cut_ends(cut: Cut) -> vec2u {
    return vec2u(cut.low, cut.present - cut.low - cut.kept);
}

fn cut_of(present: u32) -> Cut {
    let rule = params.rule;
    if present == rule.full {
        return full_cut();
    }
    var low = (present - 1u) / 2u;
    var high = low;
    if rule.finish != FINISH_MIDDLE {
        low = rule.low_count + share_of(vec3(rule.low_fraction_0, rule.low_fraction_1, rule.low_fraction_2), present);
        high = rule.high_count
            + share_of(vec3(rule.high_fraction_0, rule.high_fraction_1, rule.high_fraction_2), present);
    }
    if present < rule.min_count || low >= present || high >= present - low {
        return Cut(present, 0u, 0u);
    }
    return Cut(present, low, present - low - high);
}
