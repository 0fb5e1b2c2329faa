// Sorts a few thousand indices in one dispatch, stably. A workgroup ranks THREADS of them among themselves, and
// then counts how many of all the others fall before each.

//#import lib/scan
//#import sum/parts/sort_keys

var<storage, read_write> order: array<u32>;

var<workgroup> unsorted: array<u32, THREADS>;
var<workgroup> sorted: array<u32, THREADS>;
// For each sorted key, the other updates that go just before it.
var<workgroup> gaps: array<atomic<u32>, THREADS>;

// Padding sorts last.
fn key_at(update: u32) -> u32 {
    return select(params.target_count + 1u, key_of_update(min(update, params.updates - 1u)), update < params.updates);
}

fn sorted_below(key: u32) -> u32 {
    var below = 0u;
    //#unroll
    for (var i = 0u; i < LEVELS; i++) {
        let step = THREADS >> (i + 1u);
        below += select(0u, step, sorted[below + step - 1u] < key);
    }
    return below + u32(sorted[below] < key);
}

fn kernel(group: u32, thread: u32) {
    let update = group * THREADS + thread;
    let key = key_at(update);
    unsorted[thread] = key;
    atomicStore(&gaps[thread], 0u);
    workgroupBarrier();
    var rank = 0u;
    // With a constant bound this is unrolled, and fetching so much code takes longer than running it.
    for (var other = 0u; other < min(THREADS, params.updates - group * THREADS); other++) {
        rank += u32(unsorted[other] < key + u32(other < thread));
    }
    if update >= params.updates { rank = thread; }
    sorted[rank] = key;
    workgroupBarrier();

    for (var first = 0u; first * THREADS < params.updates; first += ITEMS) {
        var places: array<u32, ITEMS>;
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            places[i] = sorted_below(key_at((first + i) * THREADS + thread) + u32(first + i > group));
        }
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            if places[i] < THREADS && first + i != group { atomicAdd(&gaps[places[i]], 1u); }
        }
    }
    workgroupBarrier();
    let gap = atomicLoad(&gaps[thread]);
    unsorted[thread] = workgroup_scan(thread, gap).before + gap;
    workgroupBarrier();
    if update < params.updates {
        keys[rank + unsorted[rank]] = key;
        order[rank + unsorted[rank]] = update;
    }
}
