// Turns sorted keys into the offsets of segments, and reports the bad indices that follow them.
//
// There is a segment for each target or, if `sparse`, for each position: a run of equal keys is the
// segment of its first position, and the segments of its other positions are empty.

//#import lib/counted
//#import lib/search

struct Params {
    updates: u32,
    target_count: u32,
    segments: u32,
    sparse: u32,
}

var<storage, read> keys: array<u32>;
var<storage, read> order: array<u32>;
var<storage, read_write> offsets: array<u32>;
var<storage, read_write> report: array<u32>;

fn keys_below(key: u32) -> u32 {
    var span = vec2u(0u, counted(params.updates));
    while span.x < span.y {
        span = halved(span, keys[middle_of(span)] >= key);
    }
    return span.x;
}

fn start_of(segment: u32, updates: u32) -> u32 {
    if params.sparse == 0u || segment == 0u || updates == 0u { return keys_below(segment); }
    let position = min(segment, updates);
    let before = keys[position - 1u];
    if before == params.target_count { return keys_below(before); }
    if position == updates || keys[position] != before { return position; }
    return keys_below(before + 1u);
}

fn kernel(group: u32, thread: u32) {
    let segment = group * THREADS + thread;
    if segment > params.segments { return; }
    let updates = counted(params.updates);
    let start = start_of(segment, updates);
    // The first offset is always 0, and is left out.
    if segment > 0u { offsets[params.offsets_at + segment - 1u] = start; }

    if segment == params.segments {
        // The sort is stable, so the first bad index after the last segment is the earliest.
        var first_skipped = 0xffffffffu;
        if start < updates { first_skipped = order[start]; }
        report[params.report_at] = updates - start;
        report[params.report_at + 1u] = first_skipped;
    }
}
