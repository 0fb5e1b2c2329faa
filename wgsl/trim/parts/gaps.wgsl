// The samples that a mask, or a value that means missing, leaves out.

//#import trim/parts/samples

struct Params {
    masked: u32,
    has_sentinel: u32,
    // The value that means missing, twice: a zero has either sign.
    sentinels: vec4u,
}

// A byte for each sample, which is 0 for those that are present.
var<storage, read> mask: array<u32>;

fn is_sentinel(sample: Sample) -> bool {
    let matches = is_same(sample, given_sample(params.sentinels.xy)) | is_same(sample, given_sample(params.sentinels.zw));
    return matches & (params.has_sentinel != 0u);
}

// Of the sample at this index of `samples`.
fn is_masked(index: u32) -> bool {
    var byte = 0u;
    if params.masked != 0u {
        let at = index - params.samples_at + params.mask_at;
        byte = extractBits(mask[at / 4u], 8u * (at % 4u), 8u);
    }
    return byte != 0u;
}
