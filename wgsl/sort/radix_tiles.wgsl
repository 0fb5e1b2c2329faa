// What the radix kernels share: their parameters, and how lines are cut into tiles.
//
// A line is a row, the counted start of an array, or a long segment. Digit counts are summed over
// all tiles regardless of lines; a line's own sums are differences of those.

struct Params {
    groups: u32,
    line_kind: u32,
    len: u32,
    row_tiles: u32,
    tiles: u32,
    // The counting kernel takes this many tiles to a workgroup.
    block_tiles: u32,
    // Not zero where so few blocks are not worth a scan, and the scatter adds up their totals.
    unscanned_blocks: u32,
    shift: u32,
    order: u32,
    // If this is not `order`, keys are written mapped, and this is their order from then on.
    written_order: u32,
    write_keys: u32,
    numbered: u32,
    origin: u32,
    bounds_at: u32,
    keys_at: u32,
    payloads_at: u32,
    sorted_keys_at: u32,
    sorted_payloads_at: u32,
}

const COUNTED = 1u;
const SEGMENTS = 2u;
const DIGITS = 256u;

@group(0) @binding(0) var<uniform> params: Params;
// The count, or the start, length and first tile of each tile's segment.
@group(0) @binding(1) var<storage, read> bounds: array<u32>;
@group(0) @binding(2) var<storage, read> keys: array<Key>;

struct Tile {
    start: u32,
    len: u32,
    line_start: u32,
    line_len: u32,
    first_tile: u32,
}

fn locate(tile: u32) -> Tile {
    var found = Tile(0u, 0u, 0u, 0u, tile);
    if tile >= params.tiles { return found; }
    if params.line_kind == SEGMENTS {
        found.line_start = bounds[4u * tile];
        found.line_len = bounds[4u * tile + 1u];
        found.first_tile = bounds[4u * tile + 2u];
    } else {
        let row = tile / params.row_tiles;
        found.line_start = row * params.len;
        found.line_len = params.len;
        found.first_tile = row * params.row_tiles;
        if params.line_kind == COUNTED { found.line_len = min(params.len, bounds[params.bounds_at]); }
    }
    let skipped = min((tile - found.first_tile) * TILE, found.line_len);
    found.start = found.line_start + skipped;
    found.len = min(found.line_len - skipped, TILE);
    return found;
}
