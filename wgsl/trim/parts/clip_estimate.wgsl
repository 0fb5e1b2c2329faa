// A round of clipping in f32, whose bits differ between drivers. It counts only where no sample lies within its error of
// a bound, and so decides as the exact bounds would.

//#import trim/parts/clip

struct Params {
    // Three f32: the two sigmas, at most 2^80, and the floor, which is 0 or at least 2^-110.
    estimated: vec3u,
}

// In units of the survivors' extent. A reach from 2^39 may stand for a larger one, and below 2^-40 a spread may come from
// squares that were flushed.
const LARGEST_SURE = 166u << 23u;
const SMALLEST_SURE = 87u << 23u;

fn size_bits(value: f32) -> u32 {
    return bitcast<u32>(value) & ~SIGN_BIT;
}

// Hidden from the driver, which could otherwise add samples first and take the origins away after.
fn distance_from(origin: Sample, sample: Sample, zoom: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(bitcast<f32>(sample) - bitcast<f32>(origin)) ^ params.zero) * zoom;
}

// The means of the distances and of their squares. Adding by 32s keeps their error small.
fn estimated_means(run: vec2u, origin: Sample, zoom: f32) -> vec2f {
    var sums = vec2f();
    for (var start = run.x; start < run.y; start += 32u) {
        var part = vec2f();
        for (var first = start; first < min(start + 32u, run.y); first += 4u) {
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                let sample = select(origin, sample_ranked(min(first + i, run.y - 1u)), first + i < run.y);
                let distance = distance_from(origin, sample, zoom);
                part += vec2f(distance, distance * distance);
            }
        }
        sums += part;
    }
    return sums / f32(run.y - run.x);
}

// Whether `passing` is certain.
fn estimate_passing(run: vec2u, finite: vec2u, middles: Range, typical: Typical, passing: ptr<function, vec2u>) -> bool {
    let clip = params.clip;
    let origin = middles.lowest;
    let ends = range_of(run);
    let extent = max(size_bits(distance_from(ends.lowest, ends.highest, 1.0)), params.estimated.z) >> 23u;
    let zoom = power_of_two(127 - i32(clamp(extent, 67u, 250u)));

    var centre = 0.5 * distance_from(origin, middles.highest, zoom);
    var spread = 0.0;
    var is_flat = ends.lowest == ends.highest;
    if clip.by_mad != 0u {
        let distances = vec2f(distance_from(origin, typical.samples.lowest, zoom), distance_from(origin, typical.samples.highest, zoom));
        spread = 0.74130111 * (abs(distances.x - centre) + abs(distances.y - centre));
        is_flat = all(vec3u(middles.highest, typical.samples.lowest, typical.samples.highest) == vec3u(origin));
    }
    // How many roundings an error may gather, and the size of what is rounded.
    var roundings = 8u;
    var size = 0.0;
    if clip.by_mad == 0u || clip.around_mean != 0u {
        let means = estimated_means(run, origin, zoom);
        centre = select(centre, means.x, clip.around_mean != 0u);
        spread = select(spread, sqrt(max(means.y - means.x * means.x, 0.0)), clip.by_mad == 0u);
        roundings += min(run.y - run.x, 32u) + (run.y - run.x) / 32u;
        size = 2.0 * sqrt(means.y);
    }
    spread = max(spread, bitcast<f32>(params.estimated.z) * zoom);
    is_flat &= (params.estimated.z == 0u) & ((clip.around_mean == 0u) | (ends.lowest == ends.highest));
    var is_sure = (extent <= 250u) & (is_flat | (size_bits(spread) >= SMALLEST_SURE));

    for (var side = 0u; side < 2u; side++) {
        let is_upper = side == 1u;
        let reach = spread * bitcast<f32>(select(params.estimated.x, params.estimated.y, is_upper));
        let bound = centre + select(-reach, reach, is_upper);
        let margin = 0x1p-23f * f32(roundings) * (2.0 * reach + size + abs(centre) + spread);
        var hunt = hunt_from(select(run.x, run.y - 1u, is_upper), finite);
        while hunt.span.x < hunt.span.y {
            let sample = sample_ranked(hunt.next);
            let distance = distance_from(origin, sample, zoom);
            let is_on_both = is_flat & (sample == origin);
            is_sure &= is_on_both | ((min(size_bits(distance), size_bits(reach)) < LARGEST_SURE) & (abs(distance - bound) > margin));
            hunt = hunted(hunt, select(distance > bound, !is_upper, is_on_both));
        }
        *passing = vec2u((*passing).y, hunt.span.x);
    }
    return is_sure;
}
