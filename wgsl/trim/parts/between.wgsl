// What lies between two neighbouring samples.

//#import lib/arithmetic
//#import trim/parts/rule
//#import trim/parts/sample

struct Params {
    // An f64.
    quantile: vec2u,
}

// How far a linear quantile lies past the lower sample of its cut.
fn fraction_of(cut: Cut) -> Number {
    let position = number_of(nearest(copies_of(number_of(params.quantile, F64), cut.present - 1u), F64), F64);
    let whole = vec4u(0u, 0u, cut.low, 0u);
    // The position is below 2^31. One that is below 1 is its own fraction.
    let size = long_sum(raised(position.size, u32(position.exponent + 64) & 127u), long_with_sign(whole, SIGN_BIT));
    if cut.low == 0u { return position; }
    return Number(0u, size, -64, 0u);
}

// The midpoint of the range, or its linear quantile. An infinite end decides it, and two give NaN.
fn between(range: Range, cut: Cut, is_linear: bool) -> Number {
    var lower = number_in(range.lowest);
    var rest = number_in(range.highest);
    let infinities = lower.infinities | rest.infinities;
    if is_linear {
        rest = number_product(shortened(number_difference(rest, lower)), fraction_of(cut));
    }
    let sum = number_sum(lower, rest);
    return Number(sum.sign, sum.size, sum.exponent - i32(!is_linear), infinities);
}
