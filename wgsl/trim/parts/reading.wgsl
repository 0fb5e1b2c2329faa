// A stack's sample as its statistic sees it: missing, or else times its frame's scale, rounded, plus its frame's
// offset, rounded again.

//#import trim/parts/gaps

struct Params {
    scaled: u32,
    shifted: u32,
//#if ANY_TYPE
    // Of a sample in `samples`. `value` is that of the scale and offset, and of a sample after them.
    stored: Format,
//#else
    // 0, which the driver cannot know.
    zero: u32,
//#endif
}

// A number for each frame, if `scaled` and if `shifted`.
var<storage, read> scale: array<u32>;
var<storage, read> offset: array<u32>;

//#if ANY_TYPE
//#import lib/arithmetic

fn unscaled_at(index: u32) -> Sample {
    return stored_sample_at(index, params.stored);
}

fn scaled_sample(sample: Sample, frame: u32) -> Sample {
    let format = params.value;
    let at = words_of_element(frame, format);
    var raw = raw_of_key(sample, params.stored);
    var number = number_of(raw, params.stored);
    // An integer is first rounded to a float.
    for (var step = u32(is_float(params.stored)); step < 3u; step++) {
        if step == 1u && params.scaled != 0u {
            number = number_product(number, number_of(raw_in(vec2u(scale[at.x], scale[at.y]), frame, format), format));
        }
        if step == 2u && params.shifted != 0u {
            number = number_sum(number, number_of(raw_in(vec2u(offset[at.x], offset[at.y]), frame, format), format));
        }
        raw = nearest(number, format);
        number = number_of(raw, format);
    }
    return sample_of(raw, format);
}
//#else
// Two numbers with the product of `a` and `b`. Drivers flush a subnormal factor even where the other is huge, so 2^24
// moves from the larger to it.
fn normal_factors(a: u32, b: u32) -> vec2f {
    var factors = select(vec2(a, b), vec2(b, a), (b & ~SIGN_BIT) < (a & ~SIGN_BIT));
    let sizes = factors & vec2(~SIGN_BIT);
    if !is_zero_float(factors.x) && sizes.x < (1u << 23u) && sizes.y >= (25u << 23u) {
        // A subnormal is its bits times 2^-149; times 2^24, that is 2^-125.
        factors.x = (bitcast<u32>(f32(sizes.x)) - (125u << 23u)) | (factors.x & SIGN_BIT);
        factors.y -= select(24u << 23u, 0u, sizes.y == INFINITY_BITS);
    }
    return bitcast<vec2f>(factors);
}

fn unscaled_at(index: u32) -> Sample {
    return sample_at(index);
}

fn scaled_sample(bits: Sample, frame: u32) -> Sample {
    if is_nan(bits) { return bits; }
    let factors = normal_factors(bits, select(bitcast<u32>(1.0f), scale[frame * params.scaled], params.scaled != 0u));
    // Hidden from the driver, which could otherwise fuse the two steps.
    let product = bitcast<f32>(bitcast<u32>(factors.x * factors.y) ^ params.zero);
    return bitcast<u32>(product + bitcast<f32>(select(0u, offset[frame * params.shifted], params.shifted != 0u)));
}
//#endif

struct Reading {
    sample: Sample,
    is_missing: bool,
}

fn reading_at(index: u32, frame: u32) -> Reading {
    var sample = unscaled_at(index);
    let is_gap = is_sentinel(sample) | is_masked(index);
    if (params.scaled | params.shifted) != 0u { sample = scaled_sample(sample, frame); }
    return Reading(select(sample, MISSING, is_gap), is_gap | is_missing(sample));
}
