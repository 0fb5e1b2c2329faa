// Integers of several words, lowest first: a pair has 64 bits, and a long 128. Sums wrap.

//#import lib/bits

fn is_pair_below(a: vec2u, b: vec2u) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn pair_sum(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2u(low, a.y + b.y + u32(low < b.x));
}

fn pair_negated(a: vec2u) -> vec2u {
    return vec2u(0u - a.x, ~a.y + u32(a.x == 0u));
}

fn pair_difference(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// Shifted left by 0 to 31 bits.
fn pair_nudged(a: vec2u, shift: u32) -> vec2u {
    return vec2u(a.x << shift, shifted_in(a.y, a.x, shift));
}

// Shifted right by any number of bits, which are lost.
fn pair_lowered(a: vec2u, shift: u32) -> vec2u {
    let words = select(select(a, vec2u(a.y, 0u), shift >= 32u), vec2u(), shift >= 64u);
    return vec2u((words.x >> (shift & 31u)) | ((words.y << 1u) << (~shift & 31u)), words.y >> (shift & 31u));
}

fn pair_product(a: vec2u, b: u32) -> vec3u {
    let low = multiply_wide(a.x, b, 0u);
    return vec3u(low.x, multiply_wide(a.y, b, low.y));
}

fn long_sum(a: vec4u, b: vec4u) -> vec4u {
    let low = pair_sum(a.xy, b.xy);
    return vec4u(low, pair_sum(pair_sum(a.zw, b.zw), vec2u(u32(is_pair_below(low, b.xy)), 0u)));
}

// Negated if `sign` is not zero.
fn long_with_sign(a: vec4u, sign: u32) -> vec4u {
    let negated = vec4u(pair_negated(a.xy), pair_sum(~a.zw, vec2u(u32((a.x | a.y) == 0u), 0u)));
    return select(a, negated, sign != 0u);
}

fn long_leading_zeros(a: vec4u) -> u32 {
    let half = select(a.zw, a.xy, (a.z | a.w) == 0u);
    let words = 2u * u32((a.z | a.w) == 0u) + u32(half.y == 0u);
    return 32u * words + countLeadingZeros(select(half.y, half.x, half.y == 0u));
}

// Shifted left by 0 to 31 bits.
fn nudged(a: vec4u, shift: u32) -> vec4u {
    return vec4u(a.x << shift, shifted_in(a.y, a.x, shift), shifted_in(a.z, a.y, shift), shifted_in(a.w, a.z, shift));
}

// Shifted left by 0 to 127 bits.
fn raised(a: vec4u, shift: u32) -> vec4u {
    let by_pairs = select(a, vec4u(0u, 0u, a.xy), (shift & 64u) != 0u);
    return nudged(select(by_pairs, vec4u(0u, by_pairs.xyz), (shift & 32u) != 0u), shift & 31u);
}

// Shifted right by any number of bits. The lowest is set if any fell off, which is all that rounding needs of them.
fn lowered(a: vec4u, shift: u32) -> vec4u {
    let bits = min(shift, 127u);
    var words = select(a, vec4u(a.zw, 0u, 0u), (bits & 64u) != 0u);
    var lost = select(0u, a.x | a.y, (bits & 64u) != 0u);
    lost |= select(0u, words.x, (bits & 32u) != 0u);
    words = select(words, vec4u(words.yzw, 0u), (bits & 32u) != 0u);
    lost |= words.x & low_bits(bits & 31u);
    words = (words >> vec4u(bits & 31u)) | ((vec4u(words.yzw, 0u) << vec4u(1u)) << vec4u(~bits & 31u));
    return vec4u(words.x | u32(lost != 0u), words.yzw);
}
