// The first workgroup looks at a few keys from random places, and finds their range. All empty what the next
// kernels count in.

//#import lib/counted
//#import sort/distribution/parts/cursors
//#import sort/distribution/parts/survey

struct Params {
    order: u32,
    len: u32,
}

var<storage, read> keys: array<Key>;
var<storage, read_write> survey: Survey;
var<storage, read_write> table: array<u32>;
var<storage, read_write> cursors: array<u32>;
var<storage, read_write> hits: array<u32>;
var<storage, read_write> batches: array<vec2u>;
var<storage, read_write> varying_digits: array<u32>;

const LOOKED_AT = THREADS * ITEMS;
// With fewer samples of one sign, their range says too little, and all floats of that sign are taken.
const FEWEST_FOR_A_RANGE = 16u;

// The greatest key, and the greatest complement, in each half: their upper words, then their lower.
var<workgroup> greatest: array<atomic<u32>, 8>;
var<workgroup> samples_above: atomic<u32>;

fn greatest_key(which: u32) -> Key {
    return key_of_words(atomicLoad(&greatest[which]), atomicLoad(&greatest[4u + which]));
}

struct Shifted {
    range: Range,
    shift: u32,
}

fn range_of(half: u32, samples: u32) -> Shifted {
    let halving = key_of_words(halving_bit(params.order), 0u);
    let floor = select(Key(0u), halving, half != 0u);
    let ceiling = floor | (counted_bits(params.order) & ~halving);
    var low = floor;
    var high = ceiling;
    if samples >= FEWEST_FOR_A_RANGE {
        // The keys that were not seen get as much room again, on each side.
        let least = ~greatest_key(2u * half + 1u);
        let most = greatest_key(2u * half);
        let margin = excess(most, least);
        low = excess(least ^ floor, margin) | floor;
        high = excess(ceiling, excess(excess(ceiling, most), margin));
    }
    let reach = excess(high, low);
    return Shifted(Range(low, reach), leading_zeros(successor(Key(0u)) | reach) - upper_word(halving) / SIGN_BIT);
}

fn kernel(group: u32, thread: u32) {
    hits[group * THREADS + thread] = 0u;
    if group != 0u { return; }
    let len = counted(params.len);
    var own: array<Key, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own[i] = ordered(keys[params.keys_at + random_place(i * THREADS + thread, len)], params.order);
    }
    for (var entry = thread; entry < ENTRIES + TALLIES; entry += THREADS) {
        table[entry] = 0u;
    }
    if thread < 8u { atomicStore(&greatest[thread], 0u); }
    cursors[spaced(thread)] = 0u;
    if thread == 0u {
        cursors[MARKS] = 0u;
        batches[0] = vec2u();
        varying_digits[0] = 0u;
        atomicStore(&samples_above, 0u);
    }
    workgroupBarrier();

    var extremes: array<Key, 4>;
    var above = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let is_above = (upper_word(own[i]) & halving_bit(params.order)) != 0u;
        above += u32(is_above);
        //#unroll
        for (var which = 0u; which < 4u; which++) {
            let key = select(own[i], ~own[i], which % 2u == 1u);
            if is_above == (which >= 2u) && less(extremes[which], key) { extremes[which] = key; }
        }
    }
    atomicAdd(&samples_above, above);
    //#unroll
    for (var which = 0u; which < 4u; which++) {
        atomicMax(&greatest[which], upper_word(extremes[which]));
    }
    workgroupBarrier();
//#if WIDE
    //#unroll
    for (var which = 0u; which < 4u; which++) {
        if extremes[which].y == atomicLoad(&greatest[which]) { atomicMax(&greatest[4u + which], extremes[which].x); }
    }
    workgroupBarrier();
//#endif
    if thread == 0u {
        above = atomicLoad(&samples_above);
        let lower = range_of(0u, LOOKED_AT - above);
        let upper = range_of(1u, above);
        survey = Survey(vec4u(0u, len, lower.shift, upper.shift), array(lower.range, upper.range));
    }
}
