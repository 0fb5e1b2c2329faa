// Tells which of a tile's sorted samples are in a window, by their places, and finds those of a given rank in it.

//#import trim/parts/tiles

struct Params {
    // The bits between the fields of a place, and those above them.
    guards: u32,
    has_footprint: u32,
    // What a step on each axis passes in the footprint.
    footprint_steps: vec3u,
}

var<storage, read> places: array<vec4u>;
// A bit for each cell of the window, and then its spans: see window_slide.wgsl.
var<storage, read> footprint: array<vec4u>;

// Where the tile's row begins, and the window in the tile.
var<private> row_start: u32;
var<private> corner: vec3u;

// A place in the order of the tile, and the members of the window that come before it.
struct Cursor {
    at: u32,
    below: u32,
}

// The chunks that this thread has looked at.
var<private> visits: u32;

fn is_in_footprint(from_corner: u32) -> bool {
    let cell = dot(cell_of(from_corner), params.footprint_steps);
    return ((footprint[cell / 128u][(cell / 32u) % 4u] >> (cell % 32u)) & 1u) != 0u;
}

// A bit for each sample of a chunk: for those that are present, or with ABSENT_PLACE for those that are missing.
fn members_of(chunk: u32, absence: u32) -> u32 {
    let first = place_of(corner) | absence;
    let last = first + place_of(params.tiles.sides - 1u);
    var quads: array<vec4u, CHUNK / 4u>;
    var members = 0u;
    //#unroll
    for (var quad = 0u; quad < CHUNK / 4u; quad++) {
        quads[quad] = places[(row_start + chunk * CHUNK) / 4u + quad];
        // A field that goes below zero borrows from the bit above it.
        let borrows = ((quads[quad] - first) | (last - quads[quad])) & vec4u(params.guards);
        let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u) << vec4u(4u * quad), borrows == vec4u());
        members |= bits.x | bits.y | bits.z | bits.w;
    }
    if params.has_footprint != 0u {
        //#unroll
        for (var i = 0u; i < CHUNK; i++) {
            let is_covered = is_in_footprint(select(0u, quads[i / 4u][i % 4u] - first, (members & (1u << i)) != 0u));
            members &= select(~(1u << i), ALL_BITS, is_covered);
        }
    }
    visits++;
    return members;
}

// The position of the one that has `count` below it.
fn nth_bit(bits: u32, count: u32) -> u32 {
    var position = 0u;
    //#unroll
    for (var i = 0u; i < CHUNK_BITS; i++) {
        let further = position + (CHUNK >> (i + 1u));
        position = select(position, further, countOneBits(bits & ~(ALL_BITS << further)) <= count);
    }
    return position;
}

// One chunk of a cursor's way to the member with this rank. Those that it has `passed` are bits of that chunk.
struct Stride {
    cursor: Cursor,
    chunk: u32,
    passed: u32,
    has_arrived: bool,
}

fn stride_towards(cursor: Cursor, rank: u32) -> Stride {
    let is_up = rank >= cursor.below;
    let nearest = cursor.at - u32(!is_up);
    let chunk = min(nearest / CHUNK, params.row_len / CHUNK - 1u);
    let ahead = members_of(chunk, 0u) & select((2u << (nearest % CHUNK)) - 1u, ALL_BITS << (nearest % CHUNK), is_up);
    let count = countOneBits(ahead);
    // Its number among those ahead, from the lowest.
    let number = rank - cursor.below + select(count, 0u, is_up);
    if number < count {
        let bit = nth_bit(ahead, number);
        return Stride(Cursor(chunk * CHUNK + bit, rank), chunk, ahead & select(ALL_BITS << bit, (1u << bit) - 1u, is_up), true);
    }
    let beyond = Cursor((chunk + u32(is_up)) * CHUNK, select(cursor.below - count, cursor.below + count, is_up));
    // Only a thread whose loops a driver has cut short can run out of chunks.
    return Stride(beyond, chunk, ahead, nearest >= params.row_len);
}

// No member lies from here on.
var<private> members_end: u32;

// Missing samples sort last, but the greatest integers tie with them.
fn absent_members() -> u32 {
    var absent = 0u;
    var end = params.row_len;
    var goes_on = sorts_last(tile_sample(end - 1u));
    while goes_on {
        end -= CHUNK;
        // Before the chunk's own loads, so that they overlap.
        let next = tile_sample(max(end, 1u) - 1u);
        absent += countOneBits(members_of(end / CHUNK, ABSENT_PLACE));
        goes_on = (end != 0u) & sorts_last(next);
    }
    members_end = select(params.row_len, min(end + CHUNK, params.row_len), is_float(held_format()));
    return absent;
}
