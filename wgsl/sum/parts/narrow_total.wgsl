// The narrow total of a run of up to 256 values.

//#import sum/parts/narrow
//#import sum/parts/runs

// Exponents left free above the first values seen.
const HEADROOM = 5u;

alias Batch = array<vec4u, QUADS>;

// Loaded together, to hide their latency.
fn load_batch(run: Run, own: i32) -> Batch {
    var batch: Batch;
    if is_in_quads(run) {
        //#unroll
        for (var i = 0u; i < QUADS; i++) {
            batch[i] = quad_at(run, own + i32(i) * run.step);
        }
    } else {
        //#unroll
        for (var i = 0u; i < QUADS; i++) {
            batch[i] = singles_at(run, own + i32(i) * run.step);
        }
    }
    //#unroll
    for (var i = 0u; i < QUADS; i++) {
        batch[i] = select(vec4u(), batch[i], are_in(run, own + i32(i) * run.step));
    }
    return batch;
}

fn largest_field(batch: Batch) -> u32 {
    var sizes = vec4u();
    //#unroll
    for (var i = 0u; i < QUADS; i++) {
        sizes = max(sizes, batch[i] << vec4u(1u));
    }
    return max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)) >> 24u;
}

// Adds up a run, from a base chosen so that `later` fits too.
fn narrow_total(run: Run, later: u32) -> Narrow {
    var narrow = Narrow(0u, 0u, 1u, 0u);
    for (var own = run.own; own < i32(run.end); own += i32(QUADS) * run.step) {
        let batch = load_batch(run, own);
        if is_zero(narrow) {
            // Subnormals, infinities and NaN stay outside.
            narrow.base = clamp(max(largest_field(batch) + HEADROOM, exponent_field(later)), 32u, 254u) - 31u;
        }
        //#unroll
        for (var i = 0u; i < QUADS; i++) {
            if own + i32(i) * run.step < i32(run.end) {
                narrow = with_value(with_value(with_value(with_value(narrow, batch[i].x), batch[i].y), batch[i].z), batch[i].w);
            }
        }
    }
    return narrow;
}
