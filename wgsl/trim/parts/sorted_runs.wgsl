// Runs of samples that have been sorted in scratch, the missing ones last.

//#import lib/search
//#import trim/parts/total

var<storage, read> sorted: array<u32>;

fn is_above(position: u32, key: i32) -> bool {
    return key_of(sorted[position]) > key || is_nan(sorted[position]);
}

// The first position in start .. end whose sample is missing or above `key`, or `end`.
fn first_above(start: u32, end: u32, key: i32) -> u32 {
    if start == end || !is_above(end - 1u, key) {
        return end;
    }
    var span = vec2u(start, end - 1u);
    while span.x < span.y {
        span = halved(span, is_above(middle_of(span), key));
    }
    return span.x;
}

fn range_of(start: u32, end: u32) -> Range {
    return Range(sorted[start], sorted[end - 1u]);
}

// Each sample is a group of its own, so that a segment's total does not depend on where the segment lies.
fn total_of(start: u32, end: u32, scale: f32) -> Total {
    var total = Total();
    for (var first = start; first < end; first += 6u) {
        //#unroll
        for (var i = 0u; i < 6u; i++) {
            let sample = select(0u, sorted[min(first + i, end - 1u)], first + i < end);
            total = plus_group(total, bitcast<f32>(sample) * scale);
        }
        total = carried(total);
    }
    return total;
}
