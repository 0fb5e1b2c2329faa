// Maps keys of every type to unsigned integers that sort in the order wanted. Only those are
// compared: drivers flush subnormals and disagree about NaN.
//
// WIDE keys are two words, low first. Without FLOATS the key type is known to be an integer.
// An `order` is the flags below, and above them the number of low bits that count.

const ORDER_FLOAT = 1u;
const ORDER_SIGNED = 2u;
const ORDER_DESCENDING = 4u;
const ORDER_NAN_FIRST = 8u;

const TOP_BIT = 0x80000000u;
const ALL_BITS = 0xffffffffu;
const LAST_KEY = Key(ALL_BITS);

fn bits_if(order: u32, flag: u32, bits: u32) -> u32 {
    return select(0u, bits, (order & flag) != 0u);
}

fn low_bits(count: u32) -> u32 {
    return select((1u << (count & 31u)) - 1u, ALL_BITS, count >= 32u);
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

fn digit_of(key: Key, shift: u32) -> u32 {
    return (select(key.x, key.y, shift >= 32u) >> (shift & 31u)) & 255u;
}

fn ordered(raw: Key, order: u32) -> Key {
    let bits = order >> 8u;
    let flip = Key(bits_if(order, ORDER_DESCENDING, ALL_BITS));
    var key = Key(raw.x, raw.y ^ bits_if(order, ORDER_SIGNED, TOP_BIT));
//#if FLOATS
    let is_float = (order & ORDER_FLOAT) != 0u;
    key = select(key, successor(~raw), is_float & (raw.y >= TOP_BIT));
    let is_nan = is_float & less(Key(0u, 0x7ff00000u), Key(raw.x, raw.y & ~TOP_BIT));
    key = select(key, nan_key(order) ^ flip, is_nan);
//#endif
    return (key ^ flip) & Key(low_bits(bits), low_bits(max(bits, 32u) - 32u));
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

fn digit_of(key: Key, shift: u32) -> u32 {
    return (key >> shift) & 255u;
}

fn ordered(raw: Key, order: u32) -> Key {
    let flip = bits_if(order, ORDER_DESCENDING, ALL_BITS);
    var key = raw ^ bits_if(order, ORDER_SIGNED, TOP_BIT);
//#if FLOATS
    // Negating a negative float's bits reverses their order, and puts -0 on +0.
    key = select(key, 0u - raw, raw > ~bits_if(order, ORDER_FLOAT, TOP_BIT));
    let is_nan = (raw & ~TOP_BIT) > ~bits_if(order, ORDER_FLOAT, 0x807fffffu);
    key = select(key, nan_key(order) ^ flip, is_nan);
//#endif
    return (key ^ flip) & low_bits(order >> 8u);
}
//#endif
