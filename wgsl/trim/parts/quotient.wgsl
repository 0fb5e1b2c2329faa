// n / d for n below 2^15, where the host has made `by` from d.
fn quotient(n: u32, by: u32) -> u32 {
    return (n * (by >> 5u)) >> (by & 31u);
}
