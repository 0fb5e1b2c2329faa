// Copies the lines' elements and no others, so that an odd number of passes ends where it began.

//#import sort/parts/radix_tiles

var<storage, read_write> sorted_keys: array<Key>;
//#if PAYLOAD
var<storage, read> payloads: array<u32>;
var<storage, read_write> sorted_payloads: array<u32>;
//#endif

fn kernel(group: u32, thread: u32) {
    let tile = locate(group);
    for (var at = tile.start + thread; at < tile.start + tile.len; at += THREADS) {
        sorted_keys[params.sorted_keys_at + at] = keys[params.keys_at + at];
//#if PAYLOAD
        sorted_payloads[params.sorted_payloads_at + at] = payloads[params.payloads_at + at];
//#endif
    }
}
