// n / d for n below 2^15, as a product and a shift. The host makes `by` from d: the shift in its low
// 5 bits, and above them 2^shift / d, rounded up.
fn quotient(n: u32, by: u32) -> u32 {
    return (n * (by >> 5u)) >> (by & 31u);
}
