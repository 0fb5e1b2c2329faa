// The results of a reduction.

//#import sum/parts/reducer

struct Params {
    // The result of nothing, raw.
    empty_low: u32,
    empty: u32,
}

//#if ANY_TYPE
//#import lib/results

// What the terms are joined to.
fn previous_result(element: u32) -> Value {
    if params.fresh != 0u { return Value(params.empty_low, params.empty); }
    return raw_result(element);
}

fn store_result(element: u32, raw: Value) {
    store_raw_result(element, raw);
}
//#else
var<storage, read_write> results: array<u32>;

fn previous_result(element: u32) -> Value {
    if params.fresh != 0u { return params.empty; }
    return results[params.results_at + element];
}

fn store_result(element: u32, bits: Value) {
    results[params.results_at + element] = bits;
}
//#endif
