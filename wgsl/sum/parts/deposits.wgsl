// Joins a value, or a thread's own total, to a cell.

//#import sum/parts/cells

//#if TOTAL_WORD
fn deposit_value(cell: u32, bits: Value, position: u32) {
    join(cell, 0u, term(bits));
}

fn deposit_total(cell: u32, total: ptr<function, Total>) {
    join(cell, 0u, (*total)[0]);
}
//#endif

//#if TOTAL_EXTREME
struct Params {
    // An atomic takes one word, so a round over all the values settles this one, after those before it.
    round: u32,
}

fn deposit_value(cell: u32, value: Value, position: u32) {
    var total = Total();
    accumulate(&total, value, position);
    deposit_total(cell, &total);
}

fn deposit_total(cell: u32, total: ptr<function, Total>) {
    if (*total)[2] == 0u { return; }
    if params.round == 0u {
        join(cell, 0u, (*total)[0]);
        join(cell, 2u, 1u);
    } else if atomicLoad(&cells[cell]) == (*total)[0] {
        if params.round == 1u {
            join(cell, 1u, (*total)[1]);
        } else if atomicLoad(&cells[params.cell_count + cell]) == (*total)[1] {
            join(cell, 2u, (*total)[2]);
        }
    }
}
//#endif

//#if HAS_DIGITS
// Adds signed amounts to a word and the two above it.
fn deposit(cell: u32, first_word: u32, amounts: vec3u) {
    var rest = amounts;
    var word = first_word;
//#if ANY_DIGITS
    let slot = slot_of(cell, word);
    if claims(slot, word * params.cell_count + cell) {
        //#unroll
        for (var i = 0u; i < 3u; i++) {
            var carried = 0u;
            if rest.x != 0u { carried = carry(atomicAdd(&slot_words[i * TABLE_LEN + slot], rest.x), rest.x); }
            rest = with_carry(rest, carried);
        }
        word += SPAN;
        rest.x = select(0u, rest.x, word < cell_digits());
    }
    add_global(cell, word, rest);
//#else
    for (; (rest.x | rest.y | rest.z) != 0u && word < DIGITS; word++) {
        var carried = 0u;
        if rest.x != 0u { carried = carry(join(cell, word, rest.x), rest.x); }
        rest = with_carry(rest, carried);
    }
//#endif
}

fn deposit_infinities(cell: u32, seen: u32) {
    let address = cell_digits() * params.cell_count + cell;
    words_reached |= select(0u, 1u << (cell_digits() / WORDS_A_BIT), seen != 0u);
    // Reading first spares a target full of NaN from contention.
    if seen != 0u && (seen & ~atomicLoad(&cells[address])) != 0u { atomicOr(&cells[address], seen); }
}

fn deposit_count(cell: u32, terms: u32) {
//#if ANY_DIGITS
    if has_count() { deposit(cell, cell_digits() + 1u, vec3u(terms, 0u, 0u)); }
//#else
    if has_count() { join(cell, cell_digits() + 1u, terms); }
//#endif
}
//#endif

//#if TOTAL_F32
// It is counted apart, to keep this short.
fn deposit_value(cell: u32, bits: Value, position: u32) {
    if exponent_field(bits) == 255u {
        deposit_infinities(cell, infinities(bits));
        return;
    }
    let own = term(bits);
    var amount = own.high;
    if own.low != 0u { amount += carry(join(cell, own.digit, own.low), own.low); }
    for (var digit = own.digit + 1u; amount != 0u && digit < DIGITS; digit++) {
        amount = carry(join(cell, digit, amount), amount);
    }
}

fn deposit_total(cell: u32, total: ptr<function, Total>) {
    for (var digit = 0u; digit < DIGITS; digit++) {
        deposit(cell, digit, vec3u((*total)[digit], 0u, 0u));
    }
    deposit_infinities(cell, (*total)[DIGITS]);
}
//#endif

//#if ANY_DIGITS
// A cell lacks the digits that cannot change its result.
fn deposit_digits(cell: u32, first_digit: u32, amounts: vec3u) {
    let word = first_digit - params.first_digit;
    if word < params.digits && any(amounts != vec3u()) { deposit(cell, word, amounts); }
}

fn deposit_value(cell: u32, value: Value, position: u32) {
    if is_skipped(value) { return; }
    deposit_count(cell, 1u);
    let number = number_of(value, params.value);
    if number.infinities != 0u {
        deposit_infinities(cell, number.infinities);
        return;
    }
    let amounts = amounts_of(number);
    // The two words below a short type's first digit get nothing.
    let below = params.first_digit - min(amounts.digit, params.first_digit);
    let words = select(select(amounts.words, vec3u(amounts.words.yz, 0u), below == 1u), vec3u(amounts.words.z, 0u, 0u), below > 1u);
    deposit_digits(cell, amounts.digit + below, words);
}

fn deposit_total(cell: u32, total: ptr<function, Total>) {
    deposit_count(cell, (*total)[TERMS_AT]);
    for (var digit = (*total)[FIRST_AT]; digit < (*total)[END_AT]; digit++) {
        deposit_digits(cell, digit, vec3u((*total)[digit], 0u, 0u));
    }
    deposit_infinities(cell, (*total)[INFINITIES_AT]);
}
//#endif
