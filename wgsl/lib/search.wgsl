// Binary search for the first position that passes a test, where all later ones pass too. A span
// `x..y` holds it, unless it is `y`; halve the span until it is empty.

fn middle_of(span: vec2u) -> u32 {
    return span.x + (span.y - span.x) / 2u;
}

fn halved(span: vec2u, middle_passes: bool) -> vec2u {
    return select(vec2u(middle_of(span) + 1u, span.y), vec2u(span.x, middle_of(span)), middle_passes);
}

// The same search from a guess: it strides away from there, further each time, until it has passed the answer.
struct Hunt {
    span: vec2u,
    // The position to test next.
    next: u32,
    stride: u32,
}

fn hunt_from(guess: u32, span: vec2u) -> Hunt {
    return Hunt(span, max(min(guess, span.y - 1u), span.x), 1u);
}

fn hunted(hunt: Hunt, next_passes: bool) -> Hunt {
    let span = select(vec2u(hunt.next + 1u, hunt.span.y), vec2u(hunt.span.x, hunt.next), next_passes);
    let goes_on = hunt.stride - 1u < span.y - span.x;
    let further = select(hunt.next + hunt.stride, hunt.next - hunt.stride, next_passes);
    return Hunt(span, select(middle_of(span), further, goes_on), select(0u, 2u * hunt.stride, goes_on));
}
