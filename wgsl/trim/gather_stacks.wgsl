// Copies stacks into rows for sorting.

//#import trim/parts/reading
//#import trim/parts/rows

struct Params {
    first_stack: u32,
    // Neighbouring threads take the same frame of a bundle of 1 << bundle_shift stacks, which shortens the strides on
    // both sides.
    bundle_shift: u32,
    numbered: u32,
    // Whether `frames` already says which frame goes where.
    follows_frames: u32,
}

// If `numbered`, the frame of each sample, and SIGN_BIT if it is missing.
var<storage, read_write> frames: array<u32>;

fn kernel(group: u32, thread: u32) {
    let stacks = params.stacks;
    let at = group * THREADS + thread;
    let step = at >> params.bundle_shift;
    let bundle = step / stacks.depth;
    let place = step - bundle * stacks.depth;
    let row = (bundle << params.bundle_shift) + at - (step << params.bundle_shift);
    if row >= stacks.count {
        return;
    }
    var frame = place;
    if params.follows_frames != 0u { frame = frames[row * stacks.depth + place] & ~SIGN_BIT; }
    var reading = reading_at(stack_start(params.first_stack + row), frame);
    if !reading.is_missing && is_greatest(reading.sample) { atomicAdd(&greatest[row], 1u); }
    if params.numbered != 0u {
        frames[row * stacks.depth + place] = frame | select(0u, SIGN_BIT, reading.is_missing);
//#if ANY_TYPE
        // The two zeros must tie.
        if is_zero_number(number_in(reading.sample)) { reading.sample = sample_of(vec2u(), params.value); }
//#endif
    }
    rows[row * stacks.depth + place] = reading.sample;
}
