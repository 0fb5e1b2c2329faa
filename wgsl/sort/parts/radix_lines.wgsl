// A line of the radix sort is a row, the counted start of an array, or a long segment.

//#import codes/LineKind

struct Params {
    line_kind: u32,
    tiles: u32,
    tile_len: u32,
    block_tiles: u32,
    most_spread: u32,
}

// The count, or the start, length and first tile of each tile's segment.
var<storage, read> bounds: array<u32>;

// Whether a count ends at or before `position`. Most workgroups of some sorts do nothing but ask this.
fn is_past_count(position: u32) -> bool {
    return params.line_kind == LINES_COUNTED && bounds[params.bounds_at] <= position;
}

// Tiles are counted in blocks. A count that is small enough gets a block for each tile.
fn tiles_a_block() -> u32 {
    return select(params.block_tiles, 1u, is_past_count(params.most_spread));
}

// The sums are wanted after the last tile too, so this is one more than hold keys.
fn tiles_to_count() -> u32 {
    var tiles = params.tiles;
    if params.line_kind == LINES_COUNTED { tiles = min(tiles, (bounds[params.bounds_at] - 1u) / params.tile_len + 1u); }
    return tiles + 1u;
}
