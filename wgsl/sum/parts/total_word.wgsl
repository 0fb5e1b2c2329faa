// A running total of one word: a wrapping sum, a count, or the greatest key of a minimum or maximum.

alias Total = array<u32, 1>;

// The more extreme value has the greater key. Every NaN has the greatest, and no float has key 0.
fn extremity(bits: u32) -> u32 {
    var ordered = bits ^ select(0u, SIGN_BIT, params.kind == KIND_SIGNED);
    if params.kind == KIND_FLOAT {
        if is_nan(bits) { return NONE; }
        ordered = u32(key_of(bits)) ^ SIGN_BIT;
    }
    return select(ordered, ~ordered, params.op == OP_MIN);
}

fn value_of(key: u32) -> u32 {
    let ordered = select(key, ~key, params.op == OP_MIN);
    if params.kind != KIND_FLOAT { return ordered ^ select(0u, SIGN_BIT, params.kind == KIND_SIGNED); }
    if key == NONE { return NAN_BITS; }
    return bits_of(i32(ordered ^ SIGN_BIT));
}

// What one value brings to a total.
fn term(bits: u32) -> u32 {
    if is_extreme() { return extremity(bits); }
    return select(bits, 1u, params.op == OP_COUNT);
}

fn accumulate(total: ptr<function, Total>, bits: u32, position: u32) {
    let old = (*total)[0];
    let amount = term(bits);
    (*total)[0] = select(old + amount, max(old, amount), is_extreme());
}

fn result(total: ptr<function, Total>, previous: u32, count: u32) -> u32 {
    let word = (*total)[0];
    if word == 0u || !is_extreme() { return previous + word; }
    return value_of(max(word, extremity(previous)));
}
