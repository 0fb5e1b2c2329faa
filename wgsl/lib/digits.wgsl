// An exact sum of numbers, as DIGITS signed 32-bit digits, of which the first weighs 2^-FRACTION_BITS. A digit
// that overflows carries +1 or -1 upward. A number has only one such form, whatever the order of the additions.

//#import lib/numbers

// Four words follow the digits. They are no struct, since FXC cannot write to an array in one at a variable index.
// A variable is zeroed when its function is entered, so give a rare sum in digits a function of its own.
alias Digits = array<u32, DIGITS + 4u + u32(CARRIES_WAIT) * (DIGITS + 1u)>;
// Only the digits from the first below the end can be other than zero.
const FIRST_AT = DIGITS;
const END_AT = DIGITS + 1u;
const INFINITIES_AT = DIGITS + 2u;
// For the importer to count in.
const TERMS_AT = DIGITS + 3u;
// Even a loop that no lane enters can count a turn towards a driver's limit. So in a kernel that adds very many numbers,
// CARRIES_WAIT in further words, one for each digit, until the sum is read.
const WAITING_END_AT = DIGITS + 4u;
const WAITING_AT = DIGITS + 5u;

// Signed amounts for a digit and the two above it.
struct Amounts {
    digit: u32,
    words: vec3u,
}

// For a finite number whose size has 64 bits.
fn amounts_of(number: Number) -> Amounts {
    let place = u32(number.exponent + i32(FRACTION_BITS));
    return Amounts(place / 32u, as_digits(long_with_sign(nudged(number.size, place % 32u), number.sign).xyz));
}

fn note_digits(digits: ptr<function, Digits>, first: u32, end: u32) {
    (*digits)[FIRST_AT] = select(min((*digits)[FIRST_AT], first), first, (*digits)[END_AT] == 0u);
    (*digits)[END_AT] = max((*digits)[END_AT], end);
}

// It calls no helper for each digit: FXC copies the whole array at every call, and then takes four times as long.
fn add_number(digits: ptr<function, Digits>, number: Number) {
    if number.infinities != 0u { (*digits)[INFINITIES_AT] |= number.infinities; }
    if number.infinities != 0u || (number.size.x | number.size.y) == 0u { return; }
    let amounts = amounts_of(number);
    var rest = amounts.words;
    //#unroll
    for (var i = 0u; i < 3u; i++) {
        let old = (*digits)[amounts.digit + i];
        (*digits)[amounts.digit + i] = old + rest.x;
        rest = with_carry(rest, carry(old, rest.x));
    }
    var digit = amounts.digit + 3u;
//#if CARRIES_WAIT
    if rest.x != 0u {
        (*digits)[WAITING_AT + digit] += rest.x;
        (*digits)[WAITING_END_AT] = max((*digits)[WAITING_END_AT], digit + 1u);
    }
//#else
    // Rare.
    if rest.x != 0u {
        for (; rest.x != 0u && digit < DIGITS; digit++) {
            let old = (*digits)[digit];
            (*digits)[digit] = old + rest.x;
            rest.x = carry(old, rest.x);
        }
    }
//#endif
    // The array lies in memory, where a store costs more than a load.
    if (amounts.digit < (*digits)[FIRST_AT]) | (digit > (*digits)[END_AT]) { note_digits(digits, amounts.digit, digit); }
}

// For a size of any length, a word at a time.
fn add_long_number(digits: ptr<function, Digits>, number: Number) {
    var rest = number;
    while any(rest.size != vec4u()) {
        add_number(digits, Number(rest.sign, vec4u(rest.size.x, 0u, 0u, 0u), rest.exponent, 0u));
        rest = Number(rest.sign, vec4u(rest.size.yzw, 0u), rest.exponent + 32, 0u);
    }
}

// Its leading four digits are enough to be divided by a u32 and then rounded.
fn number_of_digits(digits: ptr<function, Digits>) -> Number {
//#if CARRIES_WAIT
    var passed_on = 0u;
    for (var digit = (*digits)[FIRST_AT]; (digit < (*digits)[WAITING_END_AT]) | (passed_on != 0u); digit++) {
        let amount = (*digits)[WAITING_AT + digit] + passed_on;
        let old = (*digits)[digit];
        (*digits)[digit] = old + amount;
        (*digits)[END_AT] = max((*digits)[END_AT], digit + 1u);
        (*digits)[WAITING_AT + digit] = 0u;
        passed_on = carry(old, amount);
    }
    (*digits)[WAITING_END_AT] = 0u;
//#endif
    var end = max((*digits)[END_AT], 4u);
    while end > max((*digits)[FIRST_AT], 4u) && (*digits)[end - 1u] == 0u { end--; }
    // The highest of the other digits that is not zero has their sign.
    var rest = 0u;
    for (var digit = (*digits)[FIRST_AT]; digit < end - 4u; digit++) {
        rest = select((*digits)[digit], rest, (*digits)[digit] == 0u);
    }
    let leading = vec4u((*digits)[end - 4u], (*digits)[end - 3u], (*digits)[end - 2u], (*digits)[end - 1u]);
    // A negative digit borrows from the next.
    var words = long_sum(leading, long_with_sign(vec4u(rest, leading.xyz) >> vec4u(31u), SIGN_BIT));
    words.x |= u32(rest != 0u);
    let sign = select(leading.w, words.w, leading.w == 0u) & SIGN_BIT;
    return Number(sign, long_with_sign(words, sign), i32(32u * (end - 4u)) - i32(FRACTION_BITS), (*digits)[INFINITIES_AT]);
}
