// An exact running total of f32, for a result in f32. Its digits are like those of lib/digits, but a value
// reaches only two, and few enough can stay in registers.

//#import lib/rounding

// Digit 0 weighs 2^-157 rather than the least subnormal, 2^-149: that puts every value from 1/64
// to 4 in a single digit. The last word is not a digit: it notes the infinities seen.
const DIGITS = WORDS - 1u;
const LOWEST_EXPONENT = -157;
const EXPONENT_TO_PLACE = 7u;

alias Total = array<u32, WORDS>;

// A result by a quick way, which does not suit every total.
struct Attempt {
    is_right: bool,
    bits: u32,
}

// One value, as amounts for a digit and the next.
struct Term {
    digit: u32,
    low: u32,
    high: u32,
}

fn with_sign_of(mantissa: u32, bits: u32) -> i32 {
    let sign = i32(bits) >> 31u;
    return (i32(mantissa) ^ sign) - sign;
}

// Shifted left by 0 to 31: the low and high words of an i64.
fn spread(value: i32, shift: u32) -> vec2u {
    return vec2u(u32(value) << shift, u32((value >> 1u) >> (31u - shift)));
}

// The infinities that a value counts as; NaN counts as both.
fn infinities(bits: u32) -> u32 {
    if exponent_field(bits) != 255u { return 0u; }
    if (bits << 9u) != 0u { return BOTH_INFINITIES; }
    return PLUS_INFINITY << (bits >> 31u);
}

// The bit of a total at which a value's mantissa begins.
fn place_of(bits: u32) -> u32 {
    return max(exponent_field(bits), 1u) + EXPONENT_TO_PLACE;
}

fn term(bits: u32) -> Term {
    return term_at(with_sign_of(mantissa_of(bits), bits), place_of(bits));
}

fn term_at(mantissa: i32, place: u32) -> Term {
    let words = spread(mantissa, place & 31u);
    // A low word whose top bit is set reads as a negative digit, which the next one makes up for.
    return Term(place >> 5u, words.x, words.y + (words.x >> 31u));
}

fn accumulate(total: ptr<function, Total>, bits: u32, position: u32) {
    if exponent_field(bits) == 255u {
        (*total)[DIGITS] |= infinities(bits);
        return;
    }
    var rest = term(bits);
    while (rest.low | rest.high) != 0u && rest.digit < DIGITS {
        let old = (*total)[rest.digit];
        (*total)[rest.digit] = old + rest.low;
        rest = Term(rest.digit + 1u, rest.high + carry(old, rest.low), 0u);
    }
}

// The highest digit that is not zero, which has the total's sign; or zero.
fn leading_digit(total: ptr<function, Total>) -> u32 {
    var leading = 0u;
    //#unroll
    for (var k = 0u; k < WORDS; k++) {
        if k < DIGITS && (*total)[k] != 0u { leading = (*total)[k]; }
    }
    return leading;
}

// The size of a total, as far as it has been read from its lowest digit up.
struct Size {
    borrow: bool,
    // The last three words, and whether any bit lies below them.
    latest: vec4u,
    // The same, from the last word that was not zero.
    leading: vec4u,
    leading_place: u32,
}

// Signed digits become the words of the size: a digit without the total's sign borrows from the next, and a
// zero passes that on.
fn with_digit(size: Size, sign: u32, digit: u32, place: u32) -> Size {
    let word = select(digit, 0u - digit, sign != 0u) - u32(size.borrow);
    let borrow = select((digit & SIGN_BIT) != sign, size.borrow, digit == 0u);
    let latest = vec4u(word, size.latest.xy, size.latest.z | size.latest.w);
    return Size(borrow, latest, select(size.leading, latest, word != 0u), select(size.leading_place, place, word != 0u));
}

// The size is not zero.
fn rounded_size(size: Size, sign: u32, count: u32) -> u32 {
    var number = normalized(sign, size.leading, i32(size.leading_place) + LOWEST_EXPONENT);
    if params.op == OP_MEAN { number = divided(number, count); }
    return rounded(number);
}

// The mean of `count` terms, or their sum joined to `previous`.
fn result(total: ptr<function, Total>, previous: u32, count: u32) -> u32 {
    if params.op == OP_MEAN && count == 0u { return NAN_BITS; }
    if params.op != OP_MEAN {
        if (leading_digit(total) | (*total)[DIGITS]) == 0u { return previous; }
        accumulate(total, previous, 0u);
    }
    let seen = (*total)[DIGITS];
    if seen == PLUS_INFINITY { return INFINITY_BITS; }
    if seen == MINUS_INFINITY { return INFINITY_BITS | SIGN_BIT; }
    if seen != 0u { return NAN_BITS; }
    let leading = leading_digit(total);
    if leading == 0u { return 0u; }
    var size = Size();
    //#unroll
    for (var k = 0u; k < WORDS; k++) {
        if k < DIGITS { size = with_digit(size, leading & SIGN_BIT, (*total)[k], 32u * k); }
    }
    return rounded_size(size, leading & SIGN_BIT, count);
}
