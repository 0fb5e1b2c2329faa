// Copies stacks into rows for sorting, with each frame's scale and offset applied.

//#import trim/parts/scaling
//#import trim/parts/stacks

struct Params {
    first_stack: u32,
    // Neighbouring threads take the same frame of a bundle of 1 << bundle_shift stacks, which shortens the strides on
    // both sides.
    bundle_shift: u32,
}

var<storage, read_write> rows: array<Sample>;

fn kernel(group: u32, thread: u32) {
    let stacks = params.stacks;
    let at = group * THREADS + thread;
    let step = at >> params.bundle_shift;
    let bundle = step / stacks.depth;
    let frame = step - bundle * stacks.depth;
    let row = (bundle << params.bundle_shift) + at - (step << params.bundle_shift);
    if row >= stacks.count {
        return;
    }
    rows[row * stacks.depth + frame] = scaled_sample_at(stack_start(params.first_stack + row) + frame * stacks.inner, frame);
}
