// Loads some of a stack's samples as the keys of f32, turned so that every NaN sorts last.

//#import trim/parts/reading

const NEGATIVE_NANS = 0x7fffff;
const LAST_SLOT_KEY = 0x7fffffff;

var<private> slots: array<i32, SLOTS>;

fn slot_of(sample: Sample) -> i32 {
    return key_of(sample) - NEGATIVE_NANS;
}

fn sample_of_slot(slot: i32) -> Sample {
    return bits_of(slot + NEGATIVE_NANS);
}

// The frames from the first, a step apart. Unrolled, many readings would be slow to compile, so they pass through the
// importer's `fn stage(quad: u32, samples: vec4u)` and `fn staged(quad: u32) -> vec4u`.
fn load_slots(start: u32, first_frame: u32, step: u32) {
//#if IN_REGISTERS
    let readings = readings_from(start, first_frame, step);
//#else
    for (var first = 0u; first < SLOTS && first_frame + first * step < params.stacks.depth; first += LOADS) {
        let readings = readings_from(start, first_frame + first * step, step);
        //#unroll
        for (var quad = 0u; quad < LOADS / 4u; quad++) {
            let i = 4u * quad;
            stage(first / 4u + quad, vec4u(readings[i].sample, readings[i + 1u].sample, readings[i + 2u].sample, readings[i + 3u].sample));
        }
    }
//#endif
    //#unroll
    for (var quad = 0u; quad < SLOTS / 4u; quad++) {
//#if !IN_REGISTERS
        let four = staged(quad);
//#endif
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let slot = 4u * quad + i;
//#if IN_REGISTERS
            let sample = readings[slot].sample;
//#else
            let sample = four[i];
//#endif
            slots[slot] = select(LAST_SLOT_KEY, slot_of(sample), first_frame + slot * step < params.stacks.depth);
        }
    }
}
