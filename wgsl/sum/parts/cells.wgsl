// Totals that many threads add to. Word w of cell c is `cells[w * params.cell_count + c]`, so only
// the digits in use take room in the GPU's cache.
//
// A table in workgroup memory, filled first come first served, stands in for some of the words until
// the workgroup ends. A hot word nearly always comes first, so it costs one global atomic a workgroup.

//#import sum/parts/reducer

var<storage, read_write> cells: array<atomic<u32>>;

// A term of any type reaches so many digits, and one slot stands in for them all. The last gets only carries, which
// would come too late for a slot of its own.
const SPAN = select(1u, 3u, ANY_DIGITS);
const TABLE_LEN = 2u * SLOTS / (SPAN + 1u);

var<workgroup> slot_addresses: array<atomic<u32>, TABLE_LEN>;
var<workgroup> slot_words: array<atomic<u32>, SPAN * TABLE_LEN>;
var<private> slot_salt: u32;
// The words of the cells that this thread has changed.
var<private> words_reached: u32;

fn open_table(group: u32, thread: u32) {
    // Each workgroup hashes differently, so two hot words cannot collide in all of them.
    slot_salt = (2u * group + 1u) * 0x9e3779b1u;
    for (var slot = thread; slot < TABLE_LEN; slot += THREADS) {
        atomicStore(&slot_addresses[slot], NONE);
    }
    for (var word = thread; word < SPAN * TABLE_LEN; word += THREADS) {
        atomicStore(&slot_words[word], 0u);
    }
    workgroupBarrier();
}

fn slot_of(cell: u32, word: u32) -> u32 {
    // Steps of three tenths keep ten digits of a cell apart, and neighbouring digits far apart.
    return (cell + word * (3u * TABLE_LEN / 10u) + (((cell >> 10u) * slot_salt) >> 16u)) % TABLE_LEN;
}

// Whether the slot stands in for this address, which it does from now on if it was free.
fn claims(slot: u32, address: u32) -> bool {
    var holder = atomicLoad(&slot_addresses[slot]);
    if holder == NONE {
        let claim = atomicCompareExchangeWeak(&slot_addresses[slot], NONE, address);
        holder = select(claim.old_value, address, claim.exchanged);
    }
    return holder == address;
}

// Returns the word that was there.
fn join_global(cell: u32, word: u32, amount: u32) -> u32 {
    let address = word * params.cell_count + cell;
    words_reached |= 1u << (word / WORDS_A_BIT);
//#if !HAS_DIGITS
    if is_extreme() { return atomicMax(&cells[address], amount); }
//#endif
    return atomicAdd(&cells[address], amount);
}

//#if !ANY_DIGITS
// Joins `amount` to a word or to its stand-in. Returns what was there.
fn join(cell: u32, word: u32, amount: u32) -> u32 {
    let slot = slot_of(cell, word);
    if !claims(slot, word * params.cell_count + cell) { return join_global(cell, word, amount); }
//#if !HAS_DIGITS
    if is_extreme() { return atomicMax(&slot_words[slot], amount); }
//#endif
    return atomicAdd(&slot_words[slot], amount);
}
//#endif

//#if HAS_DIGITS
// Adds signed amounts to a word and the two above it. Only a digit carries, and only into another.
fn add_global(cell: u32, first_word: u32, amounts: vec3u) {
    var rest = amounts;
    for (var word = first_word; (rest.x | rest.y | rest.z) != 0u; word++) {
        var carried = 0u;
        if rest.x != 0u { carried = carry(join_global(cell, word, rest.x), rest.x); }
        rest = select(vec3u(), with_carry(rest, carried), word + 1u < cell_digits());
    }
}
//#endif

fn close_table(thread: u32) {
    workgroupBarrier();
    for (var slot = thread; slot < TABLE_LEN; slot += THREADS) {
        let address = atomicLoad(&slot_addresses[slot]);
        var amounts = vec3u();
        //#unroll
        for (var i = 0u; i < 3u; i++) {
            if i < SPAN { amounts[i] = atomicLoad(&slot_words[(i % SPAN) * TABLE_LEN + slot]); }
        }
        if address == NONE { continue; }
//#if HAS_DIGITS
        add_global(address % params.cell_count, address / params.cell_count, amounts);
//#else
        if amounts.x != 0u { join_global(address, 0u, amounts.x); }
//#endif
    }
}
