// How the radix kernels cut lines into tiles.
//
// Digit counts are summed over all tiles regardless of lines; a line's own sums are differences of those.

//#import lib/keys
//#import sort/parts/radix_lines

struct Params {
    len: u32,
    row_tiles: u32,
}

var<storage, read> keys: array<Key>;

struct Tile {
    start: u32,
    len: u32,
    line_start: u32,
    line_len: u32,
    first_tile: u32,
}

fn locate(tile: u32) -> Tile {
    var found = Tile(0u, 0u, 0u, 0u, tile);
    // No early return: FXC would take every barrier after it for one in varying flow.
    if tile >= params.tiles {
        // It is empty.
    } else if params.line_kind == LINES_SEGMENTS {
        found.line_start = bounds[4u * tile];
        found.line_len = bounds[4u * tile + 1u];
        found.first_tile = bounds[4u * tile + 2u];
    } else {
        let row = tile / params.row_tiles;
        found.line_start = row * params.len;
        found.line_len = params.len;
        found.first_tile = row * params.row_tiles;
        if params.line_kind == LINES_COUNTED { found.line_len = min(params.len, bounds[params.bounds_at]); }
    }
    let skipped = min((tile - found.first_tile) * TILE, found.line_len);
    found.start = found.line_start + skipped;
    found.len = min(found.line_len - skipped, TILE);
    return found;
}
