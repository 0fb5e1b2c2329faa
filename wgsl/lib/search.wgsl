// Binary search for the first position that passes a test, where all later ones pass too. A span
// `x..y` holds it, unless it is `y`; halve the span until it is empty.

fn middle_of(span: vec2u) -> u32 {
    return span.x + (span.y - span.x) / 2u;
}

fn halved(span: vec2u, middle_passes: bool) -> vec2u {
    return select(vec2u(middle_of(span) + 1u, span.y), vec2u(span.x, middle_of(span)), middle_passes);
}
