// Shared digits in a buffer.

//#import trim/parts/shared_digits

var<storage, read_write> shared_words: array<atomic<u32>>;

fn add_to_shared(at: u32, amount: u32) -> u32 {
    return atomicAdd(&shared_words[at], amount);
}
