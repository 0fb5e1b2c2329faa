// The statistic of a stack or window of any type, which the importer's `fn sample_in(start: u32, slot: u32) -> Sample` reads.
//
// The network sorts one word of each key. The upper words give those of both cuts, and unless one ties across its
// cut, that says which samples are kept. Otherwise each cut's lower word takes another sort.

//#import trim/parts/mean
//#import trim/parts/slots
//#import trim/parts/tally

const LAST_SLOT_KEY = 0x7fffffff;

// Those inside the range, of the samples from `start`.
struct Kept {
    start: u32,
    range: Range,
}

// After the first round, only keys with this `upper` word differ. The others go to either end.
fn slot_key(sample: Sample, round: u32, upper: u32) -> i32 {
    let lower = select(select(0u, ALL_BITS, sample.y > upper), sample.x, sample.y == upper);
    return i32(select(lower, sample.y, round == 0u) ^ SIGN_BIT);
}

fn load_slots(start: u32, round: u32, upper: u32) {
//#if STAGED
    // So many loads, one after another, would be slow to compile.
    var staged: array<i32, 4u * SLOT_QUADS>;
    for (var first = 0u; first < params.rule.full; first += 8u) {
        //#unroll
        for (var i = 0u; i < 8u; i++) {
            let slot = min(first + i, SLOTS - 1u);
            staged[slot] = slot_key(sample_in(start, slot), round, upper);
        }
    }
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        slots[i] = staged[i];
    }
//#else
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        slots[i] = slot_key(sample_in(start, i), round, upper);
    }
//#endif
    pad_slots(LAST_SLOT_KEY);
}

fn word_at(slot: u32) -> u32 {
    return u32(slot_at(slot)) ^ SIGN_BIT;
}

fn add_kept(digits: ptr<function, Digits>, kept: Kept) {
    for (var slot = 0u; slot < params.rule.full; slot++) {
        let sample = sample_in(kept.start, slot);
        if is_inside(kept.range, sample) { add_number(digits, number_in(sample)); }
    }
}

// So many integers are `absent`. Missing floats are counted here.
fn write_statistic_of_slots(index: u32, start: u32, absent: u32) {
    var cut: Cut;
    var range: Range;
    for (var round = 0u; round < select(1u, 3u, params.value.bits == 64u); round++) {
        load_slots(start, round, select(range.lowest.y, range.highest.y, round == 2u));
        sort_slots();
        if round == 0u {
            var present = params.rule.full - absent;
            if is_float(params.value) && slots[SLOTS - 1u] == LAST_SLOT_KEY { present = first_slot_above(LAST_SLOT_KEY - 1); }
            cut = cut_of(present);
        }
        let last = cut.low + cut.kept - 1u;
        let words = vec2u(word_at(cut.low), word_at(last));
        if round != 0u {
            range.lowest.x = select(range.lowest.x, words.x, round == 1u);
            range.highest.x = words.y;
            if range.lowest.y == range.highest.y { break; }
            continue;
        }
        range = Range(Sample(0u, words.x), Sample(0u, words.y));
        // Its ends are not kept, and so cannot stand in for what is cut.
        let around = Range(Sample(ALL_BITS, words.x - 1u), Sample(0u, words.y + 1u));
        if cut.kept == 0u { break; }
        if params.value.exponent_bits == 11u && !is_winsorized() && is_finite(around)
            && (cut.low == 0u || word_at(cut.low - 1u) != words.x) && (last == SLOTS - 1u || word_at(last + 1u) != words.y) {
            range = around;
            break;
        }
    }

    var total = Total();
    // The samples that are not above the range's lowest, and those below its highest.
    var below = vec2u();
    if cut.kept != 0u && needs_sum(range) {
        let scale = scale_of(range);
        var tally = Tally(0u);
        for (var first = 0u; first < params.rule.full; first += 4u) {
            var loaded: array<Sample, 4>;
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                loaded[i] = select(MISSING, sample_in(start, 4u * (first / 4u) + i), first + i < params.rule.full);
            }
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                below += vec2u(vec2(!is_below(range.lowest, loaded[i]), is_below(loaded[i], range.highest)));
                if is_inside(range, loaded[i]) {
                    if fits_tally(loaded[i], scale) {
                        tally += tallied(loaded[i], scale);
                    } else {
                        total = plus(total, loaded[i], scale);
                    }
                }
            }
        }
        total = plus_total(total, total_of_tally(tally));
    }
    write_mean(index, cut, range, total, vec2u(below.x - cut.low, cut.low + cut.kept - below.y), Kept(start, range));
}
