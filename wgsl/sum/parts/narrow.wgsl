// The usual case of an exact sum: floats whose exponents lie within 32 of each other, added
// in a 64-bit integer in two registers. Any other value is noted as missed, for digits to deal with.

//#import sum/parts/reducer

struct Narrow {
    low: u32,
    high: u32,
    base: u32,   // the exponent field of a value that is added unshifted
    missed: u32, // the bits of the values that did not fit, zeros included
}

fn is_zero(narrow: Narrow) -> bool {
    return (narrow.low | narrow.high) == 0u;
}

fn is_complete(narrow: Narrow) -> bool {
    return (narrow.missed << 1u) == 0u;
}

fn with_value(narrow: Narrow, bits: u32) -> Narrow {
    let shift = exponent_field(bits) - narrow.base;
    let fits = shift < 32u;
    let words = spread(with_sign_of(select(0u, (bits & 0x7fffffu) | 0x800000u, fits), bits), shift & 31u);
    let low = narrow.low + words.x;
    let high = narrow.high + words.y + u32(low < words.x);
    return Narrow(low, high, narrow.base, narrow.missed | select(bits, 0u, fits));
}

// The total, which is not zero.
fn precise_narrow(narrow: Narrow) -> Precise {
    let sign = narrow.high & SIGN_BIT;
    var words = vec2u(narrow.high, narrow.low);
    if sign != 0u { words = vec2u(~narrow.high + u32(narrow.low == 0u), 0u - narrow.low); }
    var exponent = i32(narrow.base + EXPONENT_TO_PLACE) + LOWEST_EXPONENT + 32;
    if words.x == 0u {
        words = words.yx;
        exponent -= 32;
    }
    return normalized(sign, vec4u(words, 0u, 0u), exponent);
}

// The mean of `count` terms, or their sum with `joined`, unless something is missed.
fn narrow_result(terms: Narrow, joined: u32, count: u32) -> Attempt {
    if is_complete(terms) && is_zero(terms) { return Attempt(true, joined); }
    let narrow = with_value(terms, joined);
    if !is_complete(narrow) || is_zero(narrow) { return Attempt(is_complete(narrow), 0u); }
    var number = precise_narrow(narrow);
    if params.op == OP_MEAN { number = divided(number, count); }
    return Attempt(true, rounded(number));
}
