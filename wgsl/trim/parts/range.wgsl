// The lowest and highest kept samples, which fix the scale of a sum and bound its mean.

struct Range {
    lowest: u32,
    highest: u32,
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>(u32(exponent + 127) << 23u);
}

fn magnitude_of(range: Range) -> u32 {
    return max(range.lowest & ~SIGN, range.highest & ~SIGN);
}

// Times 2^shift every kept sample is below 2^25, so that no sum overflows or is flushed to zero.
fn shift_of(range: Range) -> i32 {
    return min(151 - i32(magnitude_of(range) >> 23u), 127);
}

// Whether the result depends on what lies inside the range.
fn needs_sum(range: Range) -> bool {
    return range.lowest != range.highest && magnitude_of(range) < INFINITY;
}

fn mean_within(range: Range, mean: u32) -> u32 {
    let below = range.lowest == (SIGN | INFINITY);
    let above = range.highest == INFINITY;
    if below || above {
        return select(select(range.highest, range.lowest, below), NAN, below && above);
    }
    return bits_of(min(max(key_of(mean), key_of(range.lowest)), key_of(range.highest)));
}

// The bits of number * 2^exponent / count, rounded once. `number` has 96 bits, the most significant word last, and
// `count` is below 2^31.
fn exact_quotient(number: vec3u, exponent: i32, count: u32) -> u32 {
    if all(number == vec3(0u)) {
        return 0u;
    }
    let empty_words = select(select(2u, 1u, number.y != 0u), 0u, number.z != 0u);
    var words = select(number, vec3(0u, number.xy), empty_words >= 1u);
    words = select(words, vec3(0u, words.xy), empty_words == 2u);
    let empty_bits = countLeadingZeros(words.z);
    words = (words << vec3(empty_bits)) | ((vec3(0u, words.xy) >> vec3(1u)) >> vec3(31u - empty_bits));
    var power = exponent + 64 - i32(32u * empty_words + empty_bits);

    var digits = words.z / count;
    var remainder = words.z - digits * count;
    while digits < (1u << 24u) {
        let step = min(countLeadingZeros(count), countLeadingZeros(digits));
        let part = (remainder << step) | (words.y >> (32u - step));
        let next = part / count;
        words.y <<= step;
        remainder = part - next * count;
        digits = (digits << step) | next;
        power -= i32(step);
    }

    let biased = power + 158 - i32(countLeadingZeros(digits));
    let dropped = 8u + u32(max(1 - biased, 0));
    if dropped >= 32u {
        return 0u;
    }
    digits <<= countLeadingZeros(digits);
    let mantissa = digits >> dropped;
    let tail = (digits << (32u - dropped)) | u32((remainder | words.y | words.x) != 0u) | (mantissa & 1u);
    return (u32(max(biased, 1) - 1) << 23u) + mantissa + u32(tail > SIGN);
}
