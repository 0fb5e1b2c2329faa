// Writes the mean of the kept samples, from their range and their sum.

//#import trim/parts/outputs
//#if ANY_TYPE
//#import trim/parts/total_any
//#else
//#import trim/parts/total_f32
//#endif

fn is_summed(cut: Cut, range: Range) -> bool {
    return needs_sum(range) & (cut.kept != 0u);
}

fn terms_of(cut: Cut) -> u32 {
    return select(cut.kept, cut.present, is_winsorized());
}

fn winsorized_copies(cut: Cut) -> vec2u {
    return select(vec2u(), cut_ends(cut), is_winsorized());
}

fn plus_ends(total: Total, range: Range, copies: vec2u, scale: i32) -> Total {
    if (copies.x | copies.y) == 0u { return total; }
    return plus_copies(plus_copies(total, range.lowest, copies.x, scale), range.highest, copies.y, scale);
}

// The sum counts only where the range `is_summed`. It `is_quick` unless it came from digits.
fn write_mean_of_sum(index: u32, cut: Cut, range: Range, kept_sum: Number, is_quick: bool) {
    write_count(index, cut);
//#if !ANY_TYPE
    if is_quick & gives_f32() {
        var mean = select(NAN_BITS, f32_mean_of_ends(range), cut.kept != 0u);
        if is_summed(cut, range) { mean = f32_mean(kept_sum, terms_of(cut)); }
        write_f32(index, mean);
        return;
    }
//#endif
    var sum = kept_sum;
    var count = terms_of(cut);
    if !is_summed(cut, range) {
        sum = number_in(range.lowest);
        sum.sign = select(sum.sign, 0u, is_zero_number(sum));
        sum.infinities = select(BOTH_INFINITIES, sum.infinities | number_in(range.highest).infinities, cut.kept != 0u);
        count = 1u;
    }
    write_quotient(index, sum, count);
}
