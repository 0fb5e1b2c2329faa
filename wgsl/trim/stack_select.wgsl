// Deep stacks: a team of threads finds both cut values of a stack, a byte at a time from the top, and then adds what
// lies between them. Neighbouring threads belong to neighbouring stacks, whose samples lie side by side.

//#import trim/parts/samples
//#import trim/parts/stacks
//#import trim/parts/total

const TEAM = THREADS / STACKS;

// The search for one sample: it is number `rank` of the `ties` samples whose keys begin with `prefix`.
struct Search {
    prefix: i32,
    rank: u32,
    ties: u32,
}

// A counter serves the low search in its low half and the high search in its high half.
var<workgroup> bins: array<atomic<u32>, 256u * STACKS>;
// The NaNs that sort below every sample in the low half, and those above in the high half.
var<workgroup> missing: array<atomic<u32>, STACKS>;
var<workgroup> shares: array<u32, THREADS>;
var<workgroup> searches: array<array<Search, 2>, STACKS>;
var<workgroup> totals: array<Total, THREADS>;

var<private> team: u32;
var<private> member: u32;
// Slots are handled four at a time, because FXC is slow to make vectors of scalars. SLOTS and GROUP are multiples of 4.
var<private> quads: array<vec4i, SLOTS / 4u>;

// `key_of` for each, which is its own inverse.
fn flipped(bits: vec4i) -> vec4i {
    return bits ^ ((bits >> vec4(31u)) & vec4(0x7fffffff));
}

// `unpack_integer` for each.
fn unpack_integers(words: vec4u, indices: vec4u) -> vec4u {
    let packing = params.packing;
    let raw = (words >> ((indices << vec4(5u - packing.shift)) & vec4(31u))) & vec4(packing.mask);
    return bitcast<vec4u>(vec4f(vec4i(raw ^ vec4(packing.sign)) - i32(packing.sign)));
}

// Slots past the last frame get infinity, which sorts after every sample that is present and is not missing.
fn load_slots(start: u32, first_frame: u32) {
    let last = vec4(params.stacks.depth - 1u);
    let frames = first_frame + vec4(0u, 1u, 2u, 3u) * TEAM;
    var indices: array<vec4u, SLOTS / 4u>;
    var words: array<vec4u, SLOTS / 4u>;
    // No branch comes between the loads, so that they are all in flight at once.
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        let at = start + min(frames + i * 4u * TEAM, last) * params.stacks.inner;
        indices[i] = at;
        words[i] = vec4(word_of(at.x), word_of(at.y), word_of(at.z), word_of(at.w));
    }
    if params.packing.shift != 0u {
        //#unroll
        for (var i = 0u; i < SLOTS / 4u; i++) {
            words[i] = unpack_integers(words[i], indices[i]);
        }
    }
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        quads[i] = select(vec4(HIGHEST_KEY), flipped(vec4i(words[i])), frames + i * 4u * TEAM <= last);
    }
}

fn count_missing() {
    var least = quads[0];
    var most = least;
    //#unroll
    for (var i = 1u; i < SLOTS / 4u; i++) {
        least = min(least, quads[i]);
        most = max(most, quads[i]);
    }
    if any((least < vec4(LOWEST_KEY)) | (most > vec4(HIGHEST_KEY))) {
        var absent = vec4(0u);
        //#unroll
        for (var i = 0u; i < SLOTS / 4u; i++) {
            absent += vec4u(quads[i] < vec4(LOWEST_KEY)) + (vec4u(quads[i] > vec4(HIGHEST_KEY)) << vec4(16u));
        }
        atomicAdd(&missing[team], absent.x + absent.y + absent.z + absent.w);
    }
}

fn bin_at(byte: u32) -> u32 {
    return byte * STACKS + team;
}

// Counts the keys whose bits above `shift` are one of the 256 values from `low`, or from `high`.
fn count_bytes(shift: u32, low: i32, high: i32) {
    let low_amount = select(1u, 0x10001u, low == high);
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        let heads = quads[i] >> vec4(shift);
        let is_low = vec4u(heads - low) < vec4(256u);
        let bytes = min(vec4u(heads - low), vec4u(heads - high));
        //#unroll
        for (var j = 0u; j < 4u; j++) {
            if bytes[j] < 256u {
                atomicAdd(&bins[bin_at(bytes[j])], select(0x10000u, low_amount, is_low[j]));
            }
        }
    }
}

