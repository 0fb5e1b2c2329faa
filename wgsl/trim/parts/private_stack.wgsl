// A stack that one thread holds in order.

//#import trim/parts/clip
//#import trim/parts/run_sums
//#import trim/parts/stacks

// A NaN that no kernel gives as a result.
const IN_DOUBT = 0xffffffffu;

var<private> ordered: array<Sample, SLOTS>;

alias Kept = vec2u;

fn sample_ranked(rank: u32) -> Sample {
    return ordered[rank];
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    add_run(digits, run);
}

fn cut_of_stack() -> Cut {
    var cut = cut_of(first_of(ABSENT, params.stacks.depth));
    if params.clip.rounds != 0u { cut = clipped_to_the_end(cut); }
    return cut;
}
