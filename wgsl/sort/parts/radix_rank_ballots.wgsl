// Ranks a tile's digits with subgroup ballots, at any subgroup size.
//
// A subgroup owns a contiguous stripe. Eight ballots give the lanes that share a digit; the highest
// of them bumps the stripe's counter. There is a row of counters for every 32 threads, so narrower
// subgroups share a row and take turns.

struct Worker {
    thread: u32,
    first: u32,
    subgroup: u32,
    lane: u32,
}

// The counters first, and the exchange afterwards: less workgroup memory lets more tiles run at once.
var<workgroup> words: array<atomic<u32>, TILE>;

fn put(slot: u32, word: u32) {
    atomicStore(&words[slot], word);
}

fn take(slot: u32) -> u32 {
    return atomicLoad(&words[slot]);
}

//#if !LANES_ANY
alias Lanes = u32;

fn lanes_where(condition: bool) -> Lanes {
    return subgroupBallot(condition).x;
}

fn lanes_below(lane: u32) -> Lanes {
    return (1u << lane) - 1u;
}

fn count_lanes(lanes: Lanes) -> u32 {
    return countOneBits(lanes);
}

fn highest_lane(lanes: Lanes) -> u32 {
    return firstLeadingBit(lanes);
}
//#else
alias Lanes = vec4u;

const WORD_STARTS = vec4u(0u, 32u, 64u, 96u);

fn lanes_where(condition: bool) -> Lanes {
    return subgroupBallot(condition);
}

fn lanes_below(lane: u32) -> Lanes {
    let bits = max(vec4u(lane), WORD_STARTS) - WORD_STARTS;
    return vec4u(low_bits(bits.x), low_bits(bits.y), low_bits(bits.z), low_bits(bits.w));
}

fn count_lanes(lanes: Lanes) -> u32 {
    return dot(countOneBits(lanes), vec4u(1u));
}

fn highest_lane(lanes: Lanes) -> u32 {
    let highest = select(vec4u(), firstLeadingBit(lanes) + WORD_STARTS, lanes != vec4u());
    return max(max(highest.x, highest.y), max(highest.z, highest.w));
}
//#endif

fn lanes_alike(digit: u32, everyone: Lanes) -> Lanes {
    var alike = everyone;
    //#unroll
    for (var bit = 0u; bit < 8u; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        alike &= lanes_where(is_set) ^ Lanes(select(ALL_BITS, 0u, is_set));
    }
    return alike;
}

// Replaces each digit by its slot in the ordered tile, and fills `digit_shifts`.
fn rank_digits(worker: Worker, stride: u32, counts: DigitCounts, slots: ptr<function, Words>) {
    let thread = worker.thread;
    //#unroll
    for (var i = 0u; i < 8u; i++) {
        put(i * THREADS + thread, 0u);
    }
    workgroupBarrier();

    let turns = max(32u / stride, 1u);
    let row = worker.subgroup / turns * DIGITS;
    let everyone = lanes_where(true);
    let below = lanes_below(worker.lane);
    var starts = vec2u();
    for (var turn = 0u; turn < turns; turn++) {
        if worker.subgroup % turns == turn {
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                let digit = (*slots)[i];
                let alike = lanes_alike(digit, everyone);
                let ahead = count_lanes(alike & below);
                let leader = highest_lane(alike);
                var counted = 0u;
                if worker.lane == leader { counted = atomicAdd(&words[row + digit], ahead + 1u); }
                // The rank within the stripe, above the counter that will hold the stripe's start.
                (*slots)[i] = ((subgroupShuffle(counted, leader) + ahead) << 16u) + row + digit;
            }
            // Until the shifts are known, their array holds each subgroup's totals.
            let own_counts = vec2u(counts.tile, counts.line);
            starts = subgroupInclusiveAdd(own_counts);
            if worker.lane == stride - 1u && thread < DIGITS {
                digit_shifts[2u * worker.subgroup] = starts.x;
                digit_shifts[2u * worker.subgroup + 1u] = starts.y;
            }
            starts -= own_counts;
        }
        workgroupBarrier();
    }

    if thread < DIGITS {
        for (var earlier = 0u; earlier < worker.subgroup; earlier++) {
            starts += vec2u(digit_shifts[2u * earlier], digit_shifts[2u * earlier + 1u]);
        }
        var counted: array<u32, THREADS / 32u>;
        //#unroll
        for (var i = 0u; i < THREADS / 32u; i++) {
            counted[i] = take(i * DIGITS + thread);
        }
        var start = starts.x;
        //#unroll
        for (var i = 0u; i < THREADS / 32u; i++) {
            put(i * DIGITS + thread, start);
            start += counted[i];
        }
    }
    workgroupBarrier();
    if thread < DIGITS { digit_shifts[thread] = starts.y + counts.earlier - starts.x; }
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        (*slots)[i] = take((*slots)[i] & 0xffffu) + ((*slots)[i] >> 16u);
    }
    workgroupBarrier();
}

fn kernel(group: u32, subgroup: u32, lane: u32, reported_size: u32) {
    let size = select(reported_size, 32u, LANES_EXACTLY32);
    let thread = subgroup * size + lane;
    scatter(group, Worker(thread, subgroup * size * ITEMS + lane, subgroup, lane), size);
}
