// The statistic of slots that hold the keys of f32, or with WHOLE_NUMBERS small integers. They are padded with
// HIGHEST_KEY, which sorts after every sample that is present, and is not missing. The importer's
// `fn sample_in(start: u32, slot: u32) -> Sample` reads the samples again for the rare sum that needs digits.

//#import lib/digits
//#import trim/parts/outputs
//#import trim/parts/slots
//#import trim/parts/total_f32

fn sample_of_slot(slot: i32) -> Sample {
    return select(bits_of(slot), bitcast<u32>(f32(slot)), WHOLE_NUMBERS);
}

fn ones_below(end: i32, word: u32) -> u32 {
    if SLOTS < 32u {
        return (1u << u32(end)) - 1u;
    }
    let count = u32(clamp(end - i32(32u * word), 0, 32));
    return select((1u << (count & 31u)) - 1u, ~0u, count == 32u);
}

fn plus_term(total: Total, term: i32, scale: i32) -> Total {
//#if WHOLE_NUMBERS
    return Total(0, total.middle + term, 0, 0u);
//#else
    return plus_unchecked(total, u32(term), scale);
//#endif
}

// Adds those of the first TURN slots that lie from `first` to `end`.
fn plus_turn(total: Total, first: i32, end: i32, is_positive: bool, scale: i32) -> Total {
    var sum = total;
    var terms: array<i32, TURN>;
    let masks = vec2u(ones_below(end, 0u) ^ ones_below(first, 0u), ones_below(end, 1u) ^ ones_below(first, 1u));
    //#unroll
    for (var i = 0u; i < TURN; i++) {
        terms[i] = select(0, slots[i], (masks[i / 32u] & (1u << (i % 32u))) != 0u);
    }
    // The key of a positive float is its bits, and the lowest of them is the finest.
    if !WHOLE_NUMBERS && !is_positive {
        //#unroll
        for (var i = 0u; i < TURN; i++) {
            terms[i] = i32(bits_of(terms[i]));
            sum.finest = max(sum.finest, fineness(u32(terms[i])));
        }
    }
    //#unroll
    for (var i = 0u; i < TURN; i++) {
        sum = plus_term(sum, terms[i], scale);
    }
    return sum;
}

// Clamping every sample gives the winsorized sum, with no need to know which of equal samples were cut.
fn sum_in_digits(start: u32, cut: Cut, range: Range) -> Number {
    var digits: Digits;
    for (var slot = 0u; slot < params.rule.full; slot++) {
        let sample = sample_in(start, slot);
        let clamped = bits_of(min(max(key_of(sample), key_of(range.lowest)), key_of(range.highest)));
        if !is_missing(sample) { add_number(&digits, number_in(clamped)); }
    }
    for (var end = 0u; end < 2u && !is_winsorized(); end++) {
        let negated = select(range.lowest, range.highest, end == 1u) ^ SIGN_BIT;
        add_long_number(&digits, copies_of(number_in(negated), cut_ends(cut)[end]));
    }
    return number_of_digits(&digits);
}

fn write_statistic_of_slots(index: u32, start: u32) {
    sort_slots();
    var cut = full_cut();
    var first = cut.low;
    if !WHOLE_NUMBERS && (slots[0] < LOWEST_KEY || slots[SLOTS - 1u] > HIGHEST_KEY) {
        let below = first_slot_above(LOWEST_KEY - 1);
        cut = cut_of(cut.present - below - (SLOTS - first_slot_above(HIGHEST_KEY)));
        first = below + cut.low;
    }
    write_count(index, cut);

    let lowest = slot_at(first);
    if cut.kept <= 1u && gives_f32() {
        let picked = sample_of_slot(lowest);
        write_f32(index, select(select(picked, 0u, picked == SIGN_BIT), NAN_BITS, cut.kept == 0u));
        return;
    }
    let highest = slot_at(first + cut.kept - 1u);
    let range = Range(sample_of_slot(lowest), sample_of_slot(highest));
    let scale = scale_of(range);

    // A long network moves its slots down for each turn: one long sum would be slower to compile, and could skip nothing.
    var total = Total(0, 0, 0, fineness(range.lowest));
    var span = vec2i(vec2(first, first + cut.kept));
    loop {
        if TURN == SLOTS || span.x < i32(TURN) { total = plus_turn(total, span.x, span.y, lowest > 0, scale); }
        span -= i32(TURN);
        if TURN == SLOTS || span.y <= 0 { break; }
        //#unroll
        for (var i = TURN; i < SLOTS; i++) {
            slots[i - TURN] = slots[i];
        }
    }
    var count = cut.kept;
    if is_winsorized() && count != 0u {
        let copies = vec2i(cut_ends(cut));
        let low = plus_term(Total(), select(i32(range.lowest), lowest, WHOLE_NUMBERS), scale);
        let high = plus_term(Total(), select(i32(range.highest), highest, WHOLE_NUMBERS), scale);
        total.low += copies.x * low.low + copies.y * high.low;
        total.middle += copies.x * low.middle + copies.y * high.middle;
        count = cut.present;
    }

    let is_known = WHOLE_NUMBERS || (is_exact(total, scale) & is_finite(range));
    if is_known & gives_f32() {
        write_f32(index, f32_mean_of_few(total, scale, count));
        return;
    }
    var sum = number_of_total(total, scale);
    if !is_known { sum = sum_in_digits(start, cut, range); }
    if count == 0u { sum.infinities = BOTH_INFINITIES; }
    write_quotient(index, sum, max(count, 1u));
}
