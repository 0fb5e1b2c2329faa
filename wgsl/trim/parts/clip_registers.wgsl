// The estimated round of clipping for a stack so shallow that looking at every slot costs less than a search.

//#import trim/parts/bitonic
//#import trim/parts/clip_estimate
//#import trim/parts/stack_slots
//#import trim/parts/total_f32

const LARGEST_FINITE = 0x7f7fffffu;

fn sample_ranked(rank: u32) -> Sample {
    return sample_of_slot(slot_at(rank));
}

// The samples, with the nearest finite number for each that is infinite or missing.
var<private> bounded: array<Sample, SLOTS>;

fn bound_slots() {
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        bounded[i] = sample_of_slot(clamp(slots[i], slot_of(LARGEST_FINITE | SIGN_BIT), slot_of(LARGEST_FINITE)));
    }
}

fn members_of(run: vec2u) -> u32 {
    return (1u << run.y) - (1u << run.x);
}

fn total_of_slots(run: vec2u, scale: i32) -> Total {
    var total = Total();
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        total = plus(total, select(0u, bounded[i], (members_of(run) & (1u << i)) != 0u), scale);
    }
    return total;
}

// The ranks of the samples that equal this one.
fn ties_of(sample: Sample) -> vec2u {
    let keys = select(vec2(slot_of(sample)), vec2(slot_of(SIGN_BIT), slot_of(0u)), is_zero_float(sample));
    var ties = vec2u();
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        ties += vec2u(vec2(slots[i] < keys.x, slots[i] <= keys.y));
    }
    return ties;
}

// Distances from the median fall and then rise, so one merge sorts them.
fn twice_mad_of(distances: array<f32, SLOTS>, members: u32, len: u32, median: f32) -> f32 {
    var sizes: array<i32, SLOTS>;
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        sizes[i] = select(LAST_SLOT_KEY, i32(size_bits(distances[i] - median)), (members & (1u << i)) != 0u);
    }
    sizes = merged(sizes);
    var middles = vec2(sizes[0]);
    //#unroll
    for (var i = 0u; i < SLOTS / 2u; i++) {
        middles = select(middles, vec2(sizes[i + 1u]), vec2u(len) > 2u * i + vec2u(2u, 1u));
    }
    return bitcast<f32>(middles.x) + bitcast<f32>(middles.y);
}

// As `estimate_passing`.
fn count_passing(run: vec2u, finite: vec2u, middles: Range, passing: ptr<function, vec2u>) -> bool {
    let ends = range_of(run);
    let frame = frame_of(ends, middles);
    let len = run.y - run.x;
    let members = members_of(run);
    var distances: array<f32, SLOTS>;
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        distances[i] = distance_from(frame.origin, bounded[i], frame.zoom);
    }
    var sums = vec2f();
    if needs_means() {
        //#unroll
        for (var i = 0u; i < SLOTS; i++) {
            let distance = select(0.0, distances[i], (members & (1u << i)) != 0u);
            sums += vec2f(distance, distance * distance);
        }
    }
    var twice_mad = 0.0;
    if params.clip.by_mad != 0u { twice_mad = twice_mad_of(distances, members, len, frame.median); }
    let estimate = estimate_of(frame, len, sums / f32(len), twice_mad);
    if !estimate.has_spread {
        *passing = ties_of(frame.origin);
        return is_flat(ends, min((*passing).y, run.y) - max((*passing).x, run.x) > len / 2u);
    }

    var below = vec2f();
    var nearest = abs(distances[0] - estimate.bounds);
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        below += vec2f(vec2f(distances[i]) < estimate.bounds);
        nearest = min(nearest, abs(distances[i] - estimate.bounds));
    }
    *passing = clamp(vec2u(below), finite.xx, finite.yy);
    var is_in_range = size_bits(max(estimate.reaches.x, estimate.reaches.y)) < LARGEST_SURE;
    if !is_in_range {
        let outmost = range_of(finite);
        is_in_range = size_bits(distance_from(outmost.lowest, outmost.highest, frame.zoom)) < LARGEST_SURE;
    }
    return frame.is_sure & is_in_range & all(nearest > estimate.margins);
}
