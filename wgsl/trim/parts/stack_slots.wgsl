// Loads some of a stack's samples as the keys of f32, turned so that every NaN sorts last.

//#import trim/parts/reading
//#import trim/parts/stacks

const NEGATIVE_NANS = 0x7fffff;
const LAST_SLOT_KEY = 0x7fffffff;

var<private> slots: array<i32, SLOTS>;

fn slot_of(sample: Sample) -> i32 {
    return key_of(sample) - NEGATIVE_NANS;
}

fn sample_of_slot(slot: i32) -> Sample {
    return bits_of(slot + NEGATIVE_NANS);
}

// Unrolled, so many readings would be slow to compile.
fn load_readings(start: u32, first_frame: u32, step: u32) {
    var staged: array<Sample, SLOTS>;
    let last = params.stacks.depth - 1u;
    for (var first = 0u; first < SLOTS && first_frame + first * step <= last; first += 4u) {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let frame = min(first_frame + (first + i) * step, last);
            staged[first + i] = reading_at(start + frame * params.stacks.inner, frame).sample;
        }
    }
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        slots[i] = i32(staged[i]);
    }
}

// The frames from the first, a step apart.
fn load_slots(start: u32, first_frame: u32, step: u32) {
    let last = params.stacks.depth - 1u;
    if (params.scaled | params.shifted | params.masked | params.has_sentinel) != 0u {
        load_readings(start, first_frame, step);
    } else {
        var indices: array<u32, SLOTS>;
        //#unroll
        for (var i = 0u; i < SLOTS; i++) {
            indices[i] = start + min(first_frame + i * step, last) * params.stacks.inner;
            slots[i] = i32(word_of(indices[i]));
        }
        if params.packing.shift != 0u {
            //#unroll
            for (var i = 0u; i < SLOTS; i++) {
                slots[i] = i32(unpack_integer(u32(slots[i]), indices[i]));
            }
        }
    }
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        slots[i] = select(LAST_SLOT_KEY, slot_of(u32(slots[i])), first_frame + i * step <= last);
    }
}
