// Divides segments between the merge sort and the radix sort, by position, so that any mix of
// lengths fills the GPU. Each step is a variant, with one thread to an offset, window or tile.
//
// The array is cut into windows a little shorter than what a workgroup can sort. The segments
// that start in a window form one batch; if the last does not fit, it is a batch of its own or,
// if it is too long for that as well, gets radix tiles.

//#import lib/search
//#import sort/parts/offsets

struct Params {
    threads: u32,
    segments: u32,
    len: u32,
    window: u32,
    windows: u32,
    batch_len: u32,
    radix_tile: u32,
}

// Not zero if an offset falls or passes the end. Then nothing is sorted.
var<storage, read_write> invalid: array<atomic<u32>>;
// Two batches for each window.
var<storage, read_write> batches: array<vec4u>;
// The radix tiles of each window, and after a scan the tiles before it.
var<storage, read_write> window_tiles: array<u32>;
//#if TILES
// The start, length and first tile of each tile's segment.
var<storage, read_write> tile_lines: array<vec4u>;
//#endif

//#if CHECK
fn run_step(at: u32) {
    let offset = offset_of(at);
    if offset > params.len || offset < offset_of(max(at, 1u) - 1u) { atomicStore(&invalid[0], 1u); }
}
//#endif

//#if WINDOWS
fn run_step(window: u32) {
    var first = 0u;
    if window > 0u { first = first_offset_past(window * params.window - 1u, 0u, params.segments); }
    let end = first_offset_past((window + 1u) * params.window - 1u, first, params.segments);
    var pair = vec4u();
    var tiles = 0u;
    if first < end && atomicLoad(&invalid[0]) == 0u {
        let last_len = offset_of(end) - offset_of(end - 1u);
        if offset_of(end) - offset_of(first) <= params.batch_len {
            pair = vec4u(first, end, end, end);
        } else if last_len <= params.batch_len {
            pair = vec4u(first, end - 1u, end - 1u, end);
        } else {
            pair = vec4u(first, end - 1u, end, end);
            tiles = (last_len + params.radix_tile - 1u) / params.radix_tile;
        }
    }
    batches[window] = pair;
    window_tiles[window] = tiles;
}
//#endif

//#if TILES
fn run_step(tile: u32) {
    // One window more than the array needs holds the total.
    var span = vec2u(0u, params.windows);
    while span.x < span.y {
        span = halved(span, window_tiles[middle_of(span)] > tile);
    }
    let after = span.x;
    var line = vec4u(0u, 0u, tile, 0u);
    if after < params.windows {
        let segment = batches[after - 1u].y;
        line = vec4u(offset_of(segment), offset_of(segment + 1u) - offset_of(segment), window_tiles[after - 1u], 0u);
    }
    tile_lines[tile] = line;
}
//#endif

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    if at < params.threads { run_step(at); }
}
