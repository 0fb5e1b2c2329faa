// Totals that many threads add to. Word w of cell c is `cells[w * params.cell_count + c]`, so only
// the digits in use take room in the GPU's cache.
//
// A table in workgroup memory, filled first come first served, stands in for some of the words until
// the workgroup ends. A hot word nearly always comes first, so it costs one global atomic a workgroup.

//#import sum/parts/reducer

var<storage, read_write> cells: array<atomic<u32>>;

var<workgroup> slot_addresses: array<atomic<u32>, SLOTS>;
var<workgroup> slot_words: array<atomic<u32>, SLOTS>;
var<private> slot_salt: u32;
// A bit for each word of the cells that this thread has changed.
var<private> words_reached: u32;

fn open_table(group: u32, thread: u32) {
    // Each workgroup hashes differently, so two hot words cannot collide in all of them.
    slot_salt = (2u * group + 1u) * 0x9e3779b1u;
    for (var slot = thread; slot < SLOTS; slot += THREADS) {
        atomicStore(&slot_addresses[slot], NONE);
        atomicStore(&slot_words[slot], 0u);
    }
    workgroupBarrier();
}

// Returns the word that was there.
fn join_global(address: u32, amount: u32) -> u32 {
//#if TOTAL_WORD
    if is_extreme() { return atomicMax(&cells[address], amount); }
//#endif
    return atomicAdd(&cells[address], amount);
}

// Joins `amount` to a word or to its stand-in. Returns what was there.
fn join(cell: u32, word: u32, amount: u32) -> u32 {
    let address = word * params.cell_count + cell;
    // Steps of three tenths keep all ten digits of a cell apart, and neighbouring digits far apart.
    let slot = (cell + word * (3u * SLOTS / 10u) + (((cell >> 10u) * slot_salt) >> 16u)) % SLOTS;
    var holder = atomicLoad(&slot_addresses[slot]);
    if holder == NONE {
        let claim = atomicCompareExchangeWeak(&slot_addresses[slot], NONE, address);
        holder = select(claim.old_value, address, claim.exchanged);
    }
    if holder != address {
        words_reached |= 1u << word;
        return join_global(address, amount);
    }
//#if TOTAL_WORD
    if is_extreme() { return atomicMax(&slot_words[slot], amount); }
//#endif
    return atomicAdd(&slot_words[slot], amount);
}

fn close_table(thread: u32) {
    workgroupBarrier();
    for (var slot = thread; slot < SLOTS; slot += THREADS) {
        var address = atomicLoad(&slot_addresses[slot]);
        var amount = atomicLoad(&slot_words[slot]);
//#if TOTAL_WORD
        if amount != 0u { join_global(address, amount); }
//#else
        while amount != 0u && address < DIGITS * params.cell_count {
            words_reached |= 1u << (address / params.cell_count);
            amount = carry(join_global(address, amount), amount);
            address += params.cell_count;
        }
//#endif
    }
}

//#if TOTAL_WORD
fn deposit_value(cell: u32, bits: u32) {
    join(cell, 0u, term(bits));
}

fn deposit_total(cell: u32, total: ptr<function, Total>) {
    join(cell, 0u, (*total)[0]);
}
//#else
// Adds signed amounts to a digit and the two above it.
fn deposit(cell: u32, first_digit: u32, amounts: vec3u) {
    var rest = amounts;
    for (var digit = first_digit; (rest.x | rest.y | rest.z) != 0u && digit < DIGITS; digit++) {
        var carried = 0u;
        if rest.x != 0u { carried = carry(join(cell, digit, rest.x), rest.x); }
        rest = vec3u(rest.y + carried, rest.z + carry(rest.y, carried), 0u);
    }
}

//#if TOTAL_FLOAT_DIGITS
fn deposit_infinities(cell: u32, seen: u32) {
    let address = DIGITS * params.cell_count + cell;
    words_reached |= select(0u, 1u << DIGITS, seen != 0u);
    // Reading first spares a target full of NaN from contention.
    if seen != 0u && (seen & ~atomicLoad(&cells[address])) != 0u { atomicOr(&cells[address], seen); }
}
//#endif

fn deposit_value(cell: u32, bits: u32) {
//#if TOTAL_FLOAT_DIGITS
    if exponent_field(bits) == 255u {
        deposit_infinities(cell, infinities(bits));
        return;
    }
//#endif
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
//#if TOTAL_FLOAT_DIGITS
    deposit_infinities(cell, (*total)[DIGITS]);
//#endif
}
//#endif
