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

// Distances are from the lower middle sample, and zoomed so that the survivors' extent is about 1.
struct Frame {
    origin: Sample,
    zoom: f32,
    median: f32,
    is_sure: bool,
}

fn frame_of(ends: Range, middles: Range) -> Frame {
    let extent = max(size_bits(distance_from(ends.lowest, ends.highest, 1.0)), params.estimated.z) >> 23u;
    let zoom = power_of_two(127 - i32(clamp(extent, 67u, 250u)));
    return Frame(middles.lowest, zoom, 0.5 * distance_from(middles.lowest, middles.highest, zoom), extent <= 250u);
}

fn needs_means() -> bool {
    return params.clip.by_mad == 0u || params.clip.around_mean != 0u;
}

// Whether both bounds are exactly the origin.
fn is_flat(ends: Range, has_no_mad: bool) -> bool {
    let is_robust = (params.clip.by_mad != 0u) & (params.clip.around_mean == 0u);
    return (params.estimated.z == 0u) & ((ends.lowest == ends.highest) | (is_robust & has_no_mad));
}

// The lower and the upper bound, how far each is from the centre, and how wrong it may be.
struct Estimate {
    bounds: vec2f,
    reaches: vec2f,
    margins: vec2f,
    has_spread: bool,
}

// `means` count only if they are needed, and `twice_mad` only for clipping by it.
fn estimate_of(frame: Frame, len: u32, means: vec2f, twice_mad: f32) -> Estimate {
    let centre = select(frame.median, means.x, params.clip.around_mean != 0u);
    var spread = select(sqrt(max(means.y - means.x * means.x, 0.0)), 0.74130111 * twice_mad, params.clip.by_mad != 0u);
    spread = max(spread, bitcast<f32>(params.estimated.z) * frame.zoom);
    // How many roundings an error may gather, and the size of what is rounded.
    let roundings = 8u + select(0u, min(len, 32u) + len / 32u, needs_means());
    let size = 2.0 * sqrt(means.y);
    let reaches = spread * bitcast<vec2f>(params.estimated.xy);
    let margins = 0x1p-23f * f32(roundings) * (2.0 * reaches + (size + abs(centre) + spread));
    return Estimate(centre + vec2f(-reaches.x, reaches.y), reaches, margins, size_bits(spread) >= SMALLEST_SURE);
}

// Whether `passing` is certain.
fn estimate_passing(run: vec2u, finite: vec2u, middles: Range, typical: Typical, passing: ptr<function, vec2u>) -> bool {
    let ends = range_of(run);
    let frame = frame_of(ends, middles);
    let origin = frame.origin;
    var means = vec2f();
    if needs_means() { means = estimated_means(run, origin, frame.zoom); }
    let from_median = abs(vec2f(distance_from(origin, typical.samples.lowest, frame.zoom), distance_from(origin, typical.samples.highest, frame.zoom)) - frame.median);
    let estimate = estimate_of(frame, run.y - run.x, means, from_median.x + from_median.y);
    let is_on_origin = is_flat(ends, all(vec3u(middles.highest, typical.samples.lowest, typical.samples.highest) == vec3u(origin)));
    var is_sure = frame.is_sure & (is_on_origin | estimate.has_spread);

    for (var side = 0u; side < 2u; side++) {
        let is_upper = side == 1u;
        let bound = select(estimate.bounds.x, estimate.bounds.y, is_upper);
        var hunt = hunt_from(select(run.x, run.y - 1u, is_upper), finite);
        while hunt.span.x < hunt.span.y {
            let sample = sample_ranked(hunt.next);
            let distance = distance_from(origin, sample, frame.zoom);
            let is_on_both = is_on_origin & (sample == origin);
            let is_in_range = min(size_bits(distance), size_bits(select(estimate.reaches.x, estimate.reaches.y, is_upper))) < LARGEST_SURE;
            is_sure &= is_on_both | (is_in_range & (abs(distance - bound) > select(estimate.margins.x, estimate.margins.y, is_upper)));
            hunt = hunted(hunt, select(distance > bound, !is_upper, is_on_both));
        }
        *passing = vec2u((*passing).y, hunt.span.x);
    }
    return is_sure;
}
