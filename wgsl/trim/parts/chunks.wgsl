// Sorted samples in chunks of 32, and quick sums of those that a mask picks from one.

//#import trim/parts/mean

var<storage, read> sorted: array<vec4u>;

//#if ANY_TYPE
fn sample_in(chunk: u32, bit: u32) -> Sample {
    let two = sorted[16u * chunk + bit / 2u];
    return select(two.xy, two.zw, bit % 2u == 1u);
}

fn quad_in(chunk: u32, quad: u32) -> array<Sample, 4> {
    let first = sorted[16u * chunk + 2u * quad];
    let second = sorted[16u * chunk + 2u * quad + 1u];
    return array<Sample, 4>(first.xy, first.zw, second.xy, second.zw);
}
//#else
fn sample_in(chunk: u32, bit: u32) -> Sample {
    return sorted[8u * chunk + bit / 4u][bit % 4u];
}

fn quad_in(chunk: u32, quad: u32) -> vec4u {
    return sorted[8u * chunk + quad];
}
//#endif

// Most chunks have one exponent, and their samples can then be added as they are.
fn is_even_chunk(chunk: u32) -> bool {
    return is_even(quad_in(chunk, 0u)[0], quad_in(chunk, 7u)[3]);
}

fn even_chunk_sum(chunk: u32, mask: u32) -> Number {
    var wrapped = Sample(0u);
    //#unroll
    for (var quad = 0u; quad < 8u; quad++) {
        let four = quad_in(chunk, quad);
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            wrapped = select(wrapped, wrapping_sum(wrapped, four[i]), (mask & (1u << (4u * quad + i))) != 0u);
        }
    }
    return even_sum(quad_in(chunk, 0u)[0], countOneBits(mask), wrapped);
}

//#if !ANY_TYPE
fn chunk_ends(chunk: u32) -> vec2u {
    let ends = vec2u(quad_in(chunk, 0u)[0], quad_in(chunk, 7u)[3]);
    return vec2u(min(ends.x, ends.y), max(ends.x, ends.y));
}

// Most of the others have two neighbouring exponents of normal numbers.
fn is_stepped_chunk(chunk: u32) -> bool {
    let ends = chunk_ends(chunk);
    return ((ends.y >> 23u) - (ends.x >> 23u) == 1u) & (exponent_field(ends.x) - 1u < 253u);
}

// What a sample's bits have beyond the step counts twice.
fn stepped_chunk_sum(chunk: u32, mask: u32) -> Number {
    let ends = chunk_ends(chunk);
    let step = ends.y & (SIGN_BIT | INFINITY_BITS);
    var wrapped = 0u - countOneBits(mask) * step;
    //#unroll
    for (var quad = 0u; quad < 8u; quad++) {
        let four = quad_in(chunk, quad);
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            wrapped = select(wrapped, wrapped + four[i] + max(four[i], step), (mask & (1u << (4u * quad + i))) != 0u);
        }
    }
    return even_sum(ends.x, countOneBits(mask), wrapped);
}
//#endif
