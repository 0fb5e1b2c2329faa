// The mean of the kept samples, from their range and their quick total.
//
// That total nearly always holds their sum. Where it does not, they are added again in digits, by the importer's
// `fn add_kept(digits: ptr<function, Digits>, kept: Kept)`.

//#import lib/digits
//#import trim/parts/outputs
//#if ANY_TYPE
//#import trim/parts/total_any
//#else
//#import trim/parts/total_f32
//#endif

// What a quick total has room for.
const MOST_TERMS = 65535u;

fn sum_in_digits(kept: Kept, range: Range, copies: vec2u) -> Number {
    var digits: Digits;
    add_kept(&digits, kept);
    for (var end = 0u; end < 2u; end++) {
        add_long_number(&digits, copies_of(number_in(select(range.lowest, range.highest, end == 1u)), copies[end]));
    }
    return number_of_digits(&digits);
}

// The kept samples are those of `total`, and so many `copies` more of each end of the range. Neither counts
// unless the range needs a sum.
fn write_mean(index: u32, cut: Cut, range: Range, total: Total, copies: vec2u, kept: Kept) {
    write_count(index, cut);
    let ends = copies + select(vec2u(), cut_ends(cut), is_winsorized());
    let is_summed = needs_sum(range) & (cut.kept != 0u);
    var count = select(cut.kept, cut.present, is_winsorized());
    var sum = Number();
    var is_known = true;
    if is_summed {
        let scale = scale_of(range);
        var whole = total;
        if (ends.x | ends.y) != 0u {
            whole = plus_copies(plus_copies(total, range.lowest, ends.x, scale), range.highest, ends.y, scale);
        }
        sum = number_of_total(whole, scale);
        is_known = is_exact(whole, scale) & (count <= MOST_TERMS);
    }
//#if !ANY_TYPE
    if is_known & gives_f32() {
        var mean = select(NAN_BITS, f32_mean_of_ends(range), cut.kept != 0u);
        if is_summed { mean = f32_mean(sum, count); }
        write_f32(index, mean);
        return;
    }
//#endif
    if !is_summed {
        sum = number_in(range.lowest);
        sum.sign = select(sum.sign, 0u, is_zero_number(sum));
        sum.infinities = select(BOTH_INFINITIES, sum.infinities | number_in(range.highest).infinities, cut.kept != 0u);
        count = 1u;
    }
    if !is_known { sum = sum_in_digits(kept, range, ends); }
    write_quotient(index, sum, count);
}
