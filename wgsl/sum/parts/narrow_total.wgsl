// The narrow total of a run of up to 256 values.

//#import sum/parts/narrow
//#import sum/parts/runs

// Exponents left free above the first values seen.
const HEADROOM = 5u;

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
