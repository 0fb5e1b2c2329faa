// Copies stacks into rows of f32 for sorting, with each frame's scale and offset applied.

//#import lib/floats
//#import trim/parts/samples
//#import trim/parts/stacks

struct Params {
    scaled: u32,
    shifted: u32,
    first_stack: u32,
    // Neighbouring threads take the same frame of a bundle of 1 << bundle_shift stacks, which shortens the strides on
    // both sides.
    bundle_shift: u32,
}

// A number for each frame, if `scaled` and if `shifted`.
var<storage, read> scale: array<u32>;
var<storage, read> offset: array<f32>;
var<storage, read_write> rows: array<u32>;

// Two numbers with the product of `a` and `b`. Drivers flush a subnormal factor even where the other is huge, so 2^24
// moves from the larger to it.
fn normal_factors(a: u32, b: u32) -> vec2f {
    var factors = select(vec2(a, b), vec2(b, a), (b & ~SIGN_BIT) < (a & ~SIGN_BIT));
    let sizes = factors & vec2(~SIGN_BIT);
    if sizes.x != 0u && sizes.x < (1u << 23u) && sizes.y >= (25u << 23u) {
        // A subnormal is its bits times 2^-149; times 2^24, that is 2^-125.
        factors.x = (bitcast<u32>(f32(sizes.x)) - (125u << 23u)) | (factors.x & SIGN_BIT);
        factors.y -= select(24u << 23u, 0u, sizes.y == INFINITY_BITS);
    }
    return bitcast<vec2f>(factors);
}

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
    var bits = sample_at(stack_start(params.first_stack + row) + frame * stacks.inner);
    if (params.scaled | params.shifted) != 0u && !is_nan(bits) {
        let factors = normal_factors(bits, select(bitcast<u32>(1.0f), scale[frame * params.scaled], params.scaled != 0u));
        bits = bitcast<u32>(factors.x * factors.y + select(0.0, offset[frame * params.shifted], params.shifted != 0u));
    }
    rows[row * stacks.depth + frame] = bits;
}
