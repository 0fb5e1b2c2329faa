// The bits of an f32 as a signed key that sorts as the number does. The NaNs lie beyond the two infinities.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;
const HIGHEST_KEY = i32(INFINITY);
const LOWEST_KEY = ~HIGHEST_KEY;

fn key_of(bits: u32) -> i32 {
    return i32(bits) ^ ((i32(bits) >> 31u) & 0x7fffffff);
}

fn bits_of(key: i32) -> u32 {
    return u32(key_of(u32(key)));
}

fn is_missing(bits: u32) -> bool {
    return (bits & ~SIGN) > INFINITY;
}
