// A sum of up to 128 f64 that needs no carries. It takes the normal ones within 16 exponents of the greatest.

//#import trim/parts/total_any

// The sums of each term's bits from 0, 24 and 48 up, which wrap. What the upper 8 bits of one word hold, the
// next holds too, so their difference is the sum of 24-bit limbs.
alias Tally = vec3u;

fn f64_of_key(sample: Sample) -> vec2u {
    return sample ^ vec2u(u32(i32(~sample.y) >> 31u));
}

fn field_of_key(sample: Sample) -> u32 {
    return (f64_of_key(sample).y >> 20u) & 0x7ffu;
}

fn below_greatest(sample: Sample, scale: i32) -> u32 {
    return u32(scale + 1106) - field_of_key(sample);
}

fn fits_tally(sample: Sample, scale: i32) -> bool {
    return (params.value.exponent_bits == 11u) & (below_greatest(sample, scale) <= 16u) & (field_of_key(sample) != 0u);
}

fn tallied(sample: Sample, scale: i32) -> Tally {
    let below = below_greatest(sample, scale);
    let lower = f64_of_key(sample).x;
    let upper = (f64_of_key(sample).y & 0xfffffu) | 0x100000u;
    let words = vec3u(lower << (16u - below), (lower >> (8u + below)) | (upper << (24u - below)), upper >> below);
    return words * (u32(i32(~sample.y) >> 31u) | 1u);
}

fn total_of_tally(tally: Tally) -> Total {
    let low = i32(tally.x - (tally.y << 24u));
    let middle = i32(tally.y - (tally.z << 24u)) + (low >> 24u);
    let high = i32(tally.z) + (middle >> 24u);
    let second = ((low >> 17u) & 0x7f) | ((middle & 0xffffff) << 7u) | (high << 31u);
    return Total(vec2u(vec2(low << 15u, second)), vec2u(vec2(high >> 1u, high >> 31u)), 0u);
}
