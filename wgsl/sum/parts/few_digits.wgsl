// The usual total of floats has only three neighbouring digits, and can be finished in registers.

//#import sum/parts/reducer

// Like `result`, unless `previous` lies outside those digits.
fn few_digits_result(terms: vec3u, first_digit: u32, previous: u32, count: u32) -> Attempt {
    if (terms.x | terms.y | terms.z) == 0u { return Attempt(true, select(previous, 0u, params.op == OP_MEAN && count != 0u)); }
    var digits = vec4u(terms, 0u);
    if params.op != OP_MEAN && !is_zero_float(previous) {
        var own = term(previous);
        if own.low == 0u { own = Term(own.digit + 1u, own.high, 0u); }
        if own.digit - first_digit > 2u || exponent_field(previous) == 255u { return Attempt(false, 0u); }
        var amount = 0u;
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            let begins = own.digit == first_digit + k;
            amount = select(amount, own.low, begins);
            let carried = carry(digits[k], amount);
            digits[k] += amount;
            amount = carried + select(0u, own.high, begins);
        }
    }
    var leading = 0u;
    //#unroll
    for (var k = 0u; k < 4u; k++) {
        leading = select(digits[k], leading, digits[k] == 0u);
    }
    if leading == 0u { return Attempt(true, 0u); }
    var size = Size();
    //#unroll
    for (var k = 0u; k < 4u; k++) {
        size = with_digit(size, leading & SIGN_BIT, digits[k], 32u * (first_digit + k));
    }
    return Attempt(true, rounded_size(size, leading & SIGN_BIT, count));
}
