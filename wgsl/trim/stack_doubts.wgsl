// Gives the results that stack_clip.wgsl left in doubt.

//#import trim/parts/clip_bounds
//#import trim/parts/private_stack
//#import trim/parts/reading

struct Params {
    // The stacks of a thread, which together are no deeper than the deepest.
    each: u32,
}

// A column for each thread. A private array would be zeroed even by the threads that find no doubt.
var<workgroup> ordered: array<Sample, THREADS * DEEPEST>;
var<private> own_thread: u32;

fn place_of(rank: u32) -> u32 {
    return rank * THREADS + own_thread;
}

fn sample_ranked(rank: u32) -> Sample {
    return ordered[place_of(rank)];
}

fn moments_of(run: vec2u, origin: Sample) -> Moments {
    return moments_of_piece(run);
}

fn passing_of(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u {
    return passing_bounds(run, finite, middles, typical);
}

fn sort_by_insertion(start: u32) {
    for (var frame = 0u; frame < params.stacks.depth; frame++) {
        let reading = reading_at(start, frame);
        let sample = select(reading.sample, MISSING, reading.is_missing);
        var at = frame;
        for (; at != 0u && is_below(sample, sample_ranked(max(at, 1u) - 1u)); at--) {
            ordered[place_of(at)] = sample_ranked(at - 1u);
        }
        ordered[place_of(at)] = sample;
    }
}

fn settle(stack: u32) {
    sort_by_insertion(stack_start(stack));
    let cut = cut_of_stack();
    var range = Range();
    if cut.kept != 0u { range = range_of(vec2u(cut.low, cut.low + cut.kept)); }
    write_mean(stack, cut, range, spoiled(Total()), vec2u(), vec2u(cut.low, cut.low + cut.kept));
}

fn kernel(group: u32, thread: u32) {
    own_thread = thread;
    let first = group * THREADS * params.each + thread;
    var doubts = 0u;
    //#unroll
    for (var turn = 0u; turn < MOST_EACH; turn++) {
        let stack = first + min(turn, params.each - 1u) * THREADS;
        let result = atomicLoad(&results[params.results_at + min(stack, params.stacks.count - 1u)]);
        doubts |= u32((turn < params.each) & (stack < params.stacks.count) & (result == IN_DOUBT)) << turn;
    }
    for (; doubts != 0u; doubts &= doubts - 1u) {
        settle(first + firstTrailingBit(doubts) * THREADS);
    }
}
