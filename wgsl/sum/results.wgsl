// Access to the kernel's `results` array.

// What the terms are joined to.
fn previous_result(element: u32) -> u32 {
    if has(FRESH) { return identity(); }
    return results[params.results_at + element];
}

fn store_result(element: u32, bits: u32) {
    results[params.results_at + element] = bits;
}
