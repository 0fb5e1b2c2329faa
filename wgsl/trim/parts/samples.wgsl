// Reads the caller's samples, packed at their own width, as the bits of an f32.

//#import lib/loads

struct Params {
    packing: Packing,
}

var<storage, read> samples: array<u32>;

fn word_of(index: u32) -> u32 {
    return samples[index >> params.packing.shift];
}

fn unpack_integer(word: u32, index: u32) -> u32 {
    return bitcast<u32>(f32(unpacked(word, index, params.packing)));
}

fn sample_at(index: u32) -> u32 {
    let word = word_of(index);
    if params.packing.shift == 0u {
        return word;
    }
    return unpack_integer(word, index);
}
