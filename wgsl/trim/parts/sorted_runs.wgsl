// Runs of samples that have been sorted in scratch, the missing ones last.

//#import lib/search
//#import trim/parts/sample

var<storage, read> sorted: array<Sample>;

// The classes of sample, in their order after minus infinity.
const FINITE = 1u;
const INFINITE = 2u;
const ABSENT = 3u;

fn has_reached(position: u32, wanted: u32) -> bool {
    let sample = sorted[position];
    if wanted == ABSENT { return is_missing(sample); }
    let infinities = number_in(sample).infinities;
    return select(infinities != MINUS_INFINITY, (infinities & PLUS_INFINITY) != 0u, wanted == INFINITE);
}

// The first position in start .. end whose sample is of this class or a later one, or `end`.
fn first_of(wanted: u32, start: u32, end: u32) -> u32 {
    if start == end || !has_reached(end - 1u, wanted) {
        return end;
    }
    var span = vec2u(start, end - 1u);
    if wanted == FINITE && has_reached(start, wanted) { span.y = start; }
    while span.x < span.y {
        span = halved(span, has_reached(middle_of(span), wanted));
    }
    return span.x;
}

fn range_of(start: u32, end: u32) -> Range {
    return Range(sorted[start], sorted[end - 1u]);
}
