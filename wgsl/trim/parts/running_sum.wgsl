// An exact sum that samples join and leave. Those that fit go to a quick total, and the strays to digits. Infinities are
// left out, since the ends of the kept range tell of them.

//#import lib/digits
//#import trim/parts/sum_to_mean

struct RunningSum {
    total: Total,
    scale: i32,
    strays: i32,
}

// `sign` is 0 for a sample that joins, and SIGN_BIT for one that leaves.
fn count_in(sum: ptr<function, RunningSum>, digits: ptr<function, Digits>, sample: Sample, copies: u32, sign: u32) {
//#if SLIDE_FOLDED
    var number = copies_of(number_in(sample), copies);
    number.sign ^= sign;
    if number.infinities == 0u { add_long_number(digits, number); }
//#else
    if fits(sample, (*sum).scale) {
        (*sum).total = plus_signed((*sum).total, sample, sign, (*sum).scale);
    } else if is_finite(Range(sample, sample)) {
        var number = number_in(sample);
        number.sign ^= sign;
        add_number(digits, number);
        (*sum).strays += select(1, -1, sign != 0u);
    }
//#endif
}

// The sum with so many `copies` more, or fewer, of each end of the range. They are added to the digits, and taken away again.
fn running_sum_in_digits(sum: RunningSum, digits: ptr<function, Digits>, range: Range, copies: vec2i) -> Number {
    var whole = Number();
    for (var turn = 0u; turn < 6u; turn++) {
        if turn == 3u { whole = number_of_digits(digits); }
        let count = select(copies.x, copies.y, turn % 3u == 1u);
        var term = copies_of(number_in(select(range.lowest, range.highest, turn % 3u == 1u)), u32(abs(count)));
        term.sign ^= u32(count) & SIGN_BIT;
        if turn % 3u == 2u { term = number_of_total(sum.total, sum.scale); }
        term.sign ^= select(0u, SIGN_BIT, turn >= 3u);
        add_long_number(digits, term);
    }
    return whole;
}

fn write_running_mean(index: u32, cut: Cut, range: Range, sum: RunningSum, digits: ptr<function, Digits>, copies: vec2i) {
    let ends = copies + vec2i(winsorized_copies(cut));
    var whole = Number();
    var is_quick = true;
    if is_summed(cut, range) {
        is_quick = !SLIDE_FOLDED && sum.strays == 0 && fits(range.highest, sum.scale) && fits(range.lowest, sum.scale);
        if is_quick {
            whole = number_of_total(plus_ends(sum.total, range, vec2u(ends), sum.scale), sum.scale);
        } else {
            whole = running_sum_in_digits(sum, digits, range, ends);
        }
    }
    write_mean_of_sum(index, cut, range, whole, is_quick);
}
