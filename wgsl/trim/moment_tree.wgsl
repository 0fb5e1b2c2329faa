// Makes one level of the tree of moments.

//#import trim/parts/tree

struct Params {
    level: u32,
    // The position at which `sorted` begins, if it holds only a part of the samples, and the nodes to make from there.
    first_position: u32,
    count: u32,
}

fn sample_ranked(rank: u32) -> Sample {
    return sorted[set_start + rank - params.first_position];
}

fn kernel(group: u32, thread: u32) {
    let index = group * THREADS + thread;
    if index >= params.count {
        return;
    }
    // A node that begins among these `len` positions holds the last of them.
    let len = 1u << node_shift(params.level);
    let last = params.first_position + (index + 1u) * len - 1u;
    enter_set(set_at(last));
    let start = (last - set_start) & ~(len - 1u);
    if last < set_start || start + len > set_len {
        return;
    }
    var part_len = 0u;
    var moments = first_part(vec2u(select(start + len / 2u, start, params.level == 1u), start + len), params.level - 1u, &part_len);
    if params.level != 1u { moments = moments_below(params.level - 1u, vec2u(start, start + len), moments.origin); }
    let at = node_index(params.level, last);
    let origin = key_pair(moments.origin);
    nodes[at] = vec4u(words_of_short(moments.sum), origin.x);
    nodes[at + 1u] = vec4u(words_of_short(moments.squares), origin.y);
}
