// The mean of the kept samples, from their range and their quick total.
//
// That total nearly always holds their sum. Where it does not, they are added again in digits, by the importer's
// `fn add_kept(digits: ptr<function, Digits>, kept: Kept)`.

//#import lib/digits
//#import trim/parts/sum_to_mean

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
    let ends = copies + winsorized_copies(cut);
    var sum = Number();
    var is_quick = true;
    if is_summed(cut, range) {
        let scale = scale_of(range);
        let whole = plus_ends(total, range, ends, scale);
        sum = number_of_total(whole, scale);
        is_quick = is_exact(whole, scale) & (terms_of(cut) <= MOST_TERMS);
    }
    if !is_quick { sum = sum_in_digits(kept, range, ends); }
    write_mean_of_sum(index, cut, range, sum, is_quick);
}
