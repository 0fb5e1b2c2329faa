// Indices as sort keys. Every bad one, or one with a bad source, becomes the number of targets: it sorts last, in few bits.

//#import sum/parts/updates

struct Params {
    updates: u32,
    target_count: u32,
}

var<storage, read_write> keys: array<u32>;

fn key_of_update(update: u32) -> u32 {
    let index = min(indices[params.indices_at + update], params.target_count);
    let source = sources[params.sources_at + update * params.sourced];
    return select(index, params.target_count, (params.sourced != 0u) & (source >= params.source_rows));
}
