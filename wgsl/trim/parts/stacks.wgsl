// Finds the samples of a stack in an (outer, depth, inner) array.

struct Params {
    stacks: Stacks,
}

struct Stacks {
    depth: u32,
    inner: u32,
    // How many stacks the dispatch handles.
    count: u32,
}

fn stack_start(stack: u32) -> u32 {
    let inner = params.stacks.inner;
    var start = params.samples_at + stack;
    if stack >= inner {
        start += (stack / inner) * (params.stacks.depth - 1u) * inner;
    }
    return start;
}
