// The samples that a thread of stack_select.wgsl holds, as keys of any type: their upper words in `quads`, and their
// lower ones here, both made signed.

var<private> lowers: array<vec4i, SLOTS / 4u>;

// Slots past the last frame sort after every sample that is present, and are not missing.
fn load_slots(start: u32, first_frame: u32) {
    let last = params.stacks.depth - 1u;
    let padding = Sample(ALL_BITS, ALL_BITS - u32(is_float(params.value)));
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        var four: array<Sample, 4>;
        //#unroll
        for (var j = 0u; j < 4u; j++) {
            let frame = first_frame + (4u * i + j) * TEAM;
            four[j] = select(padding, sample_at(start + min(frame, last) * params.stacks.inner), frame <= last);
        }
        quads[i] = vec4i(vec4u(four[0].y, four[1].y, four[2].y, four[3].y) ^ vec4u(SIGN_BIT));
        lowers[i] = vec4i(vec4u(four[0].x, four[1].x, four[2].x, four[3].x) ^ vec4u(SIGN_BIT));
    }
}

fn count_missing() {
    var absent = vec4(0u);
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        absent += vec4u(quads[i] == vec4(i32(MISSING.y ^ SIGN_BIT)));
    }
    let count = absent.x + absent.y + absent.z + absent.w;
    if is_float(params.value) && count != 0u { atomicAdd(&missing[team], count << 16u); }
}

fn search_steps() -> u32 {
    return params.value.bits / 8u;
}

fn found(prefix: i32, upper: i32) -> Sample {
    let bits = params.value.bits;
    let words = select(vec2u(SIGN_BIT, u32(prefix) << ((32u - bits) & 31u)), vec2u(vec2i(prefix, upper)), bits == 64u);
    return words ^ vec2u(SIGN_BIT);
}
