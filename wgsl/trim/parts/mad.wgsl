// The MAD, in integer arithmetic.

//#import lib/arithmetic
//#import trim/parts/mad_search

// Both of `more`, less both of `less`, to 60 bits beyond the last of the largest.
fn excess(more: Range, less: Range) -> Number {
    let terms = array<Number, 4>(number_in(more.lowest), number_in(more.highest),
        with_sign(number_in(less.lowest), SIGN_BIT), with_sign(number_in(less.highest), SIGN_BIT));
    let exponent = max(max(terms[0].exponent, terms[1].exponent), max(terms[2].exponent, terms[3].exponent));
    var words = vec4u();
    var infinities = 0u;
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        let size = lowered(vec4u(0u, 0u, terms[i].size.xy), u32(exponent + 4 - terms[i].exponent));
        words = long_sum(words, long_with_sign(size, terms[i].sign));
        infinities |= terms[i].infinities;
    }
    return signed_number(words, exponent - 60, infinities);
}

// Whether the upper of `ends` is at least as far above the median as the lower is below it.
fn is_balanced(ends: Range, middles: Range) -> bool {
    let first = key_pair(ends.lowest);
    let below = pair_difference(key_pair(middles.lowest), first);
    let above = pair_difference(key_pair(ends.highest), key_pair(middles.highest));
    let is_inside = is_below(ends.highest, middles.highest);
    var is_known = is_inside;
    var verdict = !is_inside & !is_pair_below(above, below);
    // The keys of integers, and of floats with one exponent, step as evenly as their values do.
    let format = held_format();
    is_known |= !is_float(format) | ((first.y ^ key_pair(ends.highest).y) < (SIGN_BIT >> format.exponent_bits));
//#if !ANY_TYPE
    // Rounding keeps the order of two differences, unless they tie or a driver has flushed them.
    let gaps = bitcast<vec2u>(bitcast<vec2f>(vec2u(middles.lowest, ends.highest)) - bitcast<vec2f>(vec2u(ends.lowest, middles.highest)));
    let sizes = gaps & vec2u(~SIGN_BIT);
    if !is_known && sizes.x != sizes.y && max(sizes.x, sizes.y) - (30u << 23u) < (224u << 23u) {
        is_known = true;
        verdict = sizes.y > sizes.x;
    }
//#endif
    if !is_known {
        let lead = excess(ends, middles);
        verdict = select(lead.sign == 0u, (lead.infinities & PLUS_INFINITY) != 0u, lead.infinities != 0u);
    }
    return verdict;
}

fn mad_of(typical: Typical, middles: Range) -> Number {
    var more = typical.samples;
    var less = middles;
    // On opposite sides, the median cancels.
    if typical.are_below.x != typical.are_below.y {
        less.highest = more.highest;
        more.highest = less.lowest;
    }
    var mad = excess(more, less);
    return Number(0u, mad.size, mad.exponent - 1, select(0u, PLUS_INFINITY, mad.infinities != 0u));
}
