// Fills an array of any type with one raw element, or copies another into it.

//#import lib/counted
//#import lib/results
//#if COPY
//#import lib/values
//#endif

struct Params {
    len: u32,
    result: Format,
//#if COPY
    value: Format,
//#else
    raw_low: u32,
    raw: u32,
//#endif
}

fn kernel(group: u32, thread: u32) {
    let len = counted(params.len);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = (group * ITEMS + i) * THREADS + thread;
//#if COPY
        if at < len { store_raw_result(at, value_at(at)); }
//#else
        if at < len { store_raw_result(at, vec2u(params.raw_low, params.raw)); }
//#endif
    }
}
