// How many samples a statistic cuts from each end.

//#import codes/Finish
//#import lib/long

struct Params {
    rule: Rule,
}

struct Rule {
    min_count: u32,
    low_count: u32,
    high_count: u32,
    finish: u32,
    // In 96-bit fixed point, least significant word first. The low one also holds a quantile.
    low_fraction: vec3u,
    full_low: u32,
    high_fraction: vec3u,
    full_kept: u32,
    // The size of a full window, whose cut the host has worked out.
    full: u32,
}

// Of `present` samples in order, the `kept` that follow the lowest `low`. With none kept there is no result.
struct Cut {
    present: u32,
    low: u32,
    kept: u32,
}

fn is_mean() -> bool {
    return params.rule.finish <= FINISH_WINSORIZED_MEAN;
}

// The floor and the ceiling of fraction * n, with the product rounded as an f64 would be.
fn share_of(fraction: vec3u, n: u32) -> vec2u {
    let low = multiply_wide(fraction.x, n, 0u);
    let middle = multiply_wide(fraction.y, n, low.y);
    let high = multiply_wide(fraction.z, n, middle.y);
    // `high.y` is the product's whole part, and `high.x:middle.x` the first 64 bits of its fraction. An f64 has 53 bits,
    // 32 - clz of which the whole part takes, so half an ulp is bit 42 - clz of those 64. The product rounds up to a
    // whole number when they are all ones from that bit on, and down when they come to no more than that bit.
    let half_ulp = 42u - countLeadingZeros(high.y);
    let half = select(vec2u(1u << (half_ulp & 31u), 0u), vec2u(0u, 1u << (half_ulp & 31u)), half_ulp >= 32u);
    let rest = vec2u(middle.x | u32(low.x != 0u), high.x);
    let rounds_down = !is_pair_below(select(half, vec2u(), high.y == 0u), rest);
    return high.y + vec2u(vec2(is_pair_below(~rest, half), !rounds_down));
}

fn full_cut() -> Cut {
    return Cut(params.rule.full, params.rule.full_low, params.rule.full_kept);
}

// How many are cut from the low end and from the high end.
fn cut_ends(cut: Cut) -> vec2u {
    return vec2u(cut.low, cut.present - cut.low - cut.kept);
}

// The first and last samples that a quantile takes, from the floor and the ceiling of twice its position.
fn quantile_ranks(halves: vec2u) -> vec2u {
    let finish = params.rule.finish;
    let around = (halves + vec2u(0u, 1u)) / 2u;
    // An exact half goes to the even one.
    let goes_up = (halves.x % 2u == 1u) & ((halves.y != halves.x) | (around.x % 2u == 1u));
    let is_higher = (finish == FINISH_HIGHER) | ((finish == FINISH_NEAREST) & goes_up);
    return select(select(around.xx, around.yy, is_higher), around, finish >= FINISH_MIDPOINT);
}

fn cut_of(present: u32) -> Cut {
    let rule = params.rule;
    if present == rule.full {
        return full_cut();
    }
    var low = (present - 1u) / 2u;
    var high = low;
    if rule.finish != FINISH_MIDDLE {
        let is_quantile = rule.finish > FINISH_MIDDLE;
        let share = share_of(rule.low_fraction, select(present, 2u * (present - 1u), is_quantile));
        low = rule.low_count + share.x;
        high = select(rule.high_count + share_of(rule.high_fraction, present).x, present - low - 1u, rule.finish == FINISH_RANK);
        if is_quantile {
            let ranks = quantile_ranks(share);
            low = ranks.x;
            high = present - 1u - ranks.y;
        }
    }
    if present < rule.min_count || low >= present || high >= present - low {
        return Cut(present, 0u, 0u);
    }
    return Cut(present, low, present - low - high);
}
