// Where each segment starts among sorted keys. A thread searches for one, so skew and gaps cost nothing.

//#import lib/counted
//#import lib/search
//#import lib/values

struct Params {
    len: u32,
    segments: u32,
    // From the top of 64 bits down to a key's segment.
    shift: u32,
    value: Format,
}

var<storage, read_write> offsets: array<u32>;

fn kernel(group: u32, thread: u32) {
    let segment = group * THREADS + thread;
    if segment > params.segments { return; }
    var span = vec2u(0u, counted(params.len));
    while span.x < span.y {
        let own = pair_lowered(value_at(middle_of(span)), params.shift);
        span = halved(span, !is_pair_below(own, vec2u(segment, 0u)));
    }
    offsets[params.offsets_at + segment] = span.x;
}
