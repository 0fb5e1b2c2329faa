// Ranks a tile's digits with no optional feature, by two stable splits of four bits.
//
// A thread takes ITEMS neighbours, at most 15, and counts their values in sixteen 4-bit fields.
// One scan over all threads' counts, two 16-bit counts to a word, gives every element's slot.

//#import lib/scan

struct Worker {
    thread: u32,
    first: u32,
}

var<workgroup> exchange: array<u32, TILE>;

fn put(slot: u32, word: u32) {
    exchange[slot] = word;
}

fn take(slot: u32) -> u32 {
    return exchange[slot];
}

// A spare word after every 32 keeps runs of eight out of each other's banks.
fn padded(at: u32) -> u32 {
    return at + (at >> 5u);
}

// An element is its digit, above that its position in the tile. Gives the slots after a split on
// the four bits from `shift`. `exchange` must be free on entry, and is free on return.
fn split(thread: u32, elements: ptr<function, Words>, shift: u32, slots: ptr<function, Words>) {
    var tallies = vec2u();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let value = (*elements)[i] >> shift;
        let field = (value & 7u) * 4u;
        let upper = (value & 8u) != 0u;
        (*slots)[i] = (select(tallies.x, tallies.y, upper) >> field) & 15u;
        tallies += select(vec2u(1u << field, 0u), vec2u(0u, 1u << field), upper);
    }
    //#unroll
    for (var value = 0u; value < 8u; value++) {
        let pair = (tallies >> vec2u(4u * value)) & vec2u(15u);
        exchange[padded(value * THREADS + thread)] = pair.x | (pair.y << 16u);
    }
    workgroupBarrier();

    var before: array<u32, 8>;
    var sum = 0u;
    //#unroll
    for (var i = 0u; i < 8u; i++) {
        before[i] = sum;
        sum += exchange[padded(8u * thread) + i];
    }
    let scanned = workgroup_scan(thread, sum);
    // Values from 8 up come after all of those below.
    let start = scanned.before + (scanned.total << 16u);
    //#unroll
    for (var i = 0u; i < 8u; i++) {
        exchange[padded(8u * thread) + i] = start + before[i];
    }
    workgroupBarrier();

    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let value = (*elements)[i] >> shift;
        (*slots)[i] += (exchange[(value & 7u) * padded(THREADS) + padded(thread)] >> ((value & 8u) * 2u)) & 0xffffu;
    }
    workgroupBarrier();
}

fn take_neighbours(thread: u32, elements: ptr<function, Words>) {
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        (*elements)[i] = exchange[thread * ITEMS + i];
    }
    workgroupBarrier();
}

// Replaces each digit by its slot in the ordered tile, and fills `digit_shifts`.
fn rank_digits(worker: Worker, stride: u32, counts: DigitCounts, slots: ptr<function, Words>) {
    let thread = worker.thread;
    // The difference of two prefix sums is the prefix sum of the differences.
    digit_shifts[thread] = workgroup_scan(thread, counts.line - counts.tile).before + counts.earlier;

    var elements: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        exchange[i * THREADS + thread] = (*slots)[i] | ((i * THREADS + thread) << 8u);
    }
    take_neighbours(thread, &elements);
    split(thread, &elements, 0u, slots);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        exchange[(*slots)[i]] = elements[i];
    }
    take_neighbours(thread, &elements);
    split(thread, &elements, 4u, slots);

    // Each slot goes back to the thread that holds the key.
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        exchange[elements[i] >> 8u] = (*slots)[i];
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        (*slots)[i] = exchange[i * THREADS + thread];
    }
    workgroupBarrier();
}

fn kernel(group: u32, thread: u32) {
    scatter(group, Worker(thread, thread), THREADS);
}
