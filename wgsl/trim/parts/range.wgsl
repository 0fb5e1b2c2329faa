// The lowest and highest kept samples, which fix the scale of a sum and bound its mean.

//#import lib/floats

struct Range {
    lowest: u32,
    highest: u32,
}

fn magnitude_of(range: Range) -> u32 {
    return max(range.lowest & ~SIGN_BIT, range.highest & ~SIGN_BIT);
}

// Times 2^shift every kept sample is below 2^25, so that no sum overflows or is flushed to zero.
fn shift_of(range: Range) -> i32 {
    return min(151 - i32(magnitude_of(range) >> 23u), 127);
}

// Whether the result depends on what lies inside the range.
fn needs_sum(range: Range) -> bool {
    return range.lowest != range.highest && magnitude_of(range) < INFINITY_BITS;
}

// Holds a mean inside its range. An infinite end decides it, and two give NaN.
fn mean_within(range: Range, mean: u32) -> u32 {
    let below = range.lowest == (SIGN_BIT | INFINITY_BITS);
    let above = range.highest == INFINITY_BITS;
    if below || above {
        return select(select(range.highest, range.lowest, below), NAN_BITS, below && above);
    }
    return bits_of(min(max(key_of(mean), key_of(range.lowest)), key_of(range.highest)));
}
