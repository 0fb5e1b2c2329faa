// Copies stacks into rows of f32 for sorting, with each frame's scale and offset applied.

struct Params {
    @align(16) format: Format,
    @align(16) stacks: Stacks,
    @align(16) groups: u32,
    samples_at: u32,
    calibration_at: u32,
    calibrated: u32,
    first_stack: u32,
    // Neighbouring lanes take the same frame of 1 << abreast stacks, which shortens the strides on both sides.
    abreast: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// A scale and an offset for each frame.
@group(0) @binding(2) var<storage, read> calibration: array<u32>;
@group(0) @binding(3) var<storage, read_write> rows: array<u32>;

// Two numbers with the product of `a` and `b`. Drivers flush a subnormal factor even where the other is huge, so 2^24
// moves from the larger to it.
fn normal_factors(a: u32, b: u32) -> vec2f {
    var factors = select(vec2(a, b), vec2(b, a), (b & ~SIGN) < (a & ~SIGN));
    let sizes = factors & vec2(~SIGN);
    if sizes.x != 0u && sizes.x < (1u << 23u) && sizes.y >= (25u << 23u) {
        factors.x = (bitcast<u32>(f32(sizes.x)) - (125u << 23u)) | (factors.x & SIGN);
        factors.y -= select(24u << 23u, 0u, sizes.y == INFINITY);
    }
    return bitcast<vec2f>(factors);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let stacks = params.stacks;
    let thread = group_index(id, grid) * THREADS + lane;
    let step = thread >> params.abreast;
    let bundle = step / stacks.depth;
    let frame = step - bundle * stacks.depth;
    let row = (bundle << params.abreast) + thread - (step << params.abreast);
    if row >= stacks.count {
        return;
    }
    var bits = sample_at(stack_start(params.first_stack + row) + frame * stacks.inner);
    if params.calibrated != 0u && !is_missing(bits) {
        let at = params.calibration_at + 2u * frame;
        let factors = normal_factors(bits, calibration[at]);
        bits = bitcast<u32>(factors.x * factors.y + bitcast<f32>(calibration[at + 1u]));
    }
    rows[row * stacks.depth + frame] = bits;
}
