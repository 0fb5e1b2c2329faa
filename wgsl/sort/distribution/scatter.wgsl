// Moves a tile's keys to their parts or buckets, with a word that will break their ties.

//#import sort/distribution/parts/split
//#import sort/distribution/parts/digits

var<storage, read_write> sorted_keys: array<Key>;
//#if !MOVES_KEYS
var<storage, read> payloads: array<u32>;
//#endif
//#if MOVES_POSITIONS
struct Params {
    // Whether the word is the key's place in `keys`, or else comes from `payloads`.
    numbers: u32,
}

var<storage, read_write> sorted_payloads: array<u32>;
//#endif
//#if MOVES_PAIRS
// Each key's place in `keys`, and its payload.
var<storage, read_write> sorted_payloads: array<vec2u>;
//#endif

//#if !MOVES_KEYS
fn load_payloads(tile: Tile, thread: u32) -> Words {
    var own: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = payloads[params.payloads_at + tile.start + min(i * THREADS + thread, tile.len - 1u)];
    }
    return own;
}
//#endif

fn kernel(group: u32, thread: u32) {
    let found = survey;
    let tile = locate(group, len_of(found));
    if tile.len == 0u { return; }
    var own = load_keys(tile, thread);
    load_table(thread);
    open_split(thread);
    workgroupBarrier();
    var words = digits_in_split(found, tile, thread, own);
    var moves = split(thread, tile.len, count_of(tile, thread) + select(TO_CURSOR, 0u, params.is_second != 0u), words);

    var uppers: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        uppers[i] = upper_word(own[i]);
//#if WIDE
        words[i] = own[i].x;
//#endif
    }
    uppers = exchanged(thread, &moves, uppers);
//#if WIDE
    words = exchanged(thread, &moves, words);
//#endif
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = key_of_words(uppers[i], words[i]);
    }
//#if MOVES_POSITIONS
    if params.numbers == 0u { words = load_payloads(tile, thread); }
//#endif
//#if MOVES_PAIRS
    words = load_payloads(tile, thread);
//#endif
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        sorted_keys[params.sorted_keys_at + moves.places[i]] = own[i];
    }
//#if MOVES_POSITIONS
    if params.numbers == 0u { words = exchanged(thread, &moves, words); }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let word = select(words[i], tile.start + moves.sources[i], params.numbers != 0u);
        sorted_payloads[params.sorted_payloads_at + moves.places[i]] = word;
    }
//#endif
//#if MOVES_PAIRS
    words = exchanged(thread, &moves, words);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        sorted_payloads[moves.places[i]] = vec2u(tile.start + moves.sources[i], words[i]);
    }
//#endif
}
