// Shallow stacks: each thread sorts one stack in registers.

//#import trim/parts/stacks
//#if ANY_TYPE
//#import trim/parts/slots_any
//#else
//#import trim/parts/slots_f32
//#endif
//#if WHOLE_NUMBERS || ANY_TYPE
//#import trim/parts/samples

fn sample_in(start: u32, slot: u32) -> Sample {
    return sample_at(start + offset_of(slot));
}
//#endif

//#if SCALED
//#import trim/parts/samples

struct Params {
    // The scale and the offset of each frame, as f32. None is so large or small that a flushed subnormal would show.
    calibration: array<vec4u, 2u * SLOT_QUADS>,
    // 0, which the driver cannot know.
    zero: u32,
}

fn scaled(sample: Sample, slot: u32) -> Sample {
    let two = params.calibration[slot / 2u];
    let factors = bitcast<vec2f>(select(two.xy, two.zw, slot % 2u == 1u));
    // Hidden from the driver, which could otherwise fuse the two steps.
    return bitcast<u32>(bitcast<f32>(bitcast<u32>(bitcast<f32>(sample) * factors.x) ^ params.zero) + factors.y);
}

fn sample_in(start: u32, slot: u32) -> Sample {
    return scaled(sample_at(start + offset_of(slot)), slot);
}

fn load_slots(start: u32) {
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        let index = start + offset_of(i);
        let word = word_of(index);
        slots[i] = key_of(scaled(select(unpack_integer(word, index), word, params.packing.shift == 0u), i));
    }
    pad_slots(HIGHEST_KEY);
}
//#endif

//#if QUADS
var<storage, read> samples: array<vec4u>;

fn sample_in(start: u32, slot: u32) -> Sample {
    return samples[(start + slot) / 4u][(start + slot) % 4u];
}

// A stack of adjacent f32, read four at a time from the boundary at or before its start. What comes before the start
// makes room for the last few samples: the order of the slots does not matter.
fn load_slots(start: u32) {
    let skew = start % 4u;
    let end = skew + params.stacks.depth;
    let last = (end - 1u) / 4u;
    let spill = samples[start / 4u + last];
    //#unroll
    for (var quad = 0u; quad < SLOT_QUADS; quad++) {
        let words = samples[start / 4u + select(min(quad, last), quad, 4u * quad < FILLED)];
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let slot = 4u * quad + i;
            let spilled = slot < 3u && slot < skew;
            let filled = (slot >= 3u && slot < FILLED) || select(slot, SLOTS + slot, spilled) < end;
            slots[slot] = select(HIGHEST_KEY, key_of(select(words[i], spill[i], spilled)), filled);
        }
    }
}
//#endif
//#if !QUADS && !SCALED && !ANY_TYPE
//#if !WHOLE_NUMBERS
var<storage, read> samples: array<u32>;

fn sample_in(start: u32, slot: u32) -> Sample {
    return samples[start + offset_of(slot)];
}
//#endif

fn load_slots(start: u32) {
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        let index = start + offset_of(i);
        //#if WHOLE_NUMBERS
        slots[i] = unpacked(word_of(index), index, params.packing);
        //#else
        slots[i] = key_of(samples[index]);
        //#endif
    }
    pad_slots(HIGHEST_KEY);
}
//#endif

fn kernel(group: u32, thread: u32) {
    let stack = group * THREADS + thread;
    if stack >= params.stacks.count {
        return;
    }
//#if ANY_TYPE
    write_statistic_of_slots(stack, stack_start(stack), 0u);
//#else
    load_slots(stack_start(stack));
    write_statistic_of_slots(stack, stack_start(stack));
//#endif
}
