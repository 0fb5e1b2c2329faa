// A running total of values of any type, for a sum, a mean or a count of any type.

//#import lib/digits

alias Total = Digits;

fn accumulate(total: ptr<function, Total>, value: Value, position: u32) {
    if !is_skipped(value) {
        (*total)[TERMS_AT]++;
        add_number(total, number_of(value, params.value));
    }
}

// The low bits of a total of integers.
fn wrapped(total: ptr<function, Total>) -> Value {
    let low = (*total)[FRACTION_BITS / 32u];
    return raw_of_bits(vec2u(low, (*total)[FRACTION_BITS / 32u + 1u] - (low >> 31u)), params.result);
}

fn result(total: ptr<function, Total>, previous: Value, rows: u32) -> Value {
    let terms = (*total)[TERMS_AT];
    if terms == 0u { return previous; }
    let joined = select(previous, Value(0u), params.fresh != 0u);
    if params.op == OP_COUNT { return joined + Value(0u, terms); }
    if !is_float(params.result) { return pair_sum(joined, wrapped(total)); }
    var sum = number_of_digits(total);
    if is_zero_number(sum) { return joined; }
    if (joined.x | (joined.y << 1u)) != 0u {
        add_number(total, number_of(joined, params.result));
        sum = number_of_digits(total);
    }
    return nearest(number_over(sum, select(1u, terms, params.op == OP_MEAN), params.result), params.result);
}
