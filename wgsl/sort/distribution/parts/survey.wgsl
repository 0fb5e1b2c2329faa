// What a first look at the keys found, and the coordinate that it gives each: a word that never falls
// as the key rises, and that spreads the range of the keys over most of its own.

//#import lib/keys

// Floats leave a wide gap around zero, so each sign has a range and half of the coordinates. Integers
// have only the first.
struct Survey {
    // The keys for the radix sort and for this one: one has them all, and the other none. Then the
    // shift of each range.
    lens_and_shifts: vec4u,
    ranges: array<Range, 2>,
}

// Its first key, and how far past that it reaches. Shifted left, that fills its share of the coordinates.
//#if WIDE
alias Range = vec4u;

fn offset_in(range: Range, key: Key) -> Key {
    return lesser(excess(key, range.xy), range.zw);
}
//#else
alias Range = vec2u;

fn offset_in(range: Range, key: Key) -> Key {
    return min(excess(key, range.x), range.y);
}
//#endif

fn len_of(found: Survey) -> u32 {
    return found.lens_and_shifts.y;
}

fn halving_bit(order: u32) -> u32 {
    return bits_if(order, ORDER_FLOAT, SIGN_BIT);
}

fn coordinate(found: Survey, key: Key, order: u32) -> u32 {
    let half = upper_word(key) & halving_bit(order);
    let offset = offset_in(select(found.ranges[0], found.ranges[1], half != 0u), key);
    return half | upper_word_after(offset, select(found.lens_and_shifts.z, found.lens_and_shifts.w, half != 0u));
}

// The table has an entry for each value of a coordinate's leading bits.
const ENTRY_BITS = countTrailingZeros(ENTRIES);

fn entry_of(coordinate: u32) -> u32 {
    return coordinate >> (32u - ENTRY_BITS);
}

fn within_entry(coordinate: u32) -> u32 {
    return (coordinate << ENTRY_BITS) >> 16u;
}

// After its entries, the table has these counts of samples: those that were seen before in their
// workgroup, those that equal their neighbour, and the most that fell into one of the slots of `hits`.
const REPEATS = ENTRIES;
const RUNS = ENTRIES + 1u;
const MOST_HITS = ENTRIES + 2u;
const TALLIES = 3u;

// No pattern in the keys can keep step with these.
fn random_place(number: u32, len: u32) -> u32 {
    return multiply_wide(scrambled(number), len, 0u).y;
}

fn scrambled(number: u32) -> u32 {
    let once = (number + 1u) * 0x9e3779b1u;
    let twice = (once ^ (once >> 15u)) * 0x2c1b3c6du;
    return (twice ^ (twice >> 13u)) * 0x297a2d39u;
}
