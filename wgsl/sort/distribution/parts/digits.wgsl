// The tiles of the two splits, and the digit by which each splits a key: the leading byte of
// its estimated quantile names its part, and some more bits its bucket in that.
//
// The importer supplies `Words`, and `tile_words`, which holds the table while the digits are found.

//#import sort/distribution/parts/cursors
//#import sort/distribution/parts/survey

struct Params {
    order: u32,
    digit_shift: u32,
    digit_mask: u32,
    is_second: u32,
}

var<storage, read> survey: Survey;
var<storage, read> table: array<vec4u>;
var<storage, read> tiles: array<vec4u>;
var<storage, read> keys: array<Key>;

alias Keys = array<Key, ITEMS>;

// A tile of the second split lies within one part, which has a row of counts to itself.
struct Tile {
    start: u32,
    len: u32,
    first_count: u32,
}

fn locate(group: u32, len: u32) -> Tile {
    let start = min(group * THREADS * ITEMS, len);
    var tile = Tile(start, min(len - start, THREADS * ITEMS), 0u);
    if params.is_second != 0u && len != 0u {
        let listed = tiles[group];
        tile = Tile(listed.x, listed.y, listed.z);
    }
    return tile;
}

fn count_of(tile: Tile, digit: u32) -> u32 {
    return tile.first_count + spaced_by(digit, select(SPACING, 8u, params.is_second != 0u));
}

fn load_keys(tile: Tile, thread: u32) -> Keys {
    var own: Keys;
    let first = params.keys_at + tile.start;
    if tile.len == THREADS * ITEMS {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own[i] = keys[first + thread + i * THREADS];
        }
    } else {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own[i] = keys[first + min(i * THREADS + thread, tile.len - 1u)];
        }
    }
    return own;
}

// A barrier must follow.
fn load_table(thread: u32) {
    //#unroll
    for (var turn = 0u; turn < TABLE_TURNS; turn++) {
        let quad = min(turn * THREADS + thread, ENTRIES / 4u - 1u);
        let entries = table[quad];
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            tile_words[4u * quad + i] = entries[i];
        }
    }
}

fn digits_of(found: Survey, own: Keys, order: u32) -> Words {
    var digits: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = coordinate(found, ordered(own[i], order), order);
        let entry = tile_words[entry_of(at)];
        // The entry's start, and from 1 to 2^16 times its width.
        let quantile = entry + (entry & 0xffffu) * within_entry(at);
        digits[i] = (quantile >> params.digit_shift) & params.digit_mask;
    }
    return digits;
}

// Padding has the digit DIGITS.
fn digits_in_split(found: Survey, tile: Tile, thread: u32, own: Keys) -> Words {
    var digits: Words;
    if is_of_floats(params.order) {
        digits = digits_of(found, own, params.order);
    } else {
        digits = digits_of(found, own, of_integers(params.order));
    }
    if tile.len != THREADS * ITEMS {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            digits[i] = select(DIGITS, digits[i], i * THREADS + thread < tile.len);
        }
    }
    return digits;
}
