// The most extreme of values of any type, and its position: the greatest of some keys of three words. The last is
// the inverted position, so the first of any ties wins, and only a total of nothing has 0 there.

//#import lib/numbers

alias Total = array<u32, 3>;

fn inversion(format: Format) -> vec2u {
    return select(vec2u(), own_bits(format), (params.op == OP_MIN) | (params.op == OP_ARG_MIN));
}

// Every NaN has the greatest.
fn extremity(raw: vec2u, format: Format) -> vec2u {
    return select(key_of_raw(raw, format) ^ inversion(format), own_bits(format), is_raw_nan(raw, format));
}

fn value_of(key: vec2u, format: Format) -> vec2u {
    let raw = raw_of_key(key ^ inversion(format), format);
    return select(raw, raw_nan(format), is_raw_nan(raw, format));
}

fn accumulate(total: ptr<function, Total>, value: Value, position: u32) {
    let key = extremity(value, params.value);
    let best = vec2u((*total)[1], (*total)[0]);
    if !is_skipped(value) && (is_pair_below(best, key) || (all(best == key) && (*total)[2] < ~position)) {
        *total = Total(key.y, key.x, ~position);
    }
}

fn result(total: ptr<function, Total>, previous: Value, rows: u32) -> Value {
    if (*total)[2] == 0u { return previous; }
    if params.op == OP_ARG_MIN || params.op == OP_ARG_MAX { return Value(0u, ~(*total)[2]); }
    var best = value_of(vec2u((*total)[1], (*total)[0]), params.value);
    if !is_same_format(params.value, params.result) { best = nearest(number_of(best, params.value), params.result); }
    let old = extremity(previous, params.result);
    return select(best, value_of(old, params.result), params.fresh == 0u && is_pair_below(extremity(best, params.result), old));
}
