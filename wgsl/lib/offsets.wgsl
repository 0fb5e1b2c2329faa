// Searches the binding `offsets`, whose entries never fall.

fn offset_of(segment: u32) -> u32 {
    return offsets[params.offsets_at + segment];
}

// The first of low..high whose offset is past `position`, or `high`. Where that is above `low`,
// the segment before it holds the position.
fn first_offset_past(position: u32, low: u32, high: u32) -> u32 {
    var first = low;
    var end = high;
    while first < end {
        let middle = first + (end - first) / 2u;
        if offset_of(middle) > position { end = middle; } else { first = middle + 1u; }
    }
    return first;
}
