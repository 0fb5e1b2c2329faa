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
// The words of the cells that this thread has changed.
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
//#if !HAS_DIGITS
    if is_extreme() { return atomicMax(&cells[address], amount); }
//#endif
    return atomicAdd(&cells[address], amount);
}

// Joins `amount` to a word or to its stand-in. Returns what was there.
fn join(cell: u32, word: u32, amount: u32) -> u32 {
    let address = word * params.cell_count + cell;
    // Steps of three tenths keep ten digits of a cell apart, and neighbouring digits far apart.
    let slot = (cell + word * (3u * SLOTS / 10u) + (((cell >> 10u) * slot_salt) >> 16u)) % SLOTS;
    var holder = atomicLoad(&slot_addresses[slot]);
    if holder == NONE {
        let claim = atomicCompareExchangeWeak(&slot_addresses[slot], NONE, address);
        holder = select(claim.old_value, address, claim.exchanged);
    }
    if holder != address {
        words_reached |= 1u << (word / WORDS_A_BIT);
        return join_global(address, amount);
    }
//#if !HAS_DIGITS
    if is_extreme() { return atomicMax(&slot_words[slot], amount); }
//#endif
    return atomicAdd(&slot_words[slot], amount);
}

fn close_table(thread: u32) {
    workgroupBarrier();
    for (var slot = thread; slot < SLOTS; slot += THREADS) {
        var address = atomicLoad(&slot_addresses[slot]);
        var amount = atomicLoad(&slot_words[slot]);
//#if !HAS_DIGITS
        if amount != 0u { join_global(address, amount); }
//#else
        while amount != 0u {
            let word = address / params.cell_count;
            words_reached |= 1u << (word / WORDS_A_BIT);
            amount = select(0u, carry(join_global(address, amount), amount), word + 1u < cell_digits());
            address += params.cell_count;
        }
//#endif
    }
}
