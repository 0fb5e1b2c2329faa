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
@group(0) @binding(2) var<storage, read> calibration: array<f32>;
@group(0) @binding(3) var<storage, read_write> rows: array<u32>;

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
        bits = bitcast<u32>(bitcast<f32>(bits) * calibration[at] + calibration[at + 1u]);
    }
    rows[row * stacks.depth + frame] = bits;
}