fn narrow(side: u32, search: Search, before: u32, own: array<u32, OWN_BINS>) {
    var rank = search.rank - extractBits(before, 16u * side, 16u);
    //#unroll
    for (var i = 0u; i < OWN_BINS; i++) {
        let ties = extractBits(own[i], 16u * side, 16u);
        if rank < ties {
            searches[team][side] = Search(search.prefix + i32(member * OWN_BINS + i), rank, ties);
        }
        rank -= ties;
    }
}

// Takes both searches one byte further and empties the bins. Their prefixes stand for bin 0.
fn choose_bytes(low: Search, high: Search) {
    var own: array<u32, OWN_BINS>;
    var share = 0u;
    //#unroll
    for (var i = 0u; i < OWN_BINS; i++) {
        own[i] = atomicExchange(&bins[bin_at(member * OWN_BINS + i)], 0u);
        share += own[i];
    }
    shares[member * STACKS + team] = share;
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < member; other++) {
        before += shares[other * STACKS + team];
    }
    narrow(0u, low, before, own);
    narrow(1u, high, before, own);
    workgroupBarrier();
}

fn plus_slots_between(so_far: Total, low: i32, high: i32, scale: f32) -> Total {
    var total = so_far;
    var group = 0.0;
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        let values = bitcast<vec4f>(flipped(quads[i]));
        let is_between = (vec4(low) < quads[i]) & (quads[i] < vec4(high));
        //#unroll
        for (var j = 0u; j < 4u; j++) {
            group = select(group, fma(values[j], scale, group), is_between[j]);
        }
        if 4u * (i + 1u) % GROUP == 0u {
            total = plus_group(total, group);
            group = 0.0;
        }
    }
    return carried(total);
}

fn kernel(group: u32, thread: u32) {
    team = thread % STACKS;
    member = thread / STACKS;
    let stack = group * STACKS + team;
    let start = stack_start(min(stack, params.stacks.count - 1u));
    for (var bin = thread; bin < 256u * STACKS; bin += THREADS) {
        atomicStore(&bins[bin], 0u);
    }
    if member == 0u {
        atomicStore(&missing[team], 0u);
    }
    workgroupBarrier();

    var cut: Cut;
    var low = Search(-128, 0u, 0u);
    var high = low;
    var total = Total();
    // Four passes count, and the fifth adds. A stack that fits the team's registers is loaded only once.
    for (var step = 0u; ; step++) {
        // Every thread goes round as often: FXC would take the barriers after a varying loop for varying too.
        for (var first = 0u; first < params.stacks.depth; first += SLOTS * TEAM) {
            if (step == 0u) | (params.stacks.depth > SLOTS * TEAM) {
                load_slots(start, first + member);
            }
            if step == 0u {
                count_missing();
            }
            if step < 4u {
                count_bytes(24u - 8u * step, low.prefix, high.prefix);
            } else {
                let scale = power_of_two(shift_of(Range(bits_of(low.prefix), bits_of(high.prefix))));
                total = plus_slots_between(total, low.prefix, high.prefix, scale);
            }
        }
        if step == 4u {
            break;
        }
        workgroupBarrier();
        if step == 0u {
            let absent = atomicLoad(&missing[team]);
            cut = cut_of(params.stacks.depth - (absent & 0xffffu) - (absent >> 16u));
            low.rank = min((absent & 0xffffu) + cut.low, params.stacks.depth - 1u);
            high.rank = low.rank + max(cut.kept, 1u) - 1u;
        }
        choose_bytes(low, high);
        low = searches[team][0];
        high = searches[team][1];
        low.prefix <<= select(8u, 0u, step == 3u);
        high.prefix <<= select(8u, 0u, step == 3u);
    }

    let range = Range(bits_of(low.prefix), bits_of(high.prefix));
    let scale = power_of_two(shift_of(range));
    totals[thread] = total;
    workgroupBarrier();
    if member == 0u && stack < params.stacks.count {
        for (var other = 1u; other < TEAM; other++) {
            total = plus_total(total, totals[other * STACKS + team]);
        }
        total = plus_copies(total, bitcast<f32>(range.lowest) * scale, low.ties - low.rank);
        total = plus_copies(total, bitcast<f32>(range.highest) * scale, high.rank + 1u);
        write_result(stack, statistic_of(total, range, cut), cut);
    }
}
