// The samples that a thread of stack_select.wgsl holds, as the keys of f32.

// `key_of` for each, which is its own inverse.
fn flipped(bits: vec4i) -> vec4i {
    return bits ^ ((bits >> vec4(31u)) & vec4(0x7fffffff));
}

// `unpack_integer` for each.
fn unpack_integers(words: vec4u, indices: vec4u) -> vec4u {
    let packing = params.packing;
    let raw = (words >> ((indices << vec4(5u - packing.shift)) & vec4(31u))) & vec4(packing.mask);
    return bitcast<vec4u>(vec4f(vec4i(raw ^ vec4(packing.sign)) - i32(packing.sign)));
}

// Slots past the last frame get infinity, which sorts after every sample that is present and is not missing.
fn load_slots(start: u32, first_frame: u32) {
    let last = vec4(params.stacks.depth - 1u);
    let frames = first_frame + vec4(0u, 1u, 2u, 3u) * TEAM;
    var indices: array<vec4u, SLOTS / 4u>;
    var words: array<vec4u, SLOTS / 4u>;
    // No branch comes between the loads, so that they are all in flight at once.
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        let at = start + min(frames + i * 4u * TEAM, last) * params.stacks.inner;
        indices[i] = at;
        words[i] = vec4(word_of(at.x), word_of(at.y), word_of(at.z), word_of(at.w));
    }
    if params.packing.shift != 0u {
        //#unroll
        for (var i = 0u; i < SLOTS / 4u; i++) {
            words[i] = unpack_integers(words[i], indices[i]);
        }
    }
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        quads[i] = select(vec4(HIGHEST_KEY), flipped(vec4i(words[i])), frames + i * 4u * TEAM <= last);
    }
}

fn count_missing() {
    var least = quads[0];
    var most = least;
    //#unroll
    for (var i = 1u; i < SLOTS / 4u; i++) {
        least = min(least, quads[i]);
        most = max(most, quads[i]);
    }
    if any((least < vec4(LOWEST_KEY)) | (most > vec4(HIGHEST_KEY))) {
        var absent = vec4(0u);
        //#unroll
        for (var i = 0u; i < SLOTS / 4u; i++) {
            absent += vec4u(quads[i] < vec4(LOWEST_KEY)) + (vec4u(quads[i] > vec4(HIGHEST_KEY)) << vec4(16u));
        }
        atomicAdd(&missing[team], absent.x + absent.y + absent.z + absent.w);
    }
}

fn search_steps() -> u32 {
    return 4u;
}

fn found(prefix: i32, upper: i32) -> Sample {
    return bits_of(prefix);
}

fn plus_slots_inside(so_far: Total, range: Range) -> Total {
    var total = so_far;
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        let are_inside = (vec4(key_of(range.lowest)) < quads[i]) & (quads[i] < vec4(key_of(range.highest)));
        let inside = select(vec4u(), vec4u(flipped(quads[i])), are_inside);
        //#unroll
        for (var j = 0u; j < 4u; j++) {
            total = plus(total, inside[j], scale_of(range));
        }
    }
    return carried(total);
}
