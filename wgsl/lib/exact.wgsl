// Division and rounding to f32 in integer arithmetic, which no driver may reorder or flush.

const SIGN_BIT = 0x80000000u;
const INFINITY_BITS = 0x7f800000u;
const NAN_BITS = 0x7fc00000u;

// A nonzero number, known well enough to be divided by a u32 and then rounded correctly.
struct Precise {
    sign: u32,     // 0 or SIGN_BIT
    high: u32,     // the leading 32 bits; the top one is set
    low: u32,      // the next 32
    rest: u32,     // nonzero if any later bit is set
    exponent: i32, // bit 0 of `high` weighs 2^exponent
}

// The upper word of `upper:lower` shifted left by 0 to 31 bits.
fn shifted_in(upper: u32, lower: u32, shift: u32) -> u32 {
    return (upper << shift) | ((lower >> 1u) >> (31u - shift));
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

// Long division by a count above zero. The quotient can be rounded, but not divided again.
fn divided(number: Precise, count: u32) -> Precise {
    let shift = countLeadingZeros(count);
    let divisor = count << shift;
    var remainder = number.high;
    var overflow = 0u;
    var pending = number.low;
    var quotient = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let goes = overflow != 0u || remainder >= divisor;
        remainder -= select(0u, divisor, goes);
        quotient = (quotient << 1u) | u32(goes);
        overflow = remainder >> 31u;
        remainder = (remainder << 1u) | (pending >> 31u);
        pending <<= 1u;
    }
    let rest = remainder | overflow | number.rest;
    return normalized(number.sign, vec4u(quotient, 0u, 0u, rest), number.exponent + i32(shift) - 31);
}

// The bits of the nearest f32, ties to even.
fn rounded(number: Precise) -> u32 {
    let biased = number.exponent + 31 + 127;
    let dropped = u32(8 + max(1 - biased, 0));
    if biased >= 255 { return number.sign | INFINITY_BITS; }
    if dropped > 32u { return number.sign; }

    let bits = number.high | u32((number.low | number.rest) != 0u);
    let kept = (bits >> 1u) >> (dropped - 1u);
    let up = ((bits << (32u - dropped)) | (kept & 1u)) > 0x80000000u;
    // The mantissa's leading bit, and any carry out of it, add to the exponent.
    return number.sign | ((u32(max(biased, 1) - 1) << 23u) + kept + u32(up));
}
