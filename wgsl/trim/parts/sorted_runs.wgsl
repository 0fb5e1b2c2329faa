// Finds the classes of sample among those that the importer's `fn sample_ranked(rank: u32) -> Sample` gives in order,
// the missing ones last.

//#import lib/search
//#import trim/parts/sample

// The classes, in their order after minus infinity.
const FINITE = 1u;
const INFINITE = 2u;
const ABSENT = 3u;

fn has_reached(sample: Sample, wanted: u32) -> bool {
    if wanted == ABSENT { return is_missing(sample) | is_same(sample, MISSING); }
    let infinities = number_in(sample).infinities;
    return select(infinities != MINUS_INFINITY, (infinities & PLUS_INFINITY) != 0u, wanted == INFINITE);
}

// The first rank below `end` whose sample is of this class or a later one, or `end`.
fn first_of(wanted: u32, end: u32) -> u32 {
    var hunt = hunt_from(select(end, 0u, wanted == FINITE), vec2u(0u, end));
    while hunt.span.x < hunt.span.y {
        hunt = hunted(hunt, has_reached(sample_ranked(hunt.next), wanted));
    }
    return hunt.span.x;
}

fn range_of(run: vec2u) -> Range {
    return Range(sample_ranked(run.x), sample_ranked(run.y - 1u));
}
