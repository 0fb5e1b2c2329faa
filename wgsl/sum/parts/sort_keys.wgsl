// Indices as sort keys. Every bad one becomes the number of targets: it sorts last, in few bits.

//#import sum/parts/updates

struct Params {
    updates: u32,
    target_count: u32,
}

var<storage, read_write> keys: array<u32>;

fn key_of_update(update: u32) -> u32 {
    return min(update_at(update).index, params.target_count);
}
