// Divides one exact sum by another, near enough to be rounded correctly.

//#import lib/digits

// No type has a bit as fine as this.
const FINEST_EXPONENT = -1080;

fn is_long_below(a: vec4u, b: vec4u) -> bool {
    return is_pair_below(a.zw, b.zw) | (all(a.zw == b.zw) & is_pair_below(a.xy, b.xy));
}

// The size of a / b, to the nearest of two bits more than `format` has, by long division.
fn estimated_ratio(a: Number, b: Number, format: Format) -> Number {
    let dividend = at_top(a);
    let divisor = at_top(b);
    let leading = dividend.exponent - divisor.exponent;
    let steps = clamp(leading - FINEST_EXPONENT + 2, 1, i32(format.bits - format.exponent_bits) + 4);
    var remainder = lowered(dividend.size, 1u);
    let step = lowered(divisor.size, 1u);
    let negated = long_with_sign(step, SIGN_BIT);
    var size = vec4u();
    for (var i = 0; i < steps; i++) {
        let goes = !is_long_below(remainder, step);
        remainder = nudged(select(remainder, long_sum(remainder, negated), goes), 1u);
        size = nudged(size, 1u) | vec4u(u32(goes), 0u, 0u, 0u);
    }
    size = long_sum(size, vec4u(1u, 0u, 0u, 0u));
    return Number(a.sign, lowered(size & vec4u(~1u, vec3u(ALL_BITS)), 1u), leading - steps + 2, a.infinities);
}

// `total` is above zero, and is the number `divisor`. What is left of `dividend` then says on which side of the estimate
// the ratio lies, which is all that rounding needs.
fn ratio_of(dividend: ptr<function, Digits>, total: ptr<function, Digits>, divisor: Number, format: Format) -> Number {
    var ratio = Number();
    var rest = Number();
    for (var turn = 0u; turn < 2u; turn++) {
        rest = number_of_digits(dividend);
        if turn == 0u {
            ratio = estimated_ratio(rest, divisor, format);
            for (var digit = (*total)[FIRST_AT]; digit < (*total)[END_AT] && ratio.exponent >= FINEST_EXPONENT; digit++) {
                let amount = u32(abs(i32((*total)[digit])));
                let size = long_sum(vec4u(pair_product(ratio.size.xy, amount), 0u), vec4u(0u, 0u, multiply_wide(ratio.size.z, amount, 0u)));
                let sign = (ratio.sign ^ ~(*total)[digit]) & SIGN_BIT;
                add_long_number(dividend, Number(sign, size, ratio.exponent + i32(32u * digit) - i32(FRACTION_BITS), 0u));
            }
        }
    }
    let nudge = long_with_sign(vec4u(u32(any(rest.size != vec4u())), 0u, 0u, 0u), rest.sign ^ ratio.sign);
    return Number(ratio.sign, long_sum(nudged(ratio.size, 1u), nudge), ratio.exponent - 1, ratio.infinities);
}
