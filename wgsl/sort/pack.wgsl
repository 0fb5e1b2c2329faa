// Takes the keys back out of the words of widen.wgsl.

//#import lib/counted
//#import lib/results

struct Params {
    len: u32,
    result: Format,
}

var<storage, read> words: array<u32>;

fn kernel(group: u32, thread: u32) {
    let end = min((group + 1u) * TILE, counted(params.len));
    for (var at = group * TILE + thread; at < end; at += THREADS) {
        store_raw_result(at, vec2u(0u, words[at]) & own_bits(params.result));
    }
}
