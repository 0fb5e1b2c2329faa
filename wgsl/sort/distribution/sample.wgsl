// Counts keys from random places into the table's entries, and notes how many are alike.

//#import sort/distribution/parts/survey

struct Params {
    order: u32,
    hit_slots: u32,
}

var<storage, read> keys: array<Key>;
var<storage, read> survey: Survey;
var<storage, read_write> table: array<atomic<u32>>;
// Counts by a hash of the key, each workgroup once. One common key stands out here.
var<storage, read_write> hits: array<atomic<u32>>;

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
    for (var at = thread; at < ENTRIES + TALLIES; at += THREADS) {
        atomicStore(&counts[at], 0u);
        if at < SLOTS { atomicStore(&last_seen[at], ALL_BITS); }
    }
    workgroupBarrier();
    var repeats = 0u;
    var earlier_hits: array<u32, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = coordinate(found, own[i], params.order);
        atomicAdd(&counts[entry_of(at)], 1u);
        let hash = scrambled(at) >> 16u;
        if atomicExchange(&last_seen[(hash * SLOTS) >> 16u], at) == at {
            repeats++;
        } else {
            earlier_hits[i] = atomicAdd(&hits[(hash * params.hit_slots) >> 16u], 1u);
        }
    }
    var most_hits = 0u;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        most_hits = max(most_hits, earlier_hits[i] + 1u);
    }
    atomicMax(&counts[MOST_HITS], most_hits);
    atomicAdd(&counts[REPEATS], repeats);
    atomicAdd(&counts[RUNS], runs);
    workgroupBarrier();
    if thread == 0u { atomicMax(&table[MOST_HITS], atomicLoad(&counts[MOST_HITS])); }
    for (var at = thread; at < MOST_HITS; at += THREADS) {
        let count = atomicLoad(&counts[at]);
        if count != 0u { atomicAdd(&table[at], count); }
    }
}
