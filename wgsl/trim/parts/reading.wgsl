// A stack's sample as its statistic sees it: missing, or else times its frame's scale, rounded, plus its frame's
// offset, rounded again.

//#import trim/parts/gaps
//#import trim/parts/stacks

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

fn scaled_sample(bits: Sample, frame: u32) -> Sample {
    let factors = normal_factors(bits, select(bitcast<u32>(1.0f), scale[frame * params.scaled], params.scaled != 0u));
    // Hidden from the driver, which could otherwise fuse the two steps.
    let product = bitcast<f32>(bitcast<u32>(factors.x * factors.y) ^ params.zero);
    let sum = product + bitcast<f32>(select(0u, offset[frame * params.shifted], params.shifted != 0u));
    return select(bitcast<u32>(sum), bits, is_nan(bits));
}
//#endif

struct Reading {
    sample: Sample,
    is_missing: bool,
}

// Of the stack at `start`: LOADS frames, a step apart, with the last frame for any beyond it. Each option is tested once
// for them all, so that their loads overlap.
fn readings_from(start: u32, first_frame: u32, step: u32) -> array<Reading, LOADS> {
    var own_frames: array<u32, LOADS>;
    var indices: array<u32, LOADS>;
    var readings: array<Reading, LOADS>;
    //#unroll
    for (var i = 0u; i < LOADS; i++) {
        own_frames[i] = min(first_frame + i * step, params.stacks.depth - 1u);
        indices[i] = start + own_frames[i] * params.stacks.inner;
//#if ANY_TYPE
        readings[i] = Reading(stored_sample_at(indices[i], params.stored), false);
//#else
        readings[i] = Reading(word_of(indices[i]), false);
//#endif
    }
//#if !ANY_TYPE
    if params.packing.shift != 0u {
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            readings[i].sample = unpack_integer(readings[i].sample, indices[i]);
        }
    }
//#endif
    if (params.masked | params.has_sentinel | params.scaled | params.shifted) != 0u {
        if params.masked != 0u {
            //#unroll
            for (var i = 0u; i < LOADS; i++) {
                readings[i].is_missing = is_masked(indices[i]);
            }
        }
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            readings[i].is_missing |= is_sentinel(readings[i].sample);
        }
        if (params.scaled | params.shifted) != 0u {
            //#unroll
            for (var i = 0u; i < LOADS; i++) {
                readings[i].sample = scaled_sample(readings[i].sample, own_frames[i]);
            }
        }
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            readings[i].sample = select(readings[i].sample, MISSING, readings[i].is_missing);
        }
    }
    //#unroll
    for (var i = 0u; i < LOADS; i++) {
        readings[i].is_missing |= is_missing(readings[i].sample);
    }
    return readings;
}

fn reading_at(start: u32, frame: u32) -> Reading {
    return readings_from(start, frame, 0u)[0];
}
