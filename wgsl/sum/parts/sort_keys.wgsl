// Indices as sort keys. Every bad one becomes the number of targets: it sorts last, in few bits.

struct Params {
    updates: u32,
    target_count: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read_write> keys: array<u32>;

fn key_of_update(update: u32) -> u32 {
    return min(indices[params.indices_at + update], params.target_count);
}
