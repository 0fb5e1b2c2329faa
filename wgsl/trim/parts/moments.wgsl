// The sums of a run's distances from one of its middle samples, and of their squares, in integer arithmetic. The mean is
// within a deviation of the median, so the variance then loses one bit at most. The importer's
// `fn sample_ranked(rank: u32) -> Sample` gives the samples in order.

//#import lib/arithmetic
//#import trim/parts/mad

// Both sizes have 64 bits.
struct Moments {
    origin: Sample,
    sum: Number,
    squares: Number,
}

// A finite sample in units of 2^exponent, in two's complement.
fn fixed(sample: Sample, exponent: i32) -> vec2u {
    let number = number_in(sample);
    let size = pair_lowered(pair_nudged(number.size.xy, spare_bits()), u32(exponent - number.exponent) + spare_bits());
    return select(size, pair_negated(size), number.sign != 0u);
}

// Those that a float's size leaves free, but for a sign.
fn spare_bits() -> u32 {
    return max(held_format().exponent_bits, 1u) - 1u;
}

// Of up to PIECE finite samples. Each distance is kept to 2^-59 of the largest.
fn moments_of_piece(run: vec2u) -> Moments {
    let ends = Range(sample_ranked(run.x), sample_ranked(run.y - 1u));
    let exponent = max(number_in(ends.lowest).exponent, number_in(ends.highest).exponent) - i32(spare_bits());
    let middle = middle_of(run - vec2u(0u, 1u));
    let origin = sample_ranked(middle);
    let zero = fixed(origin, exponent);
    let extent = pair_difference(fixed(ends.highest, exponent), fixed(ends.lowest, exponent));
    let shift = 4u - min(countLeadingZeros(extent.y), 4u);
    var sum = vec4u();
    var squares = vec4u();
    for (var rank = run.x; rank < run.y; rank++) {
        let signed = pair_difference(fixed(sample_ranked(rank), exponent), zero);
        let size = pair_lowered(select(signed, pair_negated(signed), rank < middle), shift);
        sum = long_sum(sum, long_with_sign(vec4u(size, 0u, 0u), u32(rank < middle)));
        var square = vec4u(0u, 0u, multiply_wide(size.y, size.y, 0u));
        // Most types are too short to reach the lower word.
        if size.x != 0u {
            square = long_sum(vec4u(multiply_wide(size.x, size.x, 0u), square.zw), vec4u(0u, multiply_wide(size.x, 2u * size.y, 0u), 0u));
        }
        squares = long_sum(squares, square);
    }
    let unit = exponent + i32(shift);
    return Moments(origin, shortened(signed_number(sum, unit, 0u)), shortened(Number(0u, squares, 2 * unit, 0u)));
}

// With the `len` samples of `part` too.
fn joined(total: Moments, part: Moments, len: u32) -> Moments {
    let step = shortened(excess(Range(part.origin, part.origin), Range(total.origin, part.origin)));
    let moved = number_sum(part.sum, copies_of(step, len));
    let growth = number_product(step, shortened(number_sum(moved, part.sum)));
    let squares = number_sum(total.squares, number_sum(part.squares, growth));
    return Moments(total.origin, shortened(number_sum(total.sum, moved)), shortened(squares));
}

// `len` times the standard deviation.
fn scaled_deviation(moments: Moments, len: u32) -> Number {
    return number_root(number_difference(copies_of(moments.squares, len), number_product(moments.sum, moments.sum)));
}
