// Fills an array with one word, or copies another into it.

struct Params {
    len: u32,
//#if !COPY
    value: u32,
//#endif
}

var<storage, read_write> destination: array<u32>;
//#if COPY
var<storage, read> source: array<u32>;
//#endif

fn kernel(group: u32, thread: u32) {
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let at = (group * ITEMS + i) * THREADS + thread;
        if at < params.len {
//#if COPY
            destination[params.destination_at + at] = source[params.source_at + at];
//#else
            destination[params.destination_at + at] = params.value;
//#endif
        }
    }
}
