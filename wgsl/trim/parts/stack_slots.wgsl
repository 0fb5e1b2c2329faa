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

//#if !IN_REGISTERS
// Unrolled, so many readings would be slow to compile, so they pass through memory.
var<private> in_memory: array<Sample, ROOM>;
//#endif

// The frames from the first, a step apart.
fn load_slots(start: u32, first_frame: u32, step: u32) {
//#if IN_REGISTERS
    let readings = readings_from(start, first_frame, step);
//#else
    for (var first = 0u; first_frame + first * step < params.stacks.depth; first += LOADS) {
        let readings = readings_from(start, first_frame + first * step, step);
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            in_memory[first + i] = readings[i].sample;
        }
    }
//#endif
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
//#if IN_REGISTERS
        let sample = readings[i].sample;
//#else
        // At an index that the driver cannot know.
        let sample = in_memory[i + params.zero];
//#endif
        slots[i] = select(LAST_SLOT_KEY, slot_of(sample), first_frame + i * step < params.stacks.depth);
    }
}
