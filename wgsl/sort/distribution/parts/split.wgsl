// Splits a tile by a digit, in no particular order within one. An atomic ranks each element in the tile,
// and one more for each digit reserves the tile's room behind that digit's cursor.
//
// A thread's elements are `i * THREADS + thread` of the tile. They change threads before they are
// written, so that neighbouring threads write neighbouring words.

const TILE = THREADS * ITEMS;

alias Words = array<u32, ITEMS>;

var<storage, read_write> cursors: array<atomic<u32>>;

var<workgroup> tile_words: array<u32, TILE>;
// Each digit's count, then its first slot in the tile. One more takes the padding.
var<workgroup> digit_slots: array<atomic<u32>, DIGITS + 1u>;
// Added to a slot, this gives its place in the array.
var<workgroup> digit_shifts: array<u32, DIGITS>;
var<workgroup> slots_taken: atomic<u32>;

// For each element that a thread is to write: where it is in the tile, and where it goes. Past the end
// of a short tile, threads write the last element again, which costs less than a branch.
struct Moves {
    sources: Words,
    places: Words,
}

// A barrier must follow.
fn open_split(thread: u32) {
    if thread < DIGITS { atomicStore(&digit_slots[thread], 0u); }
    if thread == 0u { atomicStore(&slots_taken, 0u); }
}

// Each of the first DIGITS threads names the `cursor` of a digit. Padding has the digit DIGITS. Until this
// is called, `tile_words` is the caller's.
fn split(thread: u32, len: u32, cursor: u32, digits: Words) -> Moves {
    var ranks: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        ranks[i] = atomicAdd(&digit_slots[digits[i]], 1u);
    }
    workgroupBarrier();
    var shift = 0u;
    if thread < DIGITS {
        let count = atomicLoad(&digit_slots[thread]);
        if count != 0u {
            let reserved = atomicAdd(&cursors[cursor], count);
            let start = atomicAdd(&slots_taken, count);
            atomicStore(&digit_slots[thread], start);
            shift = reserved - start;
        }
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        ranks[i] += atomicLoad(&digit_slots[digits[i]]);
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        if digits[i] != DIGITS { tile_words[ranks[i]] = (digits[i] << 16u) + i * THREADS + thread; }
    }
    if thread < DIGITS { digit_shifts[thread] = shift; }
    workgroupBarrier();
    var moves: Moves;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let slot = min(i * THREADS + thread, len - 1u);
        let tag = tile_words[slot];
        moves.sources[i] = tag & 0xffffu;
        moves.places[i] = digit_shifts[tag >> 16u] + slot;
    }
    return moves;
}

// Trades a word of each element that the thread read for that of each that it is to write.
fn exchanged(thread: u32, moves: ptr<function, Moves>, own: Words) -> Words {
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        tile_words[i * THREADS + thread] = own[i];
    }
    workgroupBarrier();
    var taken: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        taken[i] = tile_words[(*moves).sources[i]];
    }
    return taken;
}
