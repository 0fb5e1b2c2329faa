// A sample in a register or in scratch. With ANY_TYPE it is a key of lib/elements, in the format `params.value`.
// Otherwise it is the bits of an f32, which holds the integers of up to 16 bits too.

//#import lib/numbers

// The lowest and highest kept samples.
struct Range {
    lowest: Sample,
    highest: Sample,
}

//#if ANY_TYPE
struct Params {
    value: Format,
}

alias Sample = vec2u;

// It ties with the greatest integer of 64 bits, so missing integers are counted by other means.
const MISSING = vec2u(ALL_BITS);

fn is_missing(sample: Sample) -> bool {
    return is_float(params.value) & (sample.y == ALL_BITS);
}

fn held_format() -> Format {
    return params.value;
}

fn is_same(a: Sample, b: Sample) -> bool {
    return all(a == b);
}

fn is_below(a: Sample, b: Sample) -> bool {
    return is_pair_below(a, b);
}

// An unsigned key at the top of 64 bits.
fn key_pair(sample: Sample) -> vec2u {
    return sample;
}

fn sample_of_pair(pair: vec2u) -> Sample {
    return pair;
}

// From a parameter that holds either kind of sample.
fn given_sample(words: vec2u) -> Sample {
    return words;
}

fn sample_of(raw: vec2u, format: Format) -> Sample {
    return select(key_of_raw(raw, format), MISSING, is_raw_nan(raw, format));
}

fn number_in(sample: Sample) -> Number {
    return number_of(raw_of_key(sample, params.value), params.value);
}

fn is_finite(range: Range) -> bool {
    let infinity = raw_infinity(params.value).y + SIGN_BIT;
    let sizes = vec2u(range.lowest.y, range.highest.y);
    return !is_float(params.value) | all(max(sizes, ~sizes & vec2u(own_bits(params.value).y)) < vec2u(infinity));
}
//#else
alias Sample = u32;

const MISSING = NAN_BITS;

fn is_missing(sample: Sample) -> bool {
    return is_nan(sample);
}

fn held_format() -> Format {
    return F32;
}

fn is_same(a: Sample, b: Sample) -> bool {
    return a == b;
}

fn is_below(a: Sample, b: Sample) -> bool {
    return key_of(a) < key_of(b);
}

fn key_pair(sample: Sample) -> vec2u {
    return vec2u(0u, u32(key_of(sample)) ^ SIGN_BIT);
}

fn sample_of_pair(pair: vec2u) -> Sample {
    return bits_of(i32(pair.y ^ SIGN_BIT));
}

fn given_sample(words: vec2u) -> Sample {
    return words.y;
}

fn number_in(sample: Sample) -> Number {
    return number_of(vec2u(0u, sample), F32);
}

fn largest_size(range: Range) -> u32 {
    return max(range.lowest & ~SIGN_BIT, range.highest & ~SIGN_BIT);
}

fn is_finite(range: Range) -> bool {
    return largest_size(range) < INFINITY_BITS;
}
//#endif

fn is_inside(range: Range, sample: Sample) -> bool {
    return is_below(range.lowest, sample) & is_below(sample, range.highest);
}

// Whether a mean depends on what lies inside the range.
fn needs_sum(range: Range) -> bool {
    return !is_same(range.lowest, range.highest) & is_finite(range);
}
