// Deep stacks: a team of threads finds both cut values of a stack, a byte at a time from the top, and then adds what
// lies between them. Neighbouring threads belong to neighbouring stacks, whose samples lie side by side.

//#import trim/parts/mean
//#import trim/parts/samples
//#import trim/parts/shared_digits
//#import trim/parts/stacks
//#if ANY_TYPE
//#import trim/parts/select_any
//#else
//#import trim/parts/select_f32
//#endif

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
var<workgroup> totals: array<Total, THREADS / 2u>;

var<private> team: u32;
var<private> member: u32;
// Slots are handled four at a time, because FXC is slow to make vectors of scalars.
var<private> quads: array<vec4i, SLOTS / 4u>;

fn bin_at(byte: u32) -> u32 {
    return byte * STACKS + team;
}

// Counts the keys whose bits down to this step's byte are one of the 256 values from `low`, or from `high`. From the
// fifth step those are of the lower word, and the upper must be the one that was found.
fn count_bytes(step: u32, low: i32, high: i32, uppers: vec2i) {
    let shift = vec4(24u - 8u * (step % 4u));
    let low_amount = select(1u, 0x10001u, (low == high) & (uppers.x == uppers.y));
    //#unroll
    for (var i = 0u; i < SLOTS / 4u; i++) {
        var from_low = vec4u((quads[i] >> shift) - low);
        var from_high = vec4u((quads[i] >> shift) - high);
//#if ANY_TYPE
        if step >= 4u {
            from_low = select(vec4(256u), vec4u((lowers[i] >> shift) - low), quads[i] == vec4(uppers.x));
            from_high = select(vec4(256u), vec4u((lowers[i] >> shift) - high), quads[i] == vec4(uppers.y));
        }
//#endif
        let is_low = from_low < vec4(256u);
        let bytes = min(from_low, from_high);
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

// The sum of the members whose quick totals are exact. The others leave digits in the bins, which are empty by then.
alias Kept = Number;

fn add_to_shared(at: u32, amount: u32) -> u32 {
    return atomicAdd(&bins[at], amount);
}

fn add_kept(digits: ptr<function, Digits>, kept: Kept) {
    take_shared_digits(digits, team);
    add_long_number(digits, kept);
}

fn share_inside(start: u32, range: Range) {
    var digits: Digits;
    for (var frame = member; frame < params.stacks.depth; frame += TEAM) {
        let sample = sample_at(start + frame * params.stacks.inner);
        if is_inside(range, sample) { add_number(&digits, number_in(sample)); }
    }
    share_digits(&digits, team);
}

// Only the first member gets it. Going by halves saves workgroup memory, and so leaves room for another workgroup.
fn team_total(own: Total, thread: u32) -> Total {
    var total = own;
    if member >= TEAM / 2u { totals[thread - THREADS / 2u] = total; }
    workgroupBarrier();
    if member < TEAM / 2u { totals[thread] = plus_total(total, totals[thread]); }
    workgroupBarrier();
    if member == 0u {
        total = Total();
        for (var other = team; other < THREADS / 2u; other += STACKS) {
            total = plus_total(total, totals[other]);
        }
    }
    return total;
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
    var uppers = vec2i();
    var total = Total();
    let steps = search_steps();
    // After the steps that count, one more adds f32. A stack that fits the team's registers is loaded only once.
    for (var step = 0u; step < steps + u32(!ANY_TYPE && is_mean()); step++) {
        // Every thread goes round as often: FXC would take the barriers after a varying loop for varying too.
        for (var first = 0u; first < params.stacks.depth; first += SLOTS * TEAM) {
            if (step == 0u) | (params.stacks.depth > SLOTS * TEAM) {
                load_slots(start, first + member);
            }
            if step == 0u {
                count_missing();
            }
            if step < steps {
                count_bytes(step, low.prefix, high.prefix, uppers);
            } else {
//#if !ANY_TYPE
                total = plus_slots_inside(total, Range(bits_of(low.prefix), bits_of(high.prefix)));
//#endif
            }
        }
        if step == steps {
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
        if step == 3u && steps == 8u {
            uppers = vec2i(low.prefix, high.prefix);
            low.prefix = -128;
            high.prefix = -128;
        } else if step + 1u < steps {
            low.prefix <<= 8u;
            high.prefix <<= 8u;
        }
    }

    let range = Range(found(low.prefix, uppers.x), found(high.prefix, uppers.y));
    let scale = scale_of(range);
//#if ANY_TYPE
    for (var frame = member; cut.kept > 2u && frame < params.stacks.depth; frame += TEAM) {
        let sample = sample_at(start + frame * params.stacks.inner);
        if is_inside(range, sample) { total = plus(total, sample, scale); }
    }
//#endif
    if is_mean() {
        if !is_exact(total, scale) && needs_sum(range) {
            share_inside(start, range);
            total = spoiled(Total());
        }
        total = team_total(total, thread);
    }
    if member == 0u && stack < params.stacks.count {
        write_mean(stack, cut, range, total, vec2u(low.ties - low.rank, high.rank + 1u), number_of_total(total, scale));
    }
}
