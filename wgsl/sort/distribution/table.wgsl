// One workgroup turns each entry's count of samples into its share of the quantiles: where that starts
// in the upper half of a word, and its width in the lower, both in units of 2^-16. It leaves the sort
// to the radix sort if keys have so many copies that they would crowd the cells, or if one would
// overflow its bucket.

//#import lib/scan
//#import sort/distribution/parts/survey

struct Params {
    // The table ends at so many 256ths.
    parts: u32,
    samples: u32,
    hit_slots: u32,
    batch_len: u32,
    // The most copies of a key, on average, with which this sort is the faster.
    copies: u32,
    // Of a key, or 0 for floats.
    integer_bits: u32,
}

var<storage, read_write> table: array<u32>;
var<storage, read_write> survey: array<vec4u>;

const RUN = ENTRIES / THREADS;

// Where integers outnumber the values in their range, a value has several cells, which its copies share by
// position. They must still fit a bucket.
fn bearable_copies(len: u32, shift: u32) -> f32 {
    let values = exp2(f32(params.integer_bits) - f32(shift) - 2.0);
    let dense = min(f32(params.copies) * f32(len) / values, f32(params.batch_len / 4u));
    return max(f32(params.copies), select(dense, 0.0, params.integer_bits == 0u));
}

fn is_crowded(len: u32, copies: f32) -> bool {
    let samples = f32(params.samples);
    // Of the pairs within a workgroup, one in len / copies is alike. Some 70% of those are noticed.
    let repeats = 0.7 * samples * f32(SAMPLES_A_GROUP / 2u) * copies / f32(max(len, 1u));
    // Copies that are neighbours share a cell in any case.
    let runs = samples - samples / f32(params.copies);
    return f32(table[REPEATS]) > min(repeats + 4.0, samples / 2.0) || f32(table[RUNS]) > runs;
}

// Whether a slot has more hits than chance explains, and nearly as many as a batch full of one key would bring.
fn has_common_key(len: u32, copies: f32) -> bool {
    let samples_a_key = f32(params.samples) / f32(max(len, 1u));
    let usual = f32(params.samples) / f32(params.hit_slots);
    let by_chance = 7.0 * sqrt(usual * (1.0 + samples_a_key * copies));
    let groups = f32(params.samples / SAMPLES_A_GROUP);
    let from_a_batch = groups * (1.0 - exp(-samples_a_key * f32(params.batch_len) / groups));
    return f32(table[MOST_HITS]) > usual + max(by_chance, 0.8 * from_a_batch);
}

fn kernel(group: u32, thread: u32) {
    if thread == 0u {
        let head = survey[0];
        let copies = bearable_copies(head.y, head.z);
        if is_crowded(head.y, copies) || has_common_key(head.y, copies) { survey[0] = head.yxzw; }
    }
    var counts: array<u32, RUN + 2u>;
    //#unroll
    for (var i = 0u; i < ENTRIES / THREADS; i++) {
        counts[i + 1u] = table[thread * RUN + i];
    }
    counts[0] = table[max(thread * RUN, 1u) - 1u];
    counts[RUN + 1u] = table[min(thread * RUN + RUN, ENTRIES - 1u)];
    // Too large a share costs little, and too small a one overflows a bucket. So an entry takes the
    // density of a denser neighbour, which may reach into it.
    var weights: array<u32, RUN>;
    var weight = 0u;
    //#unroll
    for (var i = 0u; i < ENTRIES / THREADS; i++) {
        weights[i] = max(counts[i], max(counts[i + 1u], counts[i + 2u]));
        weight += weights[i];
    }
    storageBarrier();
    let scanned = workgroup_scan(thread, weight);

    // For the keys that the sample missed, an eighth as much again is shared by all entries.
    let spare = scanned.total / (8u * ENTRIES) + 1u;
    let unit = ((params.parts << 24u) - 0x10000u) / (scanned.total + spare * ENTRIES);
    var before = (scanned.before + thread * RUN * spare) * unit;
    //#unroll
    for (var i = 0u; i < ENTRIES / THREADS; i++) {
        let after = before + (weights[i] + spare) * unit;
        table[thread * RUN + i] = (before & 0xffff0000u) | ((after >> 16u) - (before >> 16u));
        before = after;
    }
}
