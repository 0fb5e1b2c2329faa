// Numbers apart from their type, and their division and rounding to any type, all in integer arithmetic.
// lib/rounding does that for f32 alone, in half the steps.

//#import lib/elements
//#import lib/floats

// size * 2^exponent. Where bits have been dropped, the lowest that is left is set.
struct Number {
    sign: u32, // 0 or SIGN_BIT
    size: vec4u,
    exponent: i32,
    // The infinities that it counts as; NaN counts as both. With any, the rest means nothing.
    infinities: u32,
}

const NOT_A_NUMBER = Number(0u, vec4u(), 0, BOTH_INFINITIES);

fn exponent_bias(format: Format) -> i32 {
    return i32((1u << format.exponent_bits) / 2u) - 1;
}

// Its size has 64 bits.
fn number_of(raw: vec2u, format: Format) -> Number {
    let sign = raw.y & format.sign;
    if !is_float(format) {
        return Number(sign, vec4u(select(raw, pair_negated(raw), sign != 0u), 0u, 0u), i32(format.bits) - 64, 0u);
    }
    let leading_one = SIGN_BIT >> format.exponent_bits;
    let field = (raw.y & ~SIGN_BIT) >> (31u - format.exponent_bits);
    let fraction = vec2u(raw.x, raw.y & (leading_one - 1u));
    let infinities = select(PLUS_INFINITY << (sign >> 31u), BOTH_INFINITIES, (fraction.x | fraction.y) != 0u);
    return Number(
        sign,
        vec4u(fraction.x, fraction.y | select(0u, leading_one, field != 0u), 0u, 0u),
        i32(max(field, 1u) + format.exponent_bits) - exponent_bias(format) - 63,
        select(0u, infinities, field == low_bits(format.exponent_bits)),
    );
}

// From a long in two's complement.
fn signed_number(words: vec4u, exponent: i32, infinities: u32) -> Number {
    return Number(words.w & SIGN_BIT, long_with_sign(words, words.w & SIGN_BIT), exponent, infinities);
}

// For a size of 64 bits.
fn copies_of(number: Number, copies: u32) -> Number {
    return Number(number.sign, vec4u(pair_product(number.size.xy, copies), 0u), number.exponent, number.infinities);
}

fn is_zero_number(number: Number) -> bool {
    return all(number.size == vec4u()) & (number.infinities == 0u);
}

// With the top bit of its size set, unless it is zero.
fn at_top(number: Number) -> Number {
    let zeros = long_leading_zeros(number.size);
    return Number(number.sign, raised(number.size, zeros & 127u), number.exponent - i32(zeros), number.infinities);
}

// Long division by a count above zero, for as many bits as rounding to `format` needs.
fn number_over(dividend: Number, count: u32, format: Format) -> Number {
    if count == 1u { return dividend; }
    let number = at_top(dividend);
    var whole = vec4u(number.size.w / count, 0u, 0u, 0u);
    var remainder = number.size.w - whole.x * count;
    var pending = vec4u(0u, number.size.xyz);
    var exponent = number.exponent + 96;
    // Each step brings down as many bits as a remainder has room for.
    let step = max(countLeadingZeros(count), 1u);
    for (var known = countLeadingZeros(count); known < format.bits - format.exponent_bits + 2u; known += step) {
        let part = shifted_in(remainder, pending.w, step);
        // A count from 2^31 leaves no room. If the one bit pushes another out, the count goes once.
        let next = select(part / count, 1u, remainder >= SIGN_BIT);
        remainder = part - next * count;
        whole = nudged(whole, step) | vec4u(next, 0u, 0u, 0u);
        pending = nudged(pending, step);
        exponent -= i32(step);
    }
    whole.x |= u32((remainder | pending.y | pending.z | pending.w) != 0u);
    return Number(number.sign, whole, exponent, number.infinities);
}

// The integer of `format` that is nearest to a whole number.
fn saturated(sign: u32, size: vec2u, overflows: bool, format: Format) -> vec2u {
    let bits = format.bits - (format.sign >> 31u);
    var most = vec2u(low_bits(bits), low_bits(max(bits, 32u) - 32u));
    if sign != 0u { most = select(vec2u(), pair_sum(most, vec2u(1u, 0u)), format.sign != 0u); }
    let kept = select(size, most, overflows | is_pair_below(most, size));
    return raw_of_bits(select(kept, pair_negated(kept), sign != 0u), format);
}

// The nearest raw element, ties to even.
fn nearest(any_number: Number, format: Format) -> vec2u {
    if any_number.infinities == BOTH_INFINITIES { return raw_nan(format); }
    let number = at_top(any_number);
    let is_infinite = number.infinities != 0u;
    let sign = select(number.sign, (number.infinities / MINUS_INFINITY) << 31u, is_infinite);
    // The weights of its leading bit, which for a subnormal is the 1 that it lacks, and of its last.
    let least = 1 - exponent_bias(format);
    let leading = select(max(number.exponent + 127, least), least, all(number.size == vec4u()));
    let last = select(0, leading - i32(format.bits - 1u - format.exponent_bits), is_float(format));
    // What is kept, above 64 bits of fraction. An odd number tips an exact half upward.
    let parts = lowered(number.size, u32(max(last - number.exponent - 64, 0)));
    let up = is_pair_below(vec2u(0u, SIGN_BIT), vec2u(parts.x | (parts.z & 1u), parts.y));
    let kept = pair_sum(parts.zw, vec2u(u32(up), 0u));
    if !is_float(format) {
        return saturated(sign, kept, is_infinite | (leading > 63) | is_pair_below(kept, parts.zw), format);
    }
    // The mantissa's leading bit, and any carry out of it, add to the exponent.
    let finite = raw_of_bits(kept, format) + vec2u(0u, u32(leading - least) << (31u - format.exponent_bits));
    return select(finite, raw_infinity(format), is_infinite | (leading > exponent_bias(format))) | vec2u(0u, sign);
}
