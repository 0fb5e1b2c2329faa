// The statistic of slots that hold the keys of f32, or with WHOLE_NUMBERS small integers. They are padded with
// HIGHEST_KEY, which sorts after every sample that is present, and is not missing.

//#import trim/parts/slots

// The first slot, and the one past the last.
alias Kept = vec2u;

fn sample_in(slot: i32) -> Sample {
    return select(bits_of(slot), bitcast<u32>(f32(slot)), WHOLE_NUMBERS);
}

fn ones_below(end: u32, word: u32) -> u32 {
    if SLOTS < 32u {
        return (1u << end) - 1u;
    }
    let count = u32(clamp(i32(end) - i32(32u * word), 0, 32));
    return select((1u << (count & 31u)) - 1u, ~0u, count == 32u);
}

fn kept_total(kept: Kept, scale: i32) -> Total {
    var masks: array<u32, MASK_WORDS>;
    //#unroll
    for (var i = 0u; i < MASK_WORDS; i++) {
        masks[i] = ones_below(kept.y, i) ^ ones_below(kept.x, i);
    }
    var total = Total();
//#if WHOLE_NUMBERS
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        total.middle = select(total.middle, total.middle + slots[i], (masks[i / 32u] & (1u << (i % 32u))) != 0u);
    }
//#else
    //#unroll
    for (var quad = 0u; quad < SLOT_QUADS; quad++) {
        let mask = masks[quad / 8u] >> (4u * quad % 32u);
        if (mask & 15u) != 0u {
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                let sample = select(0u, bits_of(slots[min(4u * quad + i, SLOTS - 1u)]), (mask & (1u << i)) != 0u);
                if 4u * quad + i < SLOTS { total = plus(total, sample, scale); }
            }
        }
    }
//#endif
    return total;
}

fn add_kept(digits: ptr<function, Digits>, kept: Kept) {
//#if !WHOLE_NUMBERS
    for (var slot = kept.x; slot < kept.y; slot++) {
        add_number(digits, number_in(bits_of(slot_at(slot))));
    }
//#endif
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
    let kept = Kept(first, first + cut.kept);
    let range = Range(sample_in(slot_at(kept.x)), sample_in(slot_at(kept.y - 1u)));
    var total = Total();
    if params.rule.finish != FINISH_MIDDLE || cut.kept != 1u { total = kept_total(kept, scale_of(range)); }
    write_mean(index, cut, range, total, vec2u(), kept);
}
