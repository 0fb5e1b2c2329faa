// Division and rounding to f32 in integer arithmetic, which no driver may reorder or flush.

//#import lib/floats

// A nonzero number, known well enough to be divided by a u32 and then rounded correctly.
struct Precise {
    sign: u32,     // 0 or SIGN_BIT
    high: u32,     // the leading 32 bits; the top one is set
    low: u32,      // the next 32
    rest: u32,     // nonzero if any later bit is set
    exponent: i32, // bit 0 of `high` weighs 2^exponent
}

// `words` is a magnitude, leading word first. That word is not zero, and weighs 2^exponent.
// The last word only says whether anything follows the other three.
fn normalized(sign: u32, words: vec4u, exponent: i32) -> Precise {
    let shift = countLeadingZeros(words.x);
    return Precise(
        sign,
        shifted_in(words.x, words.y, shift),
        shifted_in(words.y, words.z, shift),
        (words.z << shift) | words.w,
        exponent - i32(shift),
    );
}

// From a magnitude of two words, low first, whose last bit weighs 2^exponent. Zero gives some other number.
fn normalized_pair(sign: u32, size: vec2u, exponent: i32) -> Precise {
    let words = select(size.yx, vec2u(max(size.x, 1u), 0u), size.y == 0u);
    return normalized(sign, vec4u(words, 0u, 0u), exponent + select(32, 0, size.y == 0u));
}

// Long division by a count above zero, several bits a step. The quotient can be rounded, but not
// divided again.
fn divided(number: Precise, count: u32) -> Precise {
    var whole = number.high / count;
    var remainder = number.high - whole * count;
    var pending = number.low;
    var exponent = number.exponent;
    // Rounding needs 24 bits and the next; of the later ones, only whether any is set.
    while whole < (1u << 24u) {
        // Bring down as many bits as the quotient and the remainder, which is below count, have room for.
        let step = max(min(countLeadingZeros(count), countLeadingZeros(whole)), 1u);
        let part = shifted_in(remainder, pending, step);
        // A count from 2^31 leaves no room. If the one bit pushes another out, the count goes once.
        let next = select(part / count, 1u, remainder >= SIGN_BIT);
        remainder = part - next * count;
        whole = (whole << step) | next;
        pending <<= step;
        exponent -= i32(step);
    }
    return normalized(number.sign, vec4u(whole, 0u, 0u, remainder | pending | number.rest), exponent);
}

// `bits` without the last 1 to 32, ties to even.
fn rounded_off(bits: u32, dropped: u32) -> u32 {
    let kept = (bits >> 1u) >> (dropped - 1u);
    // The dropped bits as a fraction of 2^32. An odd number tips an exact half upward.
    return kept + u32(((bits << (32u - dropped)) | (kept & 1u)) > 0x80000000u);
}

// The bits of the nearest f32, ties to even.
fn rounded(number: Precise) -> u32 {
    // The exponent field of the leading bit, which is bit 31.
    let biased = number.exponent + 31 + 127;
    // A normal number keeps 24 of the 32 bits, and a subnormal fewer.
    let dropped = u32(8 + max(1 - biased, 0));
    if biased >= 255 { return number.sign | INFINITY_BITS; }
    if dropped > 32u { return number.sign; }

    let mantissa = rounded_off(number.high | u32((number.low | number.rest) != 0u), dropped);
    // The mantissa's leading bit, and any carry out of it, add to the exponent.
    return number.sign | ((u32(max(biased, 1) - 1) << 23u) + mantissa);
}
