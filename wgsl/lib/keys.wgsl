// Maps keys of every type to unsigned integers that sort in the order wanted. Only those are
// compared: drivers flush subnormals and disagree about NaN.
//
// WIDE keys are two words, low first. Without FLOATS the key type is known to be an integer.
// An `order` is the sum of its flags, and of ORDER_BIT for each low bit that counts.

//#import codes/OrderField
//#import lib/bits

const LAST_KEY = Key(ALL_BITS);

fn bits_if(order: u32, flag: u32, bits: u32) -> u32 {
    return select(0u, bits, (order & flag) != 0u);
}

// All ones for a descending order. As a product, it stays a mask: compilers turn a `select` into a step for each key.
fn flip_of(order: u32) -> u32 {
    return (order / ORDER_DESCENDING % 2u) * ALL_BITS;
}

fn is_of_floats(order: u32) -> bool {
    return (order & ORDER_FLOAT) != 0u;
}

// In a branch that only integers take, this lets the compiler drop what `ordered` does for floats.
fn of_integers(order: u32) -> u32 {
    return order & ~ORDER_FLOAT;
}

fn lesser(a: Key, b: Key) -> Key {
    return select(a, b, less(b, a));
}

// How far `a` is above `b`, if at all.
fn excess(a: Key, b: Key) -> Key {
    return difference(a, lesser(a, b));
}

fn nan_key(order: u32) -> Key {
    return Key(~bits_if(order, ORDER_NAN_FIRST, ALL_BITS));
}

//#if WIDE
alias Key = vec2u;

fn less(a: Key, b: Key) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn same(a: Key, b: Key) -> bool {
    return all(a == b);
}

fn successor(key: Key) -> Key {
    return Key(key.x + 1u, key.y + u32(key.x == ALL_BITS));
}

fn difference(a: Key, b: Key) -> Key {
    return Key(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn key_of_words(upper: u32, lower: u32) -> Key {
    return Key(lower, upper);
}

fn upper_word(key: Key) -> u32 {
    return key.y;
}

// Of the key shifted left.
fn upper_word_after(key: Key, shift: u32) -> u32 {
    return select(shifted_in(key.y, key.x, shift & 31u), key.x << (shift & 31u), shift >= 32u);
}

fn leading_zeros(key: Key) -> u32 {
    return countLeadingZeros(key.y) + select(0u, countLeadingZeros(key.x), key.y == 0u);
}

fn counted_bits(order: u32) -> Key {
    let bits = order / ORDER_BIT;
    return Key(low_bits(bits), low_bits(max(bits, 32u) - 32u));
}

fn digit_of(key: Key, shift: u32) -> u32 {
    return (select(key.x, key.y, shift >= 32u) >> (shift & 31u)) & 255u;
}

fn ordered(raw: Key, order: u32) -> Key {
    let flip = Key(flip_of(order));
    var key = Key(raw.x, raw.y ^ bits_if(order, ORDER_SIGNED, SIGN_BIT));
//#if FLOATS
    let is_float = is_of_floats(order);
    // As for narrow keys: a negative float is negated, and NaN is any size past infinity's.
    key = select(key, successor(~raw), is_float & (raw.y >= SIGN_BIT));
    let is_nan = is_float & less(Key(0u, 0x7ff00000u), Key(raw.x, raw.y & ~SIGN_BIT));
    key = select(key, nan_key(order) ^ flip, is_nan);
//#endif
    return (key ^ flip) & counted_bits(order);
}
//#else
alias Key = u32;

fn less(a: Key, b: Key) -> bool {
    return a < b;
}

fn same(a: Key, b: Key) -> bool {
    return a == b;
}

fn successor(key: Key) -> Key {
    return key + 1u;
}

fn difference(a: Key, b: Key) -> Key {
    return a - b;
}

fn key_of_words(upper: u32, lower: u32) -> Key {
    return upper;
}

fn upper_word(key: Key) -> u32 {
    return key;
}

fn upper_word_after(key: Key, shift: u32) -> u32 {
    return key << shift;
}

fn leading_zeros(key: Key) -> u32 {
    return countLeadingZeros(key);
}

fn counted_bits(order: u32) -> Key {
    return low_bits(order / ORDER_BIT);
}

fn digit_of(key: Key, shift: u32) -> u32 {
    return (key >> shift) & 255u;
}

fn ordered(raw: Key, order: u32) -> Key {
    let flip = flip_of(order);
    var key = raw ^ bits_if(order, ORDER_SIGNED, SIGN_BIT);
//#if FLOATS
    // Negating a negative float's bits reverses their order, and puts -0 on +0.
    key = select(key, 0u - raw, raw > ~bits_if(order, ORDER_FLOAT, SIGN_BIT));
    // The bound is infinity's bits for floats, and all ones, which nothing passes, for integers.
    let is_nan = (raw & ~SIGN_BIT) > ~bits_if(order, ORDER_FLOAT, 0x807fffffu);
    key = select(key, nan_key(order) ^ flip, is_nan);
//#endif
    return (key ^ flip) & counted_bits(order);
}
//#endif
