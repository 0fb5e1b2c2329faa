// The statistic of the keys in a thread's registers, which the generated `sort_slots` puts in order.

//#import lib/rounding
//#import trim/parts/range
//#import trim/parts/results

struct Params {
    // 0, which the driver cannot know.
    zero: u32,
    // How far each slot's sample is from the first of its stack or window.
    offsets: array<vec4u, SLOT_QUADS>,
}

var<private> slots: array<i32, SLOTS>;

// Below 2^-80, what a driver flushes to zero could matter.
const TINY = 47u << 23u;

// Hides a sum from the driver, which could otherwise turn the tree into one long chain.
fn sealed(sum: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(sum) ^ params.zero);
}

fn ones_below(end: u32, word: u32) -> u32 {
    if SLOTS < 32u {
        return (1u << end) - 1u;
    }
    let count = u32(clamp(i32(end) - i32(32u * word), 0, 32));
    return select((1u << (count & 31u)) - 1u, ~0u, count == 32u);
}

// At most 8 roundings lie between a sample and the sum: a chain of LEAF samples, then a binary tree.
fn kept_sum(first: u32, end: u32, scale: f32) -> f32 {
    var kept: array<u32, MASK_WORDS>;
    //#unroll
    for (var i = 0u; i < MASK_WORDS; i++) {
        kept[i] = ones_below(end, i) ^ ones_below(first, i);
    }
    var sums: array<f32, 2u * LEAVES - 1u>;
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        let more = fma(bitcast<f32>(bits_of(slots[i])), scale, sums[i / LEAF]);
        sums[i / LEAF] = select(sums[i / LEAF], more, (kept[i / 32u] & (1u << (i % 32u))) != 0u);
    }
    //#unroll
    for (var i = 1u; i < LEAVES; i++) {
        sums[LEAVES + i - 1u] = sealed(sums[2u * i - 2u]) + sealed(sums[2u * i - 1u]);
    }
    return sums[2u * LEAVES - 2u];
}

// The bits of sum * 2^-shift / count, rounded once.
fn exact_mean(sum: f32, shift: i32, count: u32) -> u32 {
    let bits = bitcast<u32>(sum);
    if exponent_field(bits) == 0u {
        return 0u;
    }
    // The mantissa moves up 8 bits, to the top of a word.
    let exponent = i32(exponent_field(bits)) - 150 - 8 - shift;
    return rounded(divided(Precise(bits & SIGN_BIT, (bits << 8u) | SIGN_BIT, 0u, 0u, exponent), count));
}

fn first_slot_above(key: i32) -> u32 {
    var first = SLOTS;
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        first = select(first, SLOTS - 1u - i, slots[SLOTS - 1u - i] > key);
    }
    return first;
}

// Fills the slots that a short stack or window leaves over, which the first FILLED never are. Infinity sorts after
// every sample that is present, and is not missing.
fn pad_slots() {
    if params.rule.full < SLOTS {
        //#unroll
        for (var i = FILLED; i < SLOTS; i++) {
            slots[i] = select(HIGHEST_KEY, slots[i], i < params.rule.full);
        }
    }
}

fn write_statistic_of_slots(index: u32) {
    sort_slots();
    var cut = full_cut();
    var first = cut.low;
    if !WHOLE_NUMBERS && (slots[0] < LOWEST_KEY || slots[SLOTS - 1u] > HIGHEST_KEY) {
        let below = first_slot_above(LOWEST_KEY - 1);
        cut = cut_of(cut.present - below - (SLOTS - first_slot_above(HIGHEST_KEY)));
        first = below + cut.low;
    }
    let range = Range(bits_of(slot_at(first)), bits_of(slot_at(first + cut.kept - 1u)));
    let shift = shift_of(range);
    let scale = power_of_two(shift);
    let lowest = bitcast<f32>(range.lowest) * scale;
    let highest = bitcast<f32>(range.highest) * scale;
    var sum = kept_sum(first, first + cut.kept, scale);
    if params.rule.finish == FINISH_WINSORIZED_MEAN {
        sum = sealed(sum) + sealed(lowest * f32(cut.low) + highest * f32(cut.present - cut.low - cut.kept));
    }

    let count = divisor_of(cut);
    // Floats of a usual size, from TINY to below infinity, are divided as floats.
    let inexact_span = select(0u, INFINITY_BITS - TINY, !WHOLE_NUMBERS && params.rule.exact == 0u);
    var mean: u32;
    if magnitude_of(range) - TINY < inexact_span {
        mean = bitcast<u32>(clamp(sum / f32(count), lowest, highest) * power_of_two(-shift));
    } else {
        mean = mean_within(range, exact_mean(sum, shift, max(count, 1u)));
    }
    write_result(index, mean, cut);
}
