// Words, and integers of several words.

const SIGN_BIT = 0x80000000u;
const ALL_BITS = 0xffffffffu;

fn low_bits(count: u32) -> u32 {
    return select((1u << (count & 31u)) - 1u, ALL_BITS, count >= 32u);
}

// The upper word of `upper:lower` shifted left by 0 to 31 bits. Two shifts stand for one by 32 - shift,
// which WGSL would take modulo 32.
fn shifted_in(upper: u32, lower: u32, shift: u32) -> u32 {
    return (upper << shift) | ((lower >> 1u) >> (31u - shift));
}

// 1 or -1 if the sum of two signed words overflows, else 0. It does when its sign is neither's.
fn carry(old: u32, amount: u32) -> u32 {
    let sum = old + amount;
    let overflowed = u32(i32((old ^ sum) & (amount ^ sum)) >> 31u);
    return overflowed & (u32(i32(amount) >> 31u) | 1u);
}

// Three words in two's complement as signed digits: one whose top bit is set reads as negative, which the next
// makes up for.
fn as_digits(words: vec3u) -> vec3u {
    return vec3u(words.x, words.y + (words.x >> 31u), words.z + (words.y >> 31u) + carry(words.y, words.x >> 31u));
}

// What is left to add of three signed digits, once the first has been added and has given `carried`.
fn with_carry(amounts: vec3u, carried: u32) -> vec3u {
    return vec3u(amounts.y + carried, amounts.z + carry(amounts.y, carried), 0u);
}

// a * b + c as a low and a high word, by long multiplication of 16-bit halves.
fn multiply_wide(a: u32, b: u32, c: u32) -> vec2u {
    let low = (a & 0xffffu) * (b & 0xffffu) + (c & 0xffffu);
    let across = (a >> 16u) * (b & 0xffffu) + (low >> 16u) + (c >> 16u);
    let back = (a & 0xffffu) * (b >> 16u) + (across & 0xffffu);
    return vec2(a * b + c, (a >> 16u) * (b >> 16u) + (across >> 16u) + (back >> 16u));
}
