// Shallow stacks: each thread sorts one stack in registers.

//#import trim/parts/stacks
//#if ANY_TYPE
//#import trim/parts/slots_any
//#else
//#import trim/parts/slots_f32
//#endif
//#if WHOLE_NUMBERS || ANY_TYPE
//#import trim/parts/samples

fn sample_in(at: u32) -> Sample {
    return sample_at(at);
}
//#endif

//#if QUADS
var<storage, read> samples: array<vec4u>;

fn sample_in(at: u32) -> Sample {
    return samples[at / 4u][at % 4u];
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
//#if !QUADS && !ANY_TYPE
//#if !WHOLE_NUMBERS
var<storage, read> samples: array<u32>;

fn sample_in(at: u32) -> Sample {
    return samples[at];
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
