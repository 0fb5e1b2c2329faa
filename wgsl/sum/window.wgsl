// The usual case of an exact sum: up to 256 floats whose exponents lie within 32 of each other, added
// in a 64-bit integer in two registers. Any other value is noted as missed, for digits to deal with.

//#if FLOATS
struct Window {
    low: u32,
    high: u32,
    base: u32,   // the exponent field of a value that is added unshifted
    missed: u32, // the bits of the values that did not fit, zeros included
}

// Exponents left free above the first values seen.
const HEADROOM = 5u;

fn is_zero(window: Window) -> bool {
    return (window.low | window.high) == 0u;
}

fn is_complete(window: Window) -> bool {
    return (window.missed << 1u) == 0u;
}

fn with_value(window: Window, bits: u32) -> Window {
    let shift = exponent_field(bits) - window.base;
    let fits = shift < 32u;
    let words = spread(select(0u, (bits & 0x7fffffu) | 0x800000u, fits), bits, shift & 31u);
    let low = window.low + words.x;
    let high = window.high + words.y + u32(low < words.x);
    return Window(low, high, window.base, window.missed | select(bits, 0u, fits));
}

// Adds up a run, in a window placed so that it reaches `later` too.
fn window_of(run: Run, later: u32) -> Window {
    var window = Window(0u, 0u, 1u, 0u);
    for (var first = run.first; first < run.end; first += 4u * run.step) {
        let positions = first + vec4u(0u, 1u, 2u, 3u) * run.step;
        let bits = select(vec4u(), four_values(run, positions), positions < vec4u(run.end));
        if is_zero(window) {
            let sizes = bits << vec4u(1u);
            let largest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)) >> 24u;
            // Subnormals, infinities and NaN stay outside.
            window.base = clamp(max(largest + HEADROOM, exponent_field(later)), 32u, 254u) - 31u;
        }
        window = with_value(with_value(with_value(with_value(window, bits.x), bits.y), bits.z), bits.w);
    }
    return window;
}

// The window's sum, which is not zero.
fn precise_window(window: Window) -> Precise {
    let sign = window.high & SIGN_BIT;
    var words = vec2u(window.high, window.low);
    if sign != 0u { words = vec2u(~window.high + u32(window.low == 0u), 0u - window.low); }
    var exponent = i32(window.base + EXPONENT_TO_PLACE) + LOWEST_EXPONENT + 32;
    if words.x == 0u {
        words = words.yx;
        exponent -= 32;
    }
    return normalized(sign, vec4u(words, 0u, 0u), exponent);
}
//#endif
