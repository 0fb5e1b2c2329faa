// Counts keys from random places into the table's entries, and notes how many are alike. It also empties
// the counts of the second split.

//#import sort/distribution/parts/survey

struct Params {
    order: u32,
    groups: u32,
    buckets: u32,
}

var<storage, read> keys: array<Key>;
var<storage, read> survey: Survey;
var<storage, read_write> table: array<atomic<u32>>;
var<storage, read_write> cursors: array<u32>;

const SLOTS = 2000u;

var<workgroup> counts: array<atomic<u32>, ENTRIES + TALLIES>;
var<workgroup> last_seen: array<atomic<u32>, SLOTS>;

fn kernel(group: u32, thread: u32) {
    let found = survey;
    let len = len_of(found);
    var own: array<Key, ITEMS>;
    var runs = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let place = random_place((group * ITEMS + i) * THREADS + thread, len);
        own[i] = ordered(keys[params.keys_at + place], params.order);
        runs += u32(same(own[i], ordered(keys[params.keys_at + min(place ^ 1u, max(len, 1u) - 1u)], params.order)));
    }
    for (var at = group * THREADS + thread; at < params.buckets; at += params.groups * THREADS) {
        cursors[at] = 0u;
    }
    for (var at = thread; at < ENTRIES + TALLIES; at += THREADS) {
        atomicStore(&counts[at], 0u);
        if at < SLOTS { atomicStore(&last_seen[at], ALL_BITS); }
    }
    workgroupBarrier();
    var repeats = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = coordinate(found, own[i], params.order);
        atomicAdd(&counts[entry_of(at)], 1u);
        repeats += u32(atomicExchange(&last_seen[(scrambled(at) >> 8u) % SLOTS], at) == at);
    }
    atomicAdd(&counts[REPEATS], repeats);
    atomicAdd(&counts[RUNS], runs);
    workgroupBarrier();
    for (var at = thread; at < ENTRIES + TALLIES; at += THREADS) {
        let count = atomicLoad(&counts[at]);
        if count != 0u { atomicAdd(&table[at], count); }
    }
}
