// Results come in blocks, each with one tile of samples that holds all of its windows. Windows have three axes here, and
// slide along the first. The array's other axes are kept apart.

struct Params {
    tiles: Tiles,
    first_block: u32,
    blocks: u32,
    // The samples of a tile, padded to whole chunks.
    row_len: u32,
}

struct Tiles {
    lens: vec3u,
    edge: u32,
    result_lens: vec3u,
    sides: vec3u,
    // Where the first result's window begins, as i32.
    firsts: vec3u,
    // Not 0 on an axis that is so short that a tile holds it whole, once, and then any constant.
    are_short: vec3u,
    block: vec3u,
    tile: vec3u,
    grid: vec3u,
    sample_steps: vec3u,
    result_steps: vec3u,
    // A place in a tile has a field for each axis, and above each field one bit that is always 0.
    shifts: vec3u,
    masks: vec3u,
    // Of the axes that are kept apart, the innermost first.
    kept_lens: vec4u,
    kept_sample_steps: vec4u,
    kept_result_steps: vec4u,
}

// The bits of a place whose sample is missing, and of one that only pads its row.
const ABSENT_PLACE = 0x80000000u;
const NO_PLACE = 0x40000000u;
// The rank of a missing sample.
const NO_RANK = 0xffffffffu;

struct Block {
    corner: vec3u,
    // Where its samples and its results would begin, if its corner were 0.
    samples: u32,
    results: u32,
}

fn split_off(rest: ptr<function, u32>, len: u32) -> u32 {
    let whole = *rest;
    if len == 1u { return 0u; }
    *rest = whole / len;
    return whole - *rest * len;
}

fn block_of_row(row: u32) -> Block {
    let tiles = params.tiles;
    var rest = params.first_block + row;
    let inner = split_off(&rest, tiles.kept_lens.x);
    let z = split_off(&rest, tiles.grid.z);
    let y = split_off(&rest, tiles.grid.y);
    let x = split_off(&rest, tiles.grid.x);
    let second = split_off(&rest, tiles.kept_lens.y);
    let third = split_off(&rest, tiles.kept_lens.z);
    let kept = vec4u(inner, second, third, rest);
    return Block(vec3u(x, y, z) * tiles.block, dot(kept, tiles.kept_sample_steps), dot(kept, tiles.kept_result_steps));
}

fn place_of(cell: vec3u) -> u32 {
    return (cell.x << params.tiles.shifts.x) + (cell.y << params.tiles.shifts.y) + cell.z;
}

fn cell_of(place: u32) -> vec3u {
    return (vec3u(place) >> params.tiles.shifts) & params.tiles.masks;
}

fn index_in_tile(cell: vec3u) -> u32 {
    return (cell.x * params.tiles.tile.y + cell.y) * params.tiles.tile.z + cell.z;
}
