// The quick sum of f32 samples. Each is scaled by a power of two and split into a whole part and a fraction, both
// of 22 bits, which are then added as integers.

//#import lib/rounding
//#import trim/parts/sample

const LIMB = 0xffffff;

// (high * 2^24 + middle + low * 2^-24) * 2^(scale - 150). It takes 128 samples between carries.
struct Total {
    low: i32,
    middle: i32,
    high: i32,
    // Twice the bits of the smallest sample but zero, negated.
    finest: u32,
}

// It brings every sample below 2^22, and is large enough that the finest over 128 is a normal f32.
fn scale_of(range: Range) -> i32 {
    return select(max(i32(largest_size(range) >> 23u) + 2, 56), 150, WHOLE_NUMBERS);
}

fn is_exact(total: Total, scale: i32) -> bool {
    return total.finest <= 0u - (u32(scale - 22) << 24u);
}

// Whether a total of this scale can take the sample.
fn fits(sample: Sample, scale: i32) -> bool {
    return (i32(exponent_field(sample)) <= min(scale - 2, 254)) & is_exact(Total(0, 0, 0, fineness(sample)), scale);
}

fn spoiled(total: Total) -> Total {
    return Total(total.low, total.middle, total.high, ALL_BITS);
}

fn fineness(sample: Sample) -> u32 {
    return 0u - 2u * sample;
}

// A conversion to i32 would take longer than all of this. In the middle of a binade, a sum's last bits are the
// integer wanted. The first sum may round either way, the second is exact, and each has only two terms to reorder.
fn plus_unchecked(total: Total, sample: Sample, scale: i32) -> Total {
    let scaled = bitcast<f32>(sample) * power_of_two(150 - scale);
    let whole = bitcast<i32>(scaled + 0x3p22f) - 0x4b400000;
    let fraction = bitcast<i32>(scaled + f32(3 - whole)) - 0x40400000;
    return Total(total.low + 4 * fraction, total.middle + whole, total.high, total.finest);
}

fn plus(total: Total, sample: Sample, scale: i32) -> Total {
    var sum = plus_unchecked(total, sample, scale);
    sum.finest = max(sum.finest, fineness(sample));
    return sum;
}

fn carried(total: Total) -> Total {
    let middle = total.middle + (total.low >> 24u);
    return Total(total.low & LIMB, middle & LIMB, total.high + (middle >> 24u), total.finest);
}

// The sample fits. `sign` is 0 or SIGN_BIT.
fn plus_signed(total: Total, sample: Sample, sign: u32, scale: i32) -> Total {
    return plus_unchecked(total, sample ^ sign, scale);
}

fn plus_total(a: Total, b: Total) -> Total {
    return carried(Total(a.low + b.low, a.middle + b.middle, a.high + b.high, max(a.finest, b.finest)));
}

// Multiplies by doubling and adding.
fn plus_copies(total: Total, sample: Sample, copies: u32, scale: i32) -> Total {
    var sum = carried(total);
    var term = plus(Total(), sample, scale);
    for (var rest = copies; rest != 0u; rest >>= 1u) {
        if (rest & 1u) != 0u {
            sum = plus_total(sum, term);
        }
        term = plus_total(term, term);
    }
    return sum;
}

fn number_of_total(any_total: Total, scale: i32) -> Number {
    let total = carried(any_total);
    let words = vec2u(vec2(total.low | (total.middle << 24u), (total.middle >> 8u) | (total.high << 16u)));
    let size = select(words, pair_negated(words), total.high < 0);
    return Number(u32(total.high) & SIGN_BIT, vec4u(size, 0u, 0u), scale - 174, 0u);
}

fn f32_mean(sum: Number, count: u32) -> u32 {
    let mean = rounded(divided(normalized_pair(sum.sign, sum.size.xy, sum.exponent), count));
    return select(mean, 0u, is_zero_number(sum));
}

// The same for up to 128 samples that have not been carried: one division is enough, and the mean is normal.
fn f32_mean_of_few(total: Total, scale: i32, count: u32) -> u32 {
    let floor = total.middle + (total.low >> 24u);
    let sign = (floor >> 31u) | 1;
    let low = total.low * sign;
    let size = vec2u(u32(low) << 8u, u32(total.middle * sign + (low >> 24u)));
    let words = select(size, vec2u(0u, size.x), size.y == 0u);
    let shift = 31u - firstLeadingBit(words.y);
    let leading = shifted_in(words.y, words.x, shift & 31u);
    let whole = leading / count;
    let more = 31u - firstLeadingBit(whole);
    let bits = (whole << (more & 31u)) | min((leading - whole * count) | (words.x << (shift & 31u)), 1u);
    let field = u32(scale) - shift - more - select(0u, 32u, size.y == 0u) + 7u;
    return select(((field << 23u) + rounded_off(bits, 8u)) | (u32(floor) & SIGN_BIT), 0u, words.y == 0u);
}

// Of samples that need no sum. An infinite end decides it, and two give NaN.
fn f32_mean_of_ends(range: Range) -> u32 {
    let is_low = range.lowest == (SIGN_BIT | INFINITY_BITS);
    let mean = select(select(range.highest, 0u, range.highest == SIGN_BIT), range.lowest, is_low);
    return select(mean, NAN_BITS, is_low & (range.highest == INFINITY_BITS));
}
