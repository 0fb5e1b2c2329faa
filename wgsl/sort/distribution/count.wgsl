// Counts a tile's keys by their digit in one split.

//#import sort/distribution/parts/digits
//#import sort/distribution/parts/ties

struct Params {
    // Whether to gather the marks of ties.
    marks_ties: u32,
    thorough: u32,
}

var<storage, read_write> cursors: array<atomic<u32>>;

alias Words = array<u32, ITEMS>;

var<workgroup> tile_words: array<u32, ENTRIES>;
// One more takes the padding.
var<workgroup> counts: array<atomic<u32>, DIGITS + 1u>;

// There is a thread for each digit.
fn kernel(group: u32, thread: u32) {
    let found = survey;
    // While it is timed, the first count takes keys that have been declined too.
    let tile = locate(group, len_of(found) + select(0u, found.lens_and_shifts.x, params.thorough > params.is_second));
    if tile.len == 0u { return; }
    let own = load_keys(tile, thread);
    load_table(thread);
    atomicStore(&counts[thread], 0u);
    if params.marks_ties != 0u {
        let other = keys[params.keys_at];
        var marks = 0u;
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            marks |= marks_of(own[i], other, params.order);
        }
        if marks != 0u && (marks & ~atomicLoad(&cursors[MARKS])) != 0u { atomicOr(&cursors[MARKS], marks); }
    }
    workgroupBarrier();
    let digits = digits_in_split(found, tile, thread, own);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        atomicAdd(&counts[digits[i]], 1u);
    }
    workgroupBarrier();
    let count = atomicLoad(&counts[thread]);
    if count != 0u { atomicAdd(&cursors[count_of(tile, thread)], count); }
}
