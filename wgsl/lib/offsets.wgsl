// Searches the offsets of segments, which the importer gives as `fn offset_of(segment: u32) -> u32`.
// If they fall, the answers mean nothing, but stay in range.

//#import lib/search

// The first of low..high whose offset is past `position`, or `high`.
fn first_offset_past(position: u32, low: u32, high: u32) -> u32 {
    var span = vec2u(low, high);
    while span.x < span.y {
        span = halved(span, offset_of(middle_of(span)) > position);
    }
    return span.x;
}

// The last of `segments` that starts at or before `position`, or else the first.
fn segment_at(position: u32, segments: u32) -> u32 {
    return first_offset_past(position, 1u, segments) - 1u;
}
