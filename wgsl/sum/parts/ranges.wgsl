// The targets are dealt out among 2^range_bits ranges, BLOCK neighbours at a time, so that the ranges are
// about as busy as each other. A target's seat is its number in its range.
//
// A split tile has a run of updates for each range. Such an update is two words: the seat, with the place
// of the value's mantissa in a total below that, and the signed mantissa.

struct Params {
    range_bits: u32,
    target_count: u32,
}

const PLACE_BITS = 9u;
// With this place, the second word has the infinities that the value counts as.
const NO_PLACE = 0u;

fn range_of(index: u32) -> u32 {
    return (index / BLOCK) & ((1u << params.range_bits) - 1u);
}

fn seat_of(index: u32) -> u32 {
    return ((index / BLOCK) >> params.range_bits) * BLOCK + index % BLOCK;
}

fn index_of(range: u32, seat: u32) -> u32 {
    return (((seat / BLOCK) << params.range_bits) + range) * BLOCK + seat % BLOCK;
}
