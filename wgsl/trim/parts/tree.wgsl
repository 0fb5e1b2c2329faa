// The moments of a run of a long set, from a tree of those of its blocks. A node of level 1 stands for PIECE samples, and
// each higher one for 16 of the level below. Nodes are aligned with their set's start, so a set gives the same bits
// wherever it lies.

//#import trim/parts/moments
//#import trim/parts/sets

struct Params {
    // The lowest level that is stored, and its number of nodes. Each higher one has half as much room.
    first_level: u32,
    first_nodes: u32,
}

// Two vectors to a node.
var<storage, read_write> nodes: array<vec4u>;

fn node_shift(level: u32) -> u32 {
    return firstLeadingBit(PIECE) + 4u * (level - 1u);
}

// For the node that begins at this position.
fn node_index(level: u32, position: u32) -> u32 {
    let room = 2u * params.first_nodes;
    return 2u * (room - (room >> (level - params.first_level)) + (position >> node_shift(level)));
}

fn words_of_short(number: Number) -> vec3u {
    return vec3u(number.size.xy, (u32(number.exponent) << 1u) | (number.sign >> 31u));
}

fn short_of_words(words: vec3u) -> Number {
    return Number(words.z << 31u, vec4u(words.xy, 0u, 0u), i32(words.z) >> 1u, 0u);
}

// The moments of the longest part of `run` that begins it and is a node of at most this level, or else within a piece.
fn first_part(run: vec2u, most_level: u32, len: ptr<function, u32>) -> Moments {
    let shift = min(firstTrailingBit(run.x | SIGN_BIT), firstLeadingBit(run.y - run.x));
    let level = min((shift + 4u - min(firstLeadingBit(PIECE), shift + 4u)) / 4u, most_level);
    if level < params.first_level {
        *len = min(PIECE - run.x % PIECE, run.y - run.x);
        return moments_of_piece(vec2u(run.x, run.x + *len));
    }
    *len = 1u << node_shift(level);
    let at = node_index(level, set_start + run.x);
    let first = nodes[at];
    let second = nodes[at + 1u];
    return Moments(sample_of_pair(vec2u(first.w, second.w)), short_of_words(first.xyz), short_of_words(second.xyz));
}

// From the nodes of at most this level.
fn moments_below(most_level: u32, run: vec2u, origin: Sample) -> Moments {
    var total = Moments(origin, Number(), Number());
    var len = 0u;
    for (var start = run.x; start < run.y; start += len) {
        let part = first_part(vec2u(start, run.y), most_level, &len);
        if len == run.y - run.x && is_same(part.origin, origin) {
            total = part;
        } else {
            total = joined(total, part, len);
        }
    }
    return total;
}

fn moments_of(run: vec2u, origin: Sample) -> Moments {
    return moments_below(7u, run, origin);
}
