// Sorts rows, or a run of whole segments, that fit in one workgroup's memory.
//
// Each thread sorts ITEMS neighbours in registers; then runs merge pairwise, each thread finding
// its share of the output by binary search. ITEMS is odd, which spreads threads over the banks.
// Only mapped keys and their places move. The caller's keys and payloads are permuted at the end.

//#import lib/keys
//#import sort/parts/payload
//#if SEGMENTS
//#import sort/parts/offsets
//#endif

struct Params {
    order: u32,
//#if !SEGMENTS
    rows: u32,
    len: u32,
    row_threads: u32,
//#endif
}

//#if IN_PLACE
var<storage, read_write> keys: array<Key>;
//#else
var<storage, read> keys: array<Key>;
//#endif
//#if PAYLOAD
var<storage, read_write> payloads: array<u32>;
//#endif
//#if SEGMENTS
// The segments, first and end, of each workgroup.
var<storage, read> batches: array<vec2u>;
//#else
//#import lib/counted
//#endif

const TILE = THREADS * ITEMS;

// Keys and places take turns here: less workgroup memory lets more workgroups run at once. A merge
// looks one key past the end of a run.
var<workgroup> tile: array<Key, TILE + 1u>;

// A place is where a key started: in the low half within its row or batch, in the high half within
// its segment.
fn place_at(at: u32) -> u32 {
//#if WIDE
    return tile[at].x;
//#else
    return tile[at];
//#endif
}

fn set_place(at: u32, place: u32) {
//#if WIDE
    tile[at].x = place;
//#else
    tile[at] = place;
//#endif
}

// The threads that share a row or a batch, and where it lies in the array and in the tile.
struct Team {
    member: u32,
    width: u32,
    start: u32,
    len: u32,
    base: u32,
}

// Two neighbouring runs. Only `mixed`, the segment that spans both, changes order.
struct Runs {
    first: u32,
    middle: u32,
    end: u32,
    mixed: vec2u,
}

fn second_goes_first(runs: Runs, a: u32, b: u32, key_a: Key, key_b: Key) -> bool {
//#if SEGMENTS
    return less(key_b, key_a) & (a >= runs.mixed.x) & (b < runs.mixed.y);
//#else
    return less(key_b, key_a);
//#endif
}

// Where the first run stands after `done` keys of the merge.
fn merge_path(runs: Runs, done: u32) -> u32 {
    var low = runs.first + done - min(done, runs.end - runs.middle);
    var high = min(runs.first + done, runs.middle);
    let mirror = runs.middle + runs.first + done - 1u;
    while low < high {
        let a = (low + high) >> 1u;
        let b = mirror - a;
        let past = second_goes_first(runs, a, b, tile[a], tile[b]);
        low = select(a + 1u, low, past);
        high = select(high, a, past);
    }
    return low;
}

fn kernel(group: u32, thread: u32) {
//#if SEGMENTS
    let batch = batches[group];
    if batch.x == batch.y { return; }
    let start = offset_of(batch.x);
    let len = offset_of(batch.y) - start;
    if len == 0u { return; }
    let team = Team(thread, THREADS, start, len, 0u);
    let merged_threads = (len + ITEMS - 1u) / ITEMS;
//#else
    var team = Team(thread % params.row_threads, params.row_threads, 0u, 0u, 0u);
    team.base = (thread - team.member) * ITEMS;
    let row = group * (THREADS / team.width) + thread / team.width;
    // The threads left over make a narrower team with nothing to sort.
    team.width = min(team.width, THREADS - (thread - team.member));
    if team.width == params.row_threads && row < params.rows {
        team.start = row * params.len;
        team.len = params.len;
        team.len = counted(team.len);
    }
    let merged_threads = params.row_threads;
//#endif
    let last = max(team.len, 1u) - 1u;
    let own = thread * ITEMS;

    var own_keys: array<Key, ITEMS>;
    var own_places: array<u32, ITEMS>;
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_keys[i] = keys[params.keys_at + team.start + min(i * team.width + team.member, last)];
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = i * team.width + team.member;
        tile[team.base + at] = select(LAST_KEY, ordered(own_keys[i], params.order), at < team.len);
    }
    workgroupBarrier();

    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_keys[i] = tile[own + i];
        own_places[i] = team.member * ITEMS + i;
    }

    // Bit i is set where a segment starts at this thread's key i.
    var heads = 0u;
