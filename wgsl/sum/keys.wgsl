// Indices as sort keys. Every bad one becomes the number of targets: it sorts last, in few bits.

struct Params {
    updates: u32,
    target_count: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read_write> keys: array<u32>;

fn kernel(group: u32, thread: u32) {
    let update = group * THREADS + thread;
    if update >= params.updates { return; }
    keys[update] = min(indices[params.indices_at + update], params.target_count);
}
