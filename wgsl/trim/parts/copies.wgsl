// Stands in for members.wgsl where an axis is so short that a window holds its samples many times over.

//#import trim/parts/fold
//#import trim/parts/tiles

struct Params {
    // On each axis, the steps after which its samples repeat, and how often and how far a window goes round them.
    periods: vec3u,
    laps: vec3u,
    rests: vec3u,
}

var<storage, read> places: array<vec4u>;

var<private> row_start: u32;
// Where the window begins: in the tile, or on a short axis in the array, as i32.
var<private> corner: vec3u;
// The corner within a period.
var<private> phase: vec3u;
var<private> visits: u32;

struct Cursor {
    at: u32,
    below: u32,
}

fn find_phase() {
    // A window is shorter than 2^16, so this is above zero.
    phase = (corner + params.periods * (vec3u(0x10000u) / params.periods + 1u)) % params.periods;
}

fn times_at(position: vec3u) -> vec3u {
    let ahead = position - phase + select(vec3u(), params.periods, position < phase);
    return params.laps + vec3u(ahead < params.rests);
}

// How many steps of the window lie from `first` to `last`.
fn overlap(first: vec3i, last: vec3i) -> vec3u {
    return vec3u(max(min(last + 1, vec3i(corner + params.tiles.sides)) - max(first, vec3i(corner)), vec3i()));
}

// On each axis, how often the window has this cell of the tile.
fn copies_on_axes(cell: vec3u) -> vec3u {
    let tiles = params.tiles;
    let at = vec3i(cell);
    let last = vec3i(tiles.lens) - 1;
    var copies = overlap(at, at);
    let once = copies;
    if tiles.edge == EDGE_FILL {
        copies = select(copies, tiles.sides - overlap(vec3i(), last), at > last);
    } else if tiles.edge == EDGE_NEAREST {
        copies = overlap(select(at, vec3i(-0x10000), at == vec3i()), select(at, vec3i(0x20000), at == last));
    } else {
        let twin = params.periods - cell - u32(tiles.edge == EDGE_SYMMETRIC);
        let has_twin = (twin >= tiles.lens) & (twin < params.periods);
        copies = times_at(cell) + select(vec3u(), times_at(twin), has_twin);
    }
    return select(once, copies, tiles.are_short != vec3u());
}

// Of the sample with this rank in the tile, if it is present, or with ABSENT_PLACE if it is missing.
fn copies_at(rank: u32, absence: u32) -> u32 {
    let place = places[(row_start + rank) / 4u][rank % 4u] ^ absence;
    let copies = copies_on_axes(cell_of(place));
    visits++;
    return select(copies.x * copies.y * copies.z, 0u, place >= NO_PLACE);
}

// One sample of a cursor's way to the member with this rank. It has `passed` so many copies of the sample at `over`.
struct Stride {
    cursor: Cursor,
    over: u32,
    passed: u32,
    has_arrived: bool,
}

fn stride_towards(cursor: Cursor, rank: u32) -> Stride {
    let is_up = rank >= cursor.below;
    let nearest = cursor.at - u32(!is_up);
    let over = min(nearest, params.row_len - 1u);
    let copies = copies_at(over, 0u);
    if !is_up { return Stride(Cursor(over, cursor.below - copies), over, copies, cursor.below - copies <= rank || nearest != over); }
    if rank - cursor.below < copies || nearest != over { return Stride(Cursor(over, cursor.below), over, 0u, true); }
    return Stride(Cursor(over + 1u, cursor.below + copies), over, copies, false);
}

fn absent_members() -> u32 {
    var absent = 0u;
    for (var end = params.row_len; end != 0u && sorts_last(tile_sample(end - 1u)); end--) {
        absent += copies_at(end - 1u, ABSENT_PLACE);
    }
    return absent;
}
