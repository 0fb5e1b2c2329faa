// A batch in workgroup memory, and the sort of one that is nearly in order.
//
// The slots form blocks of BLOCK. In each step, every thread merges two blocks in its registers. Merging
// neighbours, even and odd pairs in turn, sorts any stretch of k blocks in k steps. Where that would take
// longer, the blocks go through a bitonic network instead, which sorts anything.

//#import lib/keys

const BATCH = THREADS * ITEMS;
const LEVELS = countTrailingZeros(2u * THREADS);
const BITONIC_STEPS = LEVELS * (LEVELS + 1u) / 2u;
// A spare word after each thread's blocks keeps the threads out of each other's banks.
const PLANE = THREADS * (ITEMS + 1u);

// A plane for each word of an entry. They are separate arrays because FXC compares every two accesses to one.
// Until the first `put`, `uppers` is the importer's.
var<workgroup> uppers: array<atomic<u32>, PLANE>;
//#if WIDE
var<workgroup> lowers: array<atomic<u32>, PLANE>;
//#endif
//#if PAYLOAD
var<workgroup> positions: array<atomic<u32>, PLANE>;
//#endif
//#if PAIRED
var<workgroup> carrieds: array<atomic<u32>, PLANE>;
//#endif

// A mapped key. Of the other two, only those that the variant needs are kept.
struct Entry {
    key: Key,
    position: u32,
    carried: u32,
}

const PADDING = Entry(LAST_KEY, ALL_BITS, 0u);

fn word_of_slot(slot: u32) -> u32 {
    return slot + slot / ITEMS;
}

fn put(word: u32, entry: Entry) {
    atomicStore(&uppers[word], upper_word(entry.key));
//#if WIDE
    atomicStore(&lowers[word], entry.key.x);
//#endif
//#if PAYLOAD
    atomicStore(&positions[word], entry.position);
//#endif
//#if PAIRED
    atomicStore(&carrieds[word], entry.carried);
//#endif
}

fn take(word: u32) -> Entry {
    var entry = Entry(Key(atomicLoad(&uppers[word])), 0u, 0u);
//#if WIDE
    entry.key.x = atomicLoad(&lowers[word]);
//#endif
//#if PAYLOAD
    entry.position = atomicLoad(&positions[word]);
//#endif
//#if PAIRED
    entry.carried = atomicLoad(&carrieds[word]);
//#endif
    return entry;
}

// What the generated `sort_blocks` and `merge_blocks` are made of.
fn exchange(low: ptr<function, Entry>, high: ptr<function, Entry>) {
    let a = *low;
    let b = *high;
//#if WIDE && PAYLOAD
    // The same order in fewer operations, which FXC compiles sooner.
    let by_lower = select(b.key.x < a.key.x, b.position < a.position, a.key.x == b.key.x);
    let swap = select(b.key.y < a.key.y, by_lower, a.key.y == b.key.y);
//#else
    let swap = less(b.key, a.key) | (PAYLOAD & same(a.key, b.key) & (b.position < a.position));
//#endif
    *low = Entry(select(a.key, b.key, swap), select(a.position, b.position, swap), select(a.carried, b.carried, swap));
    *high = Entry(select(b.key, a.key, swap), select(b.position, a.position, swap), select(b.carried, a.carried, swap));
}

// No entry is further from its place than the ends of a stretch of `stretch` slots. Those from `len` on hold
// PADDING. Barriers must stand before this, and one ends it.
fn sort_batch(thread: u32, len: u32, stretch: u32) {
    let neighbour_steps = (stretch + 2u * BLOCK - 2u) / BLOCK;
    let is_bitonic = neighbour_steps > BITONIC_STEPS;
    var size = 2u;
    var stride = 1u;
    for (var step = 0u; step < min(neighbour_steps, BITONIC_STEPS); step++) {
        var blocks = 2u * thread + step % 2u + vec2u(0u, 1u);
        if is_bitonic {
            // Each merge begins by folding its blocks, so that all exchanges go one way.
            blocks.x = 2u * thread - (thread & (stride - 1u));
            blocks.y = blocks.x ^ select(stride, size - 1u, 2u * stride == size);
            size = select(size, 2u * size, stride == 1u);
            stride = select(stride / 2u, size / 2u, stride == 1u);
        }
        if blocks.x * BLOCK < len && blocks.y < 2u * THREADS {
            let words = blocks * BLOCK + blocks / 2u;
            var entries: array<Entry, ITEMS>;
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                entries[i] = take(words[i / BLOCK] + i % BLOCK);
            }
            if step == 0u { entries = sort_blocks(entries); }
            entries = merge_blocks(entries);
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                put(words[i / BLOCK] + i % BLOCK, entries[i]);
            }
        }
        workgroupBarrier();
    }
}
