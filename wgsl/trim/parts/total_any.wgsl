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

fn fits(sample: Sample, scale: i32) -> bool {
    let number = number_in(sample);
    return ((u32(number.exponent - scale) < 32u) | is_zero_number(number)) & (number.infinities == 0u);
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

fn plus_signed(total: Total, sample: Sample, sign: u32, scale: i32) -> Total {
    var number = number_in(sample);
    number.sign ^= sign;
    return plus_number(total, number, scale);
}

fn plus_copies(total: Total, sample: Sample, copies: u32, scale: i32) -> Total {
    return plus_number(total, copies_of(number_in(sample), copies), scale);
}

fn number_of_total(total: Total, scale: i32) -> Number {
    return signed_number(vec4u(total.low, total.high), scale, 0u);
}
