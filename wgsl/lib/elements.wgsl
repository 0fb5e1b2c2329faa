// Elements of any type, which a `Format` describes at run time. In registers, an element is `raw`: its bits at
// the top of a pair, with zeros below. Every type then has its sign, and a float its exponent, in the same place.

//#import lib/long

struct Format {
    bits: u32,
    // 0 for integers.
    exponent_bits: u32,
    // SIGN_BIT, or 0 for an unsigned integer.
    sign: u32,
}

const F32 = Format(32u, 8u, SIGN_BIT);
const F64 = Format(64u, 11u, SIGN_BIT);

fn is_float(format: Format) -> bool {
    return format.exponent_bits != 0u;
}

fn is_same_format(a: Format, b: Format) -> bool {
    return (a.bits == b.bits) & (a.exponent_bits == b.exponent_bits) & (a.sign == b.sign);
}

// The raw element with these low bits.
fn raw_of_bits(bits: vec2u, format: Format) -> vec2u {
    return select(vec2u(0u, bits.x << ((32u - format.bits) & 31u)), bits, format.bits == 64u);
}

fn own_bits(format: Format) -> vec2u {
    return raw_of_bits(vec2u(ALL_BITS), format);
}

// The words of an array that hold the two ends of an element. Both are the same unless it has 64 bits.
fn words_of_element(index: u32, format: Format) -> vec2u {
    let is_long = u32(format.bits == 64u);
    let first = (index << is_long) >> (2u - min(format.bits / 16u, 2u));
    return vec2u(first, first + is_long);
}

// How far an element lies below the top of its word.
fn depth_in_word(index: u32, format: Format) -> u32 {
    return (~index * format.bits) & 31u;
}

fn raw_in(words: vec2u, index: u32, format: Format) -> vec2u {
    return vec2u(words.x, words.y << depth_in_word(index, format)) & own_bits(format);
}

fn raw_infinity(format: Format) -> vec2u {
    return vec2u(0u, SIGN_BIT - (SIGN_BIT >> format.exponent_bits));
}

// The NaN that kernels write, or 0 for integers.
fn raw_nan(format: Format) -> vec2u {
    return select(vec2u(), vec2u(0u, SIGN_BIT - (0x40000000u >> format.exponent_bits)), is_float(format));
}

fn is_raw_nan(raw: vec2u, format: Format) -> bool {
    return is_float(format) & is_pair_below(raw_infinity(format), vec2u(raw.x, raw.y & ~SIGN_BIT));
}

// An unsigned key that sorts as the number does, with -0 below +0: a negative float is inverted.
fn key_of_raw(raw: vec2u, format: Format) -> vec2u {
    let inverted = select(vec2u(), own_bits(format), is_float(format) & (raw.y >= SIGN_BIT));
    return raw ^ (inverted | vec2u(0u, format.sign));
}

fn raw_of_key(key: vec2u, format: Format) -> vec2u {
    let inverted = select(vec2u(), own_bits(format), is_float(format) & (key.y < SIGN_BIT));
    return key ^ (inverted | vec2u(0u, format.sign));
}
