// Fills an array of any type with one raw element.

//#import lib/results

struct Params {
    len: u32,
    result: Format,
    raw_low: u32,
    raw: u32,
}

fn kernel(group: u32, thread: u32) {
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = (group * ITEMS + i) * THREADS + thread;
        if at < params.len { store_raw_result(at, vec2u(params.raw_low, params.raw)); }
    }
}
