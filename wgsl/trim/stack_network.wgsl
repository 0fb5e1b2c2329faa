// Shallow stacks: each thread sorts one stack in registers.

struct Params {
//#if WHOLE_NUMBERS
    @align(16) format: Format,
//#endif
    @align(16) stacks: Stacks,
    @align(16) rule: Rule,
    @align(16) groups: u32,
    samples_at: u32,
    results_at: u32,
    counts_at: u32,
    zero: u32,
    // How far each slot's sample is from the start of its stack.
    @align(16) offsets: array<vec4u, SLOT_QUADS>,
}

@group(0) @binding(0) var<uniform> params: Params;

//#if QUADS
@group(0) @binding(1) var<storage, read> samples: array<vec4u>;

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
//#else
//#if !WHOLE_NUMBERS
@group(0) @binding(1) var<storage, read> samples: array<u32>;
//#endif

fn load_slots(start: u32) {
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        let index = start + params.offsets[i / 4u][i % 4u];
        //#if WHOLE_NUMBERS
        slots[i] = key_of(unpack_integer(word_of(index), index));
        //#else
        slots[i] = key_of(samples[index]);
        //#endif
    }
    pad_slots();
}
//#endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let stack = group_index(id, grid) * THREADS + lane;
    if stack >= params.stacks.count {
        return;
    }
    load_slots(stack_start(stack));
    write_statistic_of_slots(stack);
}
