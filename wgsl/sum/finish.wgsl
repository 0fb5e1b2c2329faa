// Joins each cell's total to the result, and rounds once.

//#import sum/parts/gate
//#import sum/parts/results
//#if TOTAL_F32
//#import sum/parts/few_digits
//#endif

struct Params {
    width: u32,
    cell_count: u32,
    turns: u32, // the cells that a thread takes
    owned: u32, // each row of cells goes to the row that `owners` names, if any
}

var<storage, read> cells: array<u32>;
var<storage, read> owners: array<u32>;

//#if ANY_DIGITS
// `total` is that of the thread's last cell: zeroing only its digits in use is much quicker than making another.
fn finished(total: ptr<function, Total>, cell: u32, reached: u32, previous: Value) -> Value {
    for (var digit = (*total)[FIRST_AT]; digit < (*total)[END_AT]; digit++) {
        (*total)[digit] = 0u;
    }
    let of_digits = reached & low_bits((params.digits + WORDS_A_BIT - 1u) / WORDS_A_BIT);
    let first = firstTrailingBit(of_digits | SIGN_BIT) * WORDS_A_BIT;
    let end = min((firstLeadingBit(of_digits | 1u) + 1u) * WORDS_A_BIT, params.digits);
    for (var word = first; word < end; word++) {
        (*total)[params.first_digit + word] = cells[word * params.cell_count + cell];
    }
    (*total)[END_AT] = 0u;
    if first < end { note_digits(total, params.first_digit + first, params.first_digit + end); }
    (*total)[INFINITIES_AT] = cells[params.digits * params.cell_count + cell];
    (*total)[TERMS_AT] = 1u;
    if has_count() { (*total)[TERMS_AT] = cells[(params.digits + 1u) * params.cell_count + cell]; }
    return result(total, previous, 0u);
}
//#else
// A word that was never reached is not in the cache, so another is read in its place.
fn word_of(cell: u32, reached: u32, word: u32) -> u32 {
    let is_reached = (reached & (1u << word)) != 0u;
    let read = select(min(firstTrailingBit(reached), WORDS - 1u), word, is_reached);
    return select(0u, cells[read * params.cell_count + cell], is_reached);
}

fn finished(total: ptr<function, Total>, cell: u32, reached: u32, previous: Value) -> Value {
    var count = 0u;
//#if TOTAL_F32
    if has_count() { count = cells[WORDS * params.cell_count + cell]; }
    var used = reached & low_bits(WORDS);
    if reached == ALL_BITS {
        used = 0u;
        //#unroll
        for (var word = 0u; word < WORDS; word++) {
            used |= min(cells[word * params.cell_count + cell], 1u) << word;
        }
    }
    let first = firstTrailingBit(used | (1u << (DIGITS - 3u)));
    if (used >> first) < 8u {
        let terms = vec3u(word_of(cell, used, first), word_of(cell, used, first + 1u), word_of(cell, used, first + 2u));
        let attempt = few_digits_result(terms, first, previous, count);
        if attempt.is_right { return attempt.bits; }
    }
//#endif
    //#unroll
    for (var word = 0u; word < WORDS; word++) {
        (*total)[word] = word_of(cell, reached, word);
    }
    return result(total, previous, count);
}
//#endif

fn finish(total: ptr<function, Total>, cell: u32, reached: u32) {
    var element = cell;
    if params.owned != 0u {
        let row = cell / params.width;
        if owners[row] == NONE { return; }
        element = cell + (owners[row] - row) * params.width;
    }
    store_result(element, finished(total, cell, reached, previous_result(element)));
}

fn kernel(group: u32, thread: u32) {
    if !is_declined() { return; }
    var reached = ALL_BITS;
    if HAS_DIGITS && params.owned == 0u && params.cell_count >= MANY_CELLS { reached = cells[params.words * params.cell_count]; }
    let end = min((group + 1u) * params.turns * THREADS, params.cell_count);
    var total = Total();
    for (var cell = group * params.turns * THREADS + thread; cell < end; cell += THREADS) {
        finish(&total, cell, reached);
    }
}