//#if SEGMENTS
    var next_segment = batch.x;
    var segment = vec2u();
    for (var i = 0u; i < ITEMS && own + i < len; i++) {
        if own + i >= segment.y {
            next_segment++;
            if offset_of(next_segment) <= start + own + i {
                next_segment = first_offset_past(start + own + i, next_segment, batch.y);
            }
            segment = vec2u(offset_of(next_segment - 1u), offset_of(next_segment)) - start;
            heads |= 1u << i;
        }
        set_place(own + i, (own + i - segment.x) << 16u);
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_places[i] |= place_at(own + i) & 0xffff0000u;
    }
//#endif

    // Odd-even transposition: swapping only neighbours keeps ties in order.
    //#unroll
    for (var round = 0u; round < ITEMS; round++) {
        //#unroll
        for (var pair = 0u; pair < ITEMS / 2u; pair++) {
            let i = 2u * pair + (round & 1u);
            let swap = less(own_keys[i + 1u], own_keys[i]) & ((heads & (2u << i)) == 0u);
            let key = own_keys[i];
            own_keys[i] = select(key, own_keys[i + 1u], swap);
            own_keys[i + 1u] = select(own_keys[i + 1u], key, swap);
            let place = own_places[i];
            own_places[i] = select(place, own_places[i + 1u], swap);
            own_places[i + 1u] = select(own_places[i + 1u], place, swap);
        }
    }

    let team_end = team.base + (team.len + ITEMS - 1u) / ITEMS * ITEMS;
    for (var run_threads = 1u; run_threads < merged_threads; run_threads *= 2u) {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            tile[own + i] = own_keys[i];
        }
        workgroupBarrier();

        let done = (team.member & (2u * run_threads - 1u)) * ITEMS;
        let middle = own - done + run_threads * ITEMS;
        var runs = Runs(own - done, middle, min(middle + run_threads * ITEMS, team_end), vec2u());
        var moves = (own < team_end) & (middle < team_end);
//#if SEGMENTS
        if moves {
            let after = first_offset_past(start + middle, batch.x, batch.y);
            runs.mixed = vec2u(offset_of(after - 1u), offset_of(after)) - start;
            moves = (own + ITEMS > runs.mixed.x) & (own < runs.mixed.y);
        }
//#endif
        var sources: array<u32, ITEMS>;
        if moves {
            var a = merge_path(runs, done);
            var b = middle + own - a;
            var key_a = tile[a];
            var key_b = tile[b];
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                let second = (b < runs.end) & ((a >= middle) | second_goes_first(runs, a, b, key_a, key_b));
                let taken = select(a, b, second);
                own_keys[i] = select(key_a, key_b, second);
                sources[i] = taken;
                let next = tile[taken + 1u];
                key_a = select(next, key_a, second);
                key_b = select(key_b, next, second);
                a = select(taken + 1u, a, second);
                b = select(b, taken + 1u, second);
            }
        }
        workgroupBarrier();
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            set_place(own + i, own_places[i]);
        }
        workgroupBarrier();
        if moves {
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                own_places[i] = place_at(sources[i]);
            }
        }
        workgroupBarrier();
    }

    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        set_place(own + i, own_places[i]);
    }
    workgroupBarrier();
    // From here a thread reads and writes only its own elements of the arrays.
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_places[i] = place_at(team.base + i * team.width + team.member);
    }
//#if IN_PLACE
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        own_keys[i] = keys[params.keys_at + team.start + min(i * team.width + team.member, last)];
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        tile[team.base + i * team.width + team.member] = own_keys[i];
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = i * team.width + team.member;
        let key = tile[team.base + (own_places[i] & 0xffffu)];
        if at < team.len { keys[params.keys_at + team.start + at] = key; }
    }
//#endif
//#if PAYLOAD
    if IN_PLACE && params.payload == PAYLOAD_CARRIED {
        workgroupBarrier();
        var carried: array<u32, ITEMS>;
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            carried[i] = payloads[params.payloads_at + team.start + min(i * team.width + team.member, last)];
        }
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            set_place(team.base + i * team.width + team.member, carried[i]);
        }
        workgroupBarrier();
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own_places[i] = place_at(team.base + (own_places[i] & 0xffffu));
        }
    } else {
        //#unroll
        for (var i = 0u; i < ITEMS; i++) {
            own_places[i] = select(own_places[i], own_places[i] >> 16u, SEGMENTS) + params.origin;
        }
    }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = i * team.width + team.member;
        if at < team.len { payloads[params.payloads_at + team.start + at] = own_places[i]; }
    }
//#endif
}
