// The usual case of an exact sum: up to 256 floats whose exponents lie within 32 of each other, added
// in a 64-bit integer in two registers. Any other value is noted as missed, for digits to deal with.

//#import sum/parts/runs

struct Narrow {
    low: u32,
    high: u32,
    base: u32,   // the exponent field of a value that is added unshifted
    missed: u32, // the bits of the values that did not fit, zeros included
}

// Exponents left free above the first values seen.
const HEADROOM = 5u;

fn is_zero(narrow: Narrow) -> bool {
    return (narrow.low | narrow.high) == 0u;
}

fn is_complete(narrow: Narrow) -> bool {
    return (narrow.missed << 1u) == 0u;
}

fn with_value(narrow: Narrow, bits: u32) -> Narrow {
    let shift = exponent_field(bits) - narrow.base;
    let fits = shift < 32u;
    let words = spread(select(0u, (bits & 0x7fffffu) | 0x800000u, fits), bits, shift & 31u);
    let low = narrow.low + words.x;
    let high = narrow.high + words.y + u32(low < words.x);
    return Narrow(low, high, narrow.base, narrow.missed | select(bits, 0u, fits));
}

// Adds up a run, from a base chosen so that `later` fits too.
fn narrow_total(run: Run, later: u32) -> Narrow {
    var narrow = Narrow(0u, 0u, 1u, 0u);
    for (var first = run.first; first < run.end; first += 4u * run.step) {
        let positions = first + vec4u(0u, 1u, 2u, 3u) * run.step;
        let bits = select(vec4u(), four_values(run, positions), positions < vec4u(run.end));
        if is_zero(narrow) {
            let sizes = bits << vec4u(1u);
            let largest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)) >> 24u;
            // Subnormals, infinities and NaN stay outside.
            narrow.base = clamp(max(largest + HEADROOM, exponent_field(later)), 32u, 254u) - 31u;
        }
        narrow = with_value(with_value(with_value(with_value(narrow, bits.x), bits.y), bits.z), bits.w);
    }
    return narrow;
}

// The total, which is not zero.
fn precise_narrow(narrow: Narrow) -> Precise {
    let sign = narrow.high & SIGN_BIT;
    var words = vec2u(narrow.high, narrow.low);
    if sign != 0u { words = vec2u(~narrow.high + u32(narrow.low == 0u), 0u - narrow.low); }
    var exponent = i32(narrow.base + EXPONENT_TO_PLACE) + LOWEST_EXPONENT + 32;
    if words.x == 0u {
        words = words.yx;
        exponent -= 32;
    }
    return normalized(sign, vec4u(words, 0u, 0u), exponent);
}
