// Sums, products and roots of numbers, in integer arithmetic. Those of sizes of 64 bits are near enough to be rounded
// correctly.

//#import lib/numbers

fn with_sign(number: Number, sign: u32) -> Number {
    let swapped = select(number.infinities, number.infinities ^ BOTH_INFINITIES, countOneBits(number.infinities) == 1u);
    return Number(number.sign ^ sign, number.size, number.exponent, select(number.infinities, swapped, sign != 0u));
}

// Both sizes have 64 bits, and `b` is finite.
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

fn number_difference(a: Number, b: Number) -> Number {
    return number_sum(a, with_sign(b, SIGN_BIT));
}

fn times_power_of_two(number: Number, exponent: i32) -> Number {
    return Number(number.sign, number.size, number.exponent + exponent, number.infinities);
}

// Its leading 64 bits.
fn shortened(number: Number) -> Number {
    let top = at_top(number);
    return Number(top.sign, vec4u(top.size.zw, 0u, 0u), top.exponent + 64, top.infinities);
}

// The leading 60 bits of the square root, one at a time.
fn number_root(number: Number) -> Number {
    let top = at_top(number);
    let odd = top.exponent & 1;
    var pending = lowered(top.size, u32(odd));
    var remainder = vec2u();
    var root = vec2u();
    for (var round = 0u; round < 15u; round++) {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            remainder = pair_nudged(remainder, 2u) | vec2u((pending.w >> (30u - 2u * i)) & 3u, 0u);
            let trial = pair_nudged(root, 2u) | vec2u(1u, 0u);
            let goes = !is_pair_below(remainder, trial);
            remainder = select(remainder, pair_difference(remainder, trial), goes);
            root = pair_nudged(root, 1u) | vec2u(u32(goes), 0u);
        }
        pending = nudged(pending, 8u);
    }
    return Number(0u, vec4u(root, 0u, 0u), ((top.exponent + odd) >> 1u) + 4, 0u);
}
