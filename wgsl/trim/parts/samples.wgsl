// Reads the caller's samples, which lie packed at their own width.

//#import trim/parts/sample

var<storage, read> samples: array<u32>;

//#if ANY_TYPE
fn stored_sample_at(index: u32, format: Format) -> Sample {
    let at = words_of_element(index, format);
    return sample_of(raw_in(vec2u(samples[at.x], samples[at.y]), index, format), format);
}

fn sample_at(index: u32) -> Sample {
    return stored_sample_at(index, params.value);
}
//#else
//#import lib/loads

struct Params {
    packing: Packing,
}

fn word_of(index: u32) -> u32 {
    return samples[index >> params.packing.shift];
}

fn unpack_integer(word: u32, index: u32) -> Sample {
    return bitcast<u32>(f32(unpacked(word, index, params.packing)));
}

fn sample_at(index: u32) -> Sample {
    let word = word_of(index);
    if params.packing.shift == 0u {
        return word;
    }
    return unpack_integer(word, index);
}
//#endif
