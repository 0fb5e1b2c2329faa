// Sums and products of numbers whose sizes have 64 bits, near enough to be rounded correctly.

//#import lib/numbers

fn with_sign(number: Number, sign: u32) -> Number {
    let swapped = select(number.infinities, number.infinities ^ BOTH_INFINITIES, countOneBits(number.infinities) == 1u);
    return Number(number.sign ^ sign, number.size, number.exponent, select(number.infinities, swapped, sign != 0u));
}

// `b` is finite.
fn number_product(a: Number, b: Number) -> Number {
    let size = long_sum(vec4u(pair_product(a.size.xy, b.size.x), 0u), vec4u(0u, pair_product(a.size.xy, b.size.y)));
    let infinities = select(a.infinities, BOTH_INFINITIES, a.infinities != 0u && is_zero_number(b));
    return with_sign(Number(a.sign, size, a.exponent + b.exponent, infinities), b.sign);
}

// The exponent of `at_top`, which for zero is below any other.
fn magnitude_of(top: Number) -> i32 {
    return select(top.exponent, -9999, top.size.w == 0u);
}

fn number_sum(a: Number, b: Number) -> Number {
    let x = at_top(a);
    let y = at_top(b);
    // Two bits are left free, for a carry and the sign.
    let exponent = max(magnitude_of(x), magnitude_of(y)) + 2;
    let words = long_sum(
        long_with_sign(lowered(x.size, u32(exponent - magnitude_of(x))), x.sign),
        long_with_sign(lowered(y.size, u32(exponent - magnitude_of(y))), y.sign),
    );
    return signed_number(words, exponent, a.infinities | b.infinities);
}
