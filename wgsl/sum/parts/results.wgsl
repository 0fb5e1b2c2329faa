// The results of a reduction.

//#import sum/parts/reducer

struct Params {
    // Results are overwritten, not joined.
    fresh: u32,
}

var<storage, read_write> results: array<u32>;

// What the terms are joined to.
fn previous_result(element: u32) -> u32 {
    if params.fresh != 0u { return identity(); }
    return results[params.results_at + element];
}

fn store_result(element: u32, bits: u32) {
    results[params.results_at + element] = bits;
}
