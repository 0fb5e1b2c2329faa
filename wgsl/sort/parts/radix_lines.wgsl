// A line of the radix sort is a row, the counted start of an array, or a long segment.

//#import codes/LineKind

struct Params {
    line_kind: u32,
    tiles: u32,
    tile_len: u32,
    blocks: u32,
}

// The count, or the start, length and first tile of each tile's segment.
var<storage, read> bounds: array<u32>;

// Whether a count ends at or before `position`. Most workgroups of some sorts do nothing but ask this.
fn is_past_count(position: u32) -> bool {
    return params.line_kind == LINES_COUNTED && bounds[params.bounds_at] <= position;
}

// Tiles are counted in blocks. The sums are wanted after the last tile too, so the blocks hold one more.
struct Blocks {
    all_tiles: u32,
    tiles_each: u32,
}

// A small count is spread over as many blocks as it can fill.
fn blocks_in_use() -> Blocks {
    var tiles = params.tiles;
    if params.line_kind == LINES_COUNTED { tiles = min(tiles, (bounds[params.bounds_at] - 1u) / params.tile_len + 1u); }
    return Blocks(tiles + 1u, tiles / params.blocks + 1u);
}
