// Makes a word of each key of 8 or 16 bits: the key itself at the top, and at the bottom what it is sorted by.

//#import lib/counted
//#import lib/elements
//#import lib/keys

struct Params {
    len: u32,
    value: Format,
    // Of the keys, as if they had 32 bits.
    order: u32,
}

var<storage, read> keys: array<u32>;
var<storage, read_write> words: array<u32>;

fn widen(at: u32) {
    let index = params.keys_at + at;
    let raw = raw_in(vec2u(keys[words_of_element(index, params.value).y]), index, params.value);
    // At the top of a word, any other float of 16 bits sorts as an f32 does.
    let key = ordered(select(raw.y, NAN_BITS, is_raw_nan(raw, params.value)), params.order);
    words[at] = raw.y | (key >> (32u - params.value.bits));
}

fn kernel(group: u32, thread: u32) {
    let end = min((group + 1u) * TILE, counted(params.len));
    for (var at = group * TILE + thread; at < end; at += THREADS) {
        widen(at);
    }
}
