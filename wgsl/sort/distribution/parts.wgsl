// A workgroup finds where one part starts, from the counts of the first split, and lists its tiles for
// the second. The sort is left to the radix sort if some bucket is sure to overflow, or if ties differ.

//#import lib/scan
//#import sort/distribution/parts/cursors
//#import sort/distribution/parts/ties

struct Params {
    tile_len: u32,
    tiles: u32,
    parts: u32,
    longest_part: u32,
}

var<storage, read_write> survey: array<vec2u>;
var<storage, read_write> cursors: array<u32>;
var<storage, read_write> bucket_counts: array<u32>;
var<storage, read_write> tiles: array<vec4u>;

// The part's first tile, start and length.
var<workgroup> own_part: vec3u;

// There is a thread for each digit.
fn kernel(part: u32, thread: u32) {
    bucket_counts[part * DIGITS + thread] = 0u;
    let count = cursors[spaced(thread)];
    // Of keys that were declined before, timed submissions have counted some or all.
    let len = survey[0].y;
    let objects = count > params.longest_part || ties_differ(cursors[MARKS]) || len == 0u;
    // Objections are added up above the tiles.
    let listed = workgroup_scan(thread, select((count + params.tile_len - 1u) / params.tile_len, 1u << 23u, objects));
    let placed = workgroup_scan(thread, count);
    let declines = listed.total >= (1u << 23u);
    if thread == part {
        own_part = select(vec3u(listed.before, placed.before, count), vec3u(), declines);
        cursors[spaced(part) + TO_CURSOR] = own_part.y;
        if declines && len != 0u { survey[0] = vec2u(len, 0u); }
    }
    workgroupBarrier();
    for (var done = thread * params.tile_len; done < own_part.z; done += THREADS * params.tile_len) {
        tiles[own_part.x + done / params.tile_len] = vec4u(own_part.y + done, min(own_part.z - done, params.tile_len), part * DIGITS, 0u);
    }
    for (var tile = listed.total + part * THREADS + thread; tile < params.tiles; tile += params.parts * THREADS) {
        tiles[tile] = vec4u();
    }
}
