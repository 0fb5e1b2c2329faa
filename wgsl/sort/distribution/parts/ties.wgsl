// The last kernel of a sort in place turns mapped keys back into the caller's, which it can do only if keys
// that tie have the same bits. Each key shows at most two of these marks, and the sort is left to the radix
// sort if both of some pair have been shown.

//#import lib/keys

const PLUS_ZERO = 1u;
const MINUS_ZERO = 2u;
const PLUS_NAN = 4u;
const MINUS_NAN = 8u;
const USUAL_NAN = select(NAN_BITS, 0x7ff80000u, WIDE);

// `other` is any one key, the same for all.
fn marks_of(raw: Key, other: Key, order: u32) -> u32 {
    if !is_of_floats(order) {
        return select(PLUS_ZERO | MINUS_ZERO, 0u, same((raw ^ other) & ~counted_bits(order), Key(0u)));
    }
    let size = raw & ~key_of_words(SIGN_BIT, 0u);
    let sign = upper_word(raw) >> 31u;
    let as_nan = select(PLUS_NAN | MINUS_NAN, PLUS_NAN << sign, same(size, key_of_words(USUAL_NAN, 0u)));
    let as_number = select(0u, PLUS_ZERO << sign, same(size, Key(0u)));
    return select(as_number, as_nan, same(ordered(raw, order), nan_key(order)));
}

fn ties_differ(marks: u32) -> bool {
    return (marks & (marks >> 1u) & (PLUS_ZERO | PLUS_NAN)) != 0u;
}

// What mapping took from the keys: the bits that do not count, or the signs of zero and NaN.
struct Lost {
    ignored: Key,
    zero: Key,
    nan: Key,
}

fn lost_bits(any_key: Key, marks: u32, order: u32) -> Lost {
    let zero = key_of_words(bits_if(marks, MINUS_ZERO, SIGN_BIT), 0u);
    let nan = key_of_words(bits_if(marks, MINUS_NAN, SIGN_BIT) | USUAL_NAN, 0u);
    return Lost(any_key & ~counted_bits(order), zero, nan);
}

// The inverse of `ordered`.
fn unordered(key: Key, lost: Lost, order: u32) -> Key {
    let rising = (key ^ Key(flip_of(order))) & counted_bits(order);
    let sign = key_of_words(bits_if(order, ORDER_SIGNED, SIGN_BIT), 0u);
    if !is_of_floats(order) { return (rising ^ sign) | lost.ignored; }
    let number = select(rising ^ sign, successor(~rising), upper_word(rising) < SIGN_BIT);
    return select(select(number, lost.zero, same(rising, sign)), lost.nan, same(key, nan_key(order)));
}
