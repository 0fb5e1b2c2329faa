// The usual case of an exact sum: a run of up to 256 f32 whose exponents lie within 32 of each other, added
// in a 64-bit integer in two registers. Any other value is noted as missed, for digits to deal with.

//#import lib/long
//#import sum/parts/runs

struct Narrow {
    low: u32,
    high: u32,
    base: u32,   // the exponent field of a value that is added unshifted
    missed: u32, // the bits of the values that did not fit, zeros included
}

fn is_zero(narrow: Narrow) -> bool {
    return (narrow.low | narrow.high) == 0u;
}

fn is_complete(narrow: Narrow) -> bool {
    return is_zero_float(narrow.missed);
}

fn with_value(narrow: Narrow, bits: u32) -> Narrow {
    let shift = exponent_field(bits) - narrow.base;
    let fits = shift < 32u;
    let words = spread(with_sign_of(select(0u, (bits & 0x7fffffu) | 0x800000u, fits), bits), shift & 31u);
    let low = narrow.low + words.x;
    let high = narrow.high + words.y + u32(low < words.x);
    return Narrow(low, high, narrow.base, narrow.missed | select(bits, 0u, fits));
}

// The total, which is not zero.
fn precise_narrow(narrow: Narrow) -> Precise {
    let sign = narrow.high & SIGN_BIT;
    let words = vec2u(narrow.low, narrow.high);
    return normalized_pair(sign, select(words, pair_negated(words), sign != 0u), i32(narrow.base + EXPONENT_TO_PLACE) + LOWEST_EXPONENT);
}

// The mean of `count` terms, or their sum with `joined`, unless something is missed.
fn narrow_result(terms: Narrow, joined: u32, count: u32) -> Attempt {
    if is_complete(terms) && is_zero(terms) { return Attempt(true, joined); }
    let narrow = with_value(terms, joined);
    if !is_complete(narrow) || is_zero(narrow) { return Attempt(is_complete(narrow), 0u); }
    var number = precise_narrow(narrow);
    if params.op == OP_MEAN { number = divided(number, count); }
    return Attempt(true, rounded(number));
}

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
