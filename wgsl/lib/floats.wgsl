// The bits of an f32: a sign, 8 bits of exponent and 23 of mantissa. A finite one is
// mantissa_of(bits) * 2^(max(exponent_field(bits), 1) - 150).

//#import lib/bits

const INFINITY_BITS = 0x7f800000u;
// The keys of the two infinities. The NaNs lie beyond them.
const HIGHEST_KEY = i32(INFINITY_BITS);
const LOWEST_KEY = ~HIGHEST_KEY;
// The infinities that a sum has met. A NaN counts as both.
const PLUS_INFINITY = 1u;
const MINUS_INFINITY = 2u;
const BOTH_INFINITIES = 3u;

fn is_nan(bits: u32) -> bool {
    return (bits & ~SIGN_BIT) > INFINITY_BITS;
}

// 0 for zeros and subnormals, and 255 for infinities and NaN.
fn exponent_field(bits: u32) -> u32 {
    return (bits >> 23u) & 255u;
}

// With the leading 1 that a normal number leaves out.
fn mantissa_of(bits: u32) -> u32 {
    return (bits & 0x7fffffu) | (min(exponent_field(bits), 1u) << 23u);
}

// For an exponent from -126 to 127.
fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>(u32(exponent + 127) << 23u);
}

// A signed key that sorts as the number does, with -0 below +0: a negative number's size is inverted.
fn key_of(bits: u32) -> i32 {
    return i32(bits) ^ ((i32(bits) >> 31u) & 0x7fffffff);
}

// Of either sign. Lavapipe makes the plainer `(bits << 1u) == 0u` a comparison of floats, which subnormals pass too.
fn is_zero_float(bits: u32) -> bool {
    return u32(key_of(bits)) + 1u < 2u;
}

fn bits_of(key: i32) -> u32 {
    return u32(key_of(u32(key)));
}
