// A running total of one word: a wrapping sum, a count, or the greatest key of a minimum or maximum.

alias Total = array<u32, 1>;

// The more extreme value has the greater key. Every NaN has the greatest, and no float has key 0.
fn key_of(bits: u32) -> u32 {
    var ordered = bits ^ select(0u, SIGN_BIT, has(SIGNED));
    if has(FLOAT) {
        if (bits & ~SIGN_BIT) > INFINITY_BITS { return NONE; }
        ordered = bits ^ (u32(i32(bits) >> 31u) | SIGN_BIT);
    }
    return select(ordered, ~ordered, has(MIN));
}

fn value_of(key: u32) -> u32 {
    let ordered = select(key, ~key, has(MIN));
    if !has(FLOAT) { return ordered ^ select(0u, SIGN_BIT, has(SIGNED)); }
    if key == NONE { return NAN_BITS; }
    return ordered ^ (u32(i32(~ordered) >> 31u) | SIGN_BIT);
}

// What one value brings to a total.
fn term(bits: u32) -> u32 {
    if has(MIN | MAX) { return key_of(bits); }
    return select(bits, 1u, has(COUNT));
}

fn accumulate(total: ptr<function, Total>, bits: u32) {
    let old = (*total)[0];
    let amount = term(bits);
    (*total)[0] = select(old + amount, max(old, amount), has(MIN | MAX));
}

fn result(total: ptr<function, Total>, previous: u32, count: u32) -> u32 {
    let word = (*total)[0];
    if word == 0u || !has(MIN | MAX) { return previous + word; }
    return value_of(max(word, key_of(previous)));
}
