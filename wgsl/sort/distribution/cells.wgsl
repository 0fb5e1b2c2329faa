// A workgroup sorts one batch in place. It counts the keys into cells of one or two, by where each lies
// between the least and the greatest, and then only the cells are left to sort. Ties go by position,
// which makes the whole sort stable, whatever order the splits left.

//#import lib/scan
//#import sort/distribution/parts/blocks
//#import sort/distribution/parts/cursors
//#import sort/distribution/parts/ties

struct Params {
    order: u32,
    write_keys: u32,
    origin: u32,
}

var<storage, read> survey: array<vec2u>;
// Their number, and then the start and length of each.
var<storage, read> batches: array<vec2u>;
var<storage, read> cursors: array<u32>;
var<storage, read_write> keys: array<Key>;
//#if PAYLOAD
var<storage, read_write> payloads: array<u32>;
//#endif
//#if PAIRED
// Each position and true payload, to which `payloads` points.
var<storage, read> pairs: array<vec2u>;
//#endif

const CELLS = THREADS * THREAD_CELLS;

alias Entries = array<Entry, ITEMS>;
alias Words = array<u32, ITEMS>;

// The upper words of the greatest key and of the greatest complement, then their lower words, and then
// the most keys in a cell.
var<workgroup> greatest: array<atomic<u32>, 5>;
// The batch, and the most keys in a cell. Read from here, the batch keeps no addresses alive in registers.
var<workgroup> counted: vec3u;

// Past the end of the batch, threads read and write its last key again, which costs less than a branch.
fn load(batch: vec2u, thread: u32) -> Entries {
    var own: Entries;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = min(i * THREADS + thread, batch.y - 1u);
        own[i].key = keys[params.keys_at + batch.x + at];
//#if PAYLOAD
        own[i].position = payloads[params.payloads_at + batch.x + at];
//#endif
    }
//#if PAIRED
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let pair = pairs[own[i].position];
        own[i].position = pair.x;
        own[i].carried = pair.y;
    }
//#endif
    return own;
}

fn map_keys(own: ptr<function, Entries>, order: u32) {
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        (*own)[i].key = ordered((*own)[i].key, order);
    }
}

fn store_keys(batch: vec2u, thread: u32, own: Entries, lost: Lost, order: u32) {
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        keys[params.keys_at + batch.x + min(i * THREADS + thread, batch.y - 1u)] = unordered(own[i].key, lost, order);
    }
}

// The least key, and how far the greatest is above that.
fn extent(own: Entries) -> array<Key, 2> {
    var least = LAST_KEY;
    var most = Key(0u);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        least = lesser(least, own[i].key);
        most = select(most, own[i].key, less(most, own[i].key));
    }
    atomicMax(&greatest[0], upper_word(most));
    atomicMax(&greatest[1], upper_word(~least));
    workgroupBarrier();
//#if WIDE
    atomicMax(&greatest[2], select(0u, most.x, most.y == atomicLoad(&greatest[0])));
    atomicMax(&greatest[3], select(0u, ~least.x, ~least.y == atomicLoad(&greatest[1])));
    workgroupBarrier();
//#endif
    let low = ~key_of_words(atomicLoad(&greatest[1]), atomicLoad(&greatest[3]));
    return array(low, difference(key_of_words(atomicLoad(&greatest[0]), atomicLoad(&greatest[2])), low));
}

// The span of the keys is shifted to 16 bits, and then stretched over the cells. A narrow one leaves bits
// free for the leading bits of the position, so that equal keys do not share a cell.
fn cells_of(own: Entries, thread: u32, line_len: u32) -> Words {
    let found = extent(own);
    let span = found[1] | successor(Key(0u));
    let shift = leading_zeros(span);
    let free_bits = max(shift, select(16u, 48u, WIDE)) % 16u;
    let stretch = (CELLS << 16u) / (((upper_word_after(span, shift) >> 16u) | low_bits(free_bits)) + 1u);
    var cells: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        cells[i] = upper_word_after(difference(own[i].key, found[0]), shift) >> 16u;
    }
    if free_bits != 0u {
        let position_shift = countLeadingZeros(line_len - 1u) & 31u;
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            // With no payload, equal keys may go in any order.
            let tie = select(reverseBits(i * THREADS + thread), own[i].position << position_shift, PAYLOAD);
            cells[i] |= tie >> (32u - free_bits);
        }
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        cells[i] = (cells[i] * stretch) >> 16u;
    }
    return cells;
}

// Replaces each cell's count by its first slot. THREAD_CELLS is odd, which spreads threads over the banks.
fn place_cells(thread: u32, batch: vec2u) {
    var counts: array<u32, THREAD_CELLS>;
    var total = 0u;
    var most = 0u;
    //#unroll
    for (var i = 0u; i < THREAD_CELLS; i++) {
        counts[i] = atomicLoad(&uppers[thread * THREAD_CELLS + i]);
        total += counts[i];
        most = max(most, counts[i]);
    }
    atomicMax(&greatest[4], most);
    var start = workgroup_scan(thread, total).before;
    if thread == 0u { counted = vec3u(batch, atomicLoad(&greatest[4])); }
    //#unroll
    for (var i = 0u; i < THREAD_CELLS; i++) {
        atomicStore(&uppers[thread * THREAD_CELLS + i], start);
        start += counts[i];
    }
}

fn kernel(group: u32, thread: u32) {
    let line_len = survey[0].y;
    if line_len == 0u { return; }
    let batch = batches[group + 1u];
    if (group >= batches[0].x) | (batch.y == 0u) { return; }
    var len = batch.y;

    var own = load(batch, thread);
    let lost = lost_bits(own[0].key, cursors[MARKS], params.order);
    //#unroll
    for (var i = 0u; i < THREAD_CELLS; i++) {
        atomicStore(&uppers[i * THREADS + thread], 0u);
    }
    if thread < 5u { atomicStore(&greatest[thread], 0u); }
    workgroupBarrier();
    if is_of_floats(params.order) {
        map_keys(&own, params.order);
    } else {
        map_keys(&own, of_integers(params.order));
    }

    let cells = cells_of(own, thread, line_len);
    var slots: Words;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        // Padding adds nothing, and where it gets in no other thread's way.
        let is_real = i * THREADS + thread < len;
        slots[i] = atomicAdd(&uppers[select(thread, cells[i], is_real)], u32(is_real));
    }
    workgroupBarrier();
    place_cells(thread, batch);
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        slots[i] += atomicLoad(&uppers[cells[i]]);
    }
    let found = workgroupUniformLoad(&counted);
    len = found.y;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = i * THREADS + thread;
        if at >= len { own[i] = PADDING; }
        put(word_of_slot(select(at, slots[i], at < len)), own[i]);
    }
    workgroupBarrier();
    sort_batch(thread, len, found.z);

    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = take(word_of_slot(min(i * THREADS + thread, len - 1u)));
    }
    if params.write_keys == 0u {
        // They were only a copy.
    } else if is_of_floats(params.order) {
        store_keys(found.xy, thread, own, lost, params.order);
    } else {
        store_keys(found.xy, thread, own, lost, of_integers(params.order));
    }
//#if PAYLOAD
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = found.x + min(i * THREADS + thread, len - 1u);
        payloads[params.payloads_at + at] = select(own[i].position, own[i].carried, PAIRED) + params.origin;
    }
//#endif
}
