// An accurate sum of any number of scaled samples. Up to GROUP of them are added as f32, which is exact for integer
// samples and errs by 7 roundings at worst; the groups are added as integers.

//#import lib/rounding
//#import trim/parts/range
//#import trim/parts/results

const GROUP = 8u;
const DIGIT = 0x0fffffff;

// high * 2^28 + middle + low * 2^-28.
struct Total {
    low: i32,
    middle: i32,
    high: i32,
}

// Six groups may be added between carries.
fn plus_group(total: Total, group: f32) -> Total {
    let whole = trunc(group);
    return Total(total.low + i32((group - whole) * 0x1p28f), total.middle + i32(whole), total.high);
}

fn carried(total: Total) -> Total {
    let middle = total.middle + (total.low >> 28u);
    return Total(total.low & DIGIT, middle & DIGIT, total.high + (middle >> 28u));
}

fn plus_total(a: Total, b: Total) -> Total {
    return carried(Total(a.low + b.low, a.middle + b.middle, a.high + b.high));
}

// Multiplies by doubling and adding.
fn plus_copies(total: Total, value: f32, copies: u32) -> Total {
    var sum = total;
    var term = plus_group(Total(), value);
    for (var rest = copies; rest != 0u; rest >>= 1u) {
        if (rest & 1u) != 0u {
            sum = plus_total(sum, term);
        }
        term = plus_total(term, term);
    }
    return sum;
}

// The bits of total * 2^-shift / count, for a carried total.
fn mean_of(total: Total, shift: i32, count: u32) -> u32 {
    var size = total;
    if total.high < 0 {
        size = carried(Total(-total.low, -total.middle, -total.high));
    }
    // The digits, of 28, 28 and up to 31 bits, packed into words. The leading word weighs 2^(64 - 28).
    let digits = vec3u(vec3(size.high, size.middle, size.low));
    var words = vec3(digits.x >> 8u, (digits.x << 24u) | (digits.y >> 4u), (digits.y << 28u) | digits.z);
    var exponent = 36 - shift;
    //#unroll
    for (var i = 0u; i < 2u; i++) {
        exponent -= select(0, 32, words.x == 0u);
        words = select(words, vec3(words.yz, 0u), words.x == 0u);
    }
    if words.x == 0u {
        return 0u;
    }
    return rounded(divided(normalized(u32(total.high) & SIGN_BIT, vec4(words, 0u), exponent), count));
}

// The statistic, from the total of the kept samples; that may be anything unless `needs_sum(range)`.
fn statistic_of(kept: Total, range: Range, cut: Cut) -> u32 {
    var mean = range.lowest;
    if cut.kept != 0u && needs_sum(range) {
        let shift = shift_of(range);
        var total = kept;
        if params.rule.finish == FINISH_WINSORIZED_MEAN {
            let scale = power_of_two(shift);
            total = plus_copies(total, bitcast<f32>(range.lowest) * scale, cut.low);
            total = plus_copies(total, bitcast<f32>(range.highest) * scale, cut.present - cut.low - cut.kept);
        }
        mean = mean_of(total, shift, divisor_of(cut));
    }
    return mean_within(range, mean);
}
