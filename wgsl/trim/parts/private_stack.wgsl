// A stack that one thread holds in order.

//#import trim/parts/clip
//#import trim/parts/run_sums
//#import trim/parts/stacks

// A NaN that no kernel gives as a result.
const IN_DOUBT = 0xffffffffu;

//#if !IN_REGISTERS
// A column for each thread. A private array would be zeroed first, and lie in slower memory.
var<workgroup> ordered: array<Sample, THREADS * ROOM>;
var<private> own_thread: u32;

fn place_of(rank: u32) -> u32 {
    return rank * THREADS + own_thread;
}

fn sample_ranked(rank: u32) -> Sample {
    return ordered[place_of(rank)];
}

fn quad_at(quad: u32) -> Quad {
    return Quad(sample_ranked(4u * quad), sample_ranked(4u * quad + 1u), sample_ranked(4u * quad + 2u), sample_ranked(4u * quad + 3u));
}
//#endif

alias Kept = vec2u;

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    add_run(digits, run);
}

fn cut_of_stack() -> Cut {
    var cut = cut_of(first_of(ABSENT, params.stacks.depth));
    if params.clip.rounds != 0u { cut = clipped_to_the_end(cut); }
    return cut;
}
