// The quick sum of samples of any type, in 128 bits. It suits those whose exponents lie within 32 of the greatest.
// total_f32.wgsl has the same functions, and describes them.

//#import trim/parts/sample

// high:low * 2^scale, in two's complement.
struct Total {
    low: vec2u,
    high: vec2u,
    // Not zero if a sample did not fit.
    missed: u32,
}

// Never below the first digit, since a total may be added to digits.
fn scale_of(range: Range) -> i32 {
    return max(max(number_in(range.lowest).exponent, number_in(range.highest).exponent) - 31, -i32(FRACTION_BITS));
}

fn is_exact(total: Total, scale: i32) -> bool {
    return total.missed == 0u;
}

fn spoiled(total: Total) -> Total {
    return Total(total.low, total.high, 1u);
}

fn carried(total: Total) -> Total {
    return total;
}

fn plus_total(a: Total, b: Total) -> Total {
    let words = long_sum(vec4u(a.low, a.high), vec4u(b.low, b.high));
    return Total(words.xy, words.zw, a.missed | b.missed);
}

fn plus_number(total: Total, number: Number, scale: i32) -> Total {
    let shift = u32(number.exponent - scale);
    let words = long_with_sign(nudged(number.size, shift & 31u), number.sign);
    return plus_total(total, Total(words.xy, words.zw, select(number.size.x | number.size.y | number.size.z, 0u, shift < 32u)));
}

fn plus(total: Total, sample: Sample, scale: i32) -> Total {
    return plus_number(total, number_in(sample), scale);
}

fn plus_copies(total: Total, sample: Sample, copies: u32, scale: i32) -> Total {
    return plus_number(total, copies_of(number_in(sample), copies), scale);
}

// Integers always step evenly, but 32 of their differences must fit a pair.
fn is_even(first: Sample, last: Sample) -> bool {
    let format = params.value;
    return select(last.y - first.y < (1u << 26u), (first.y ^ last.y) < (SIGN_BIT >> format.exponent_bits), is_float(format));
}

fn wrapping_sum(a: Sample, b: Sample) -> Sample {
    return pair_sum(a, b);
}

fn even_sum(first: Sample, count: u32, wrapped: Sample) -> Number {
    let copies = copies_of(number_in(first), count);
    let steps = pair_sum(wrapped, pair_negated(pair_product(first, count).xy));
    return signed_number(long_sum(long_with_sign(copies.size, copies.sign), vec4u(steps, 0u, 0u)), copies.exponent, 0u);
}

fn number_of_total(total: Total, scale: i32) -> Number {
    return signed_number(vec4u(total.low, total.high), scale, 0u);
}
