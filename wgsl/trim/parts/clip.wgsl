// Clipping of sorted samples. What survives a round is a run of them, so a round only moves its ends. The importer's
// `fn passing_of(run: vec2u, finite: vec2u, middles: Range, typical: Typical) -> vec2u` gives the part of `finite` that
// lies within the bounds of `run`.

//#import trim/parts/mad_search
//#import trim/parts/rule
//#import trim/parts/sorted_runs

struct Params {
    clip: Clip,
}

struct Clip {
    // Two f64: the spreads that a sample may lie below and above the centre.
    sigmas: vec4u,
    // An f64: the least spread.
    floor: vec2u,
    // 0 if nothing is clipped.
    rounds: u32,
    around_mean: u32,
    by_mad: u32,
}

struct Clipping {
    finite: vec2u,
    // The survivors so far, or once it is `done` what is kept.
    run: vec2u,
    rounds: u32,
    done: bool,
}

// Infinities go first.
fn start_clipping(cut: Cut) -> Clipping {
    var finite = vec2u(0u, cut.kept);
    if cut.kept != 0u && !is_finite(range_of(finite)) {
        for (var wanted = FINITE; wanted <= INFINITE; wanted++) {
            finite = vec2u(finite.y, first_of(wanted, cut.kept));
        }
    }
    return Clipping(finite, finite, 0u, finite.x >= finite.y);
}

fn clipped_once(clipping: Clipping) -> Clipping {
    let run = clipping.run;
    let middles = middles_of(run);
    var typical: Typical;
    if !IN_REGISTERS && params.clip.by_mad != 0u { typical = typical_of(run, middles, (run.y - run.x) / 2u); }
    let passing = passing_of(run, clipping.finite, middles, typical);
    let survivors = clamp(passing, run.xx, run.yy);
    // The last bounds decide, so a sample that was clipped earlier may return.
    let is_last = clipping.rounds + 1u == params.clip.rounds || all(survivors == run);
    return Clipping(clipping.finite, select(survivors, passing, is_last), clipping.rounds + 1u, is_last || survivors.x >= survivors.y);
}

fn cut_by_clipping(cut: Cut, clipping: Clipping) -> Cut {
    return Cut(cut.present, clipping.run.x, max(clipping.run.y, clipping.run.x) - clipping.run.x);
}

// For a set that is too short for its rounds to pass a driver's limit on loops.
fn clipped_to_the_end(cut: Cut) -> Cut {
    var clipping = start_clipping(cut);
    while !clipping.done {
        clipping = clipped_once(clipping);
    }
    return cut_by_clipping(cut, clipping);
}
