// Copies the tiles of some blocks into rows for sorting, with the place of each sample.

//#import trim/parts/fold
//#import trim/parts/gaps
//#import trim/parts/tiles

struct Params {
    // The sample past the edges, and whether it is missing.
    fill: vec2u,
    fills_gaps: u32,
    keeps_tiles: u32,
}

var<storage, read_write> rows: array<Sample>;
var<storage, read_write> places: array<u32>;
// If `keeps_tiles`, a copy of the rows that is not sorted.
var<storage, read_write> unsorted: array<Sample>;

fn kernel(group: u32, thread: u32) {
    let tiles = params.tiles;
    let piece = (group * THREADS + thread) / 32u;
    let pieces = (params.row_len + PIECE - 1u) / PIECE;
    let row = piece / pieces;
    if row >= params.blocks {
        return;
    }
    let block = block_of_row(row);
    let origin = select(block.corner + tiles.firsts, vec3u(), tiles.are_short != vec3u());
    let start = (piece - row * pieces) * PIECE;
    for (var index = start + thread % 32u; index < min(start + PIECE, params.row_len); index += 32u) {
        var rest = index;
        let z = split_off(&rest, tiles.tile.z);
        let y = split_off(&rest, tiles.tile.y);
        let cell = vec3u(rest, y, z);
        var at = origin + cell;
        let is_outside = any(at >= tiles.lens);
        if is_outside {
            at = vec3u(fold(at.x, tiles.lens.x, tiles.edge), fold(at.y, tiles.lens.y, tiles.edge), fold(at.z, tiles.lens.z, tiles.edge));
        }
        let source = params.samples_at + block.samples + dot(at, tiles.sample_steps);
        var sample = sample_at(source);
        var is_gap = is_masked(source);
        if is_outside && tiles.edge == EDGE_FILL {
            sample = given_sample(params.fill);
            is_gap = params.fills_gaps != 0u;
        }
        is_gap |= is_sentinel(sample) | is_missing(sample);
        let is_padding = cell.x >= tiles.tile.x;
        sample = select(sample, MISSING, is_gap | is_padding);
        rows[row * params.row_len + index] = sample;
        places[row * params.row_len + index] = select(place_of(cell) | select(0u, ABSENT_PLACE, is_gap), NO_PLACE, is_padding);
        if params.keeps_tiles != 0u { unsorted[row * params.row_len + index] = sample; }
    }
}
