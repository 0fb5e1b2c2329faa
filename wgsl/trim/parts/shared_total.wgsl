// Totals that many threads add to, three words each. A word that wraps round adds 16 to the next.

//#import trim/parts/total

var<storage, read_write> shared_words: array<atomic<u32>>;

// Returns what to carry.
fn add_digit(at: u32, digit: u32) -> u32 {
    return select(0u, 16u, atomicAdd(&shared_words[at], digit) > ~digit);
}

fn add_to_shared_total(index: u32, total: Total) {
    let at = 3u * index;
    add_digit(at + 2u, u32(total.high) + add_digit(at + 1u, u32(total.middle) + add_digit(at, u32(total.low))));
}

fn shared_total(index: u32) -> Total {
    let low = atomicLoad(&shared_words[3u * index]);
    let middle = atomicLoad(&shared_words[3u * index + 1u]);
    let high = atomicLoad(&shared_words[3u * index + 2u]);
    return Total(i32(low) & DIGIT, (i32(middle) & DIGIT) + i32(low >> 28u), i32(high + (middle >> 28u)));
}
