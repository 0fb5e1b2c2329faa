// A stack that one thread has in order: the importer's `fn sample_ranked(rank: u32) -> Sample` gives it.

//#import trim/parts/clip
//#import trim/parts/run_sums
//#import trim/parts/stacks

// A NaN that no kernel gives as a result.
const IN_DOUBT = 0xffffffffu;

alias Kept = vec2u;

fn quad_at(quad: u32) -> Quad {
    return Quad(sample_ranked(4u * quad), sample_ranked(4u * quad + 1u), sample_ranked(4u * quad + 2u), sample_ranked(4u * quad + 3u));
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    add_run(digits, run);
}

fn cut_of_stack() -> Cut {
    var cut = cut_of(first_of(ABSENT, params.stacks.depth));
    if params.clip.rounds != 0u { cut = clipped_to_the_end(cut); }
    return cut;
}
