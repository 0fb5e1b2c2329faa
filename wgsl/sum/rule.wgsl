// Which reduction a dispatch computes: `params.rule` is a set of these bits, and none means a sum.

const MEAN = 1u;
const COUNT = 2u;
const MIN = 4u;
const MAX = 8u;
const SIGNED = 16u;
const FLOAT = 32u;
const FRESH = 64u; // results are overwritten, not joined

const NONE = 0xffffffffu;

fn has(bits: u32) -> bool {
    return (params.rule & bits) != 0u;
}

// The result of reducing nothing.
fn identity() -> u32 {
    if has(MEAN) { return NAN_BITS; }
    if !has(MIN | MAX) { return 0u; }
    if has(FLOAT) { return INFINITY_BITS | select(0u, SIGN_BIT, has(MAX)); }
    return select(0u, NONE, has(MIN)) ^ select(0u, SIGN_BIT, has(SIGNED));
}
