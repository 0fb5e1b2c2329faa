// Integers of 8 or 16 bits, which lie packed in words, the first lowest.

struct Packing {
    // A word holds 1 << shift elements; 0 means that they are not packed.
    shift: u32,
    mask: u32,
    // An element's sign bit, or 0 if it has none.
    sign: u32,
}

// Element `index` of an array, from the word that holds it. Flipping the sign bit and then taking it
// away extends the sign.
fn unpacked(word: u32, index: u32, packing: Packing) -> i32 {
    let raw = (word >> ((index << (5u - packing.shift)) & 31u)) & packing.mask;
    return i32(raw ^ packing.sign) - i32(packing.sign);
}
