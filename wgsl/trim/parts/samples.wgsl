// Reads the caller's samples, packed at their own width, as the bits of an f32.

struct Format {
    // A word holds 1 << packing samples; 0 means f32.
    packing: u32,
    mask: u32,
    // The sign bit of a signed integer sample, else 0.
    sign: u32,
}

@group(0) @binding(1) var<storage, read> samples: array<u32>;

fn word_of(index: u32) -> u32 {
    return samples[index >> params.format.packing];
}

fn unpack_integer(word: u32, index: u32) -> u32 {
    let raw = (word >> ((index << (5u - params.format.packing)) & 31u)) & params.format.mask;
    return bitcast<u32>(f32(i32(raw ^ params.format.sign) - i32(params.format.sign)));
}

fn sample_at(index: u32) -> u32 {
    let word = word_of(index);
    if params.format.packing == 0u {
        return word;
    }
    return unpack_integer(word, index);
}
