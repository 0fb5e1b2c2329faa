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

const ROWS = THREADS / 32u;

var<workgroup> counters: array<atomic<u32>, ROWS * DIGITS>;
var<workgroup> subgroup_totals: array<vec2u, THREADS / SMALLEST_SUBGROUP>;

//#if ONE_WORD_BALLOTS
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

// Replaces each digit by its slot in the ordered tile, and fills `digit_shifts`.
fn rank_digits(worker: Worker, stride: u32, counts: DigitCounts, slots: ptr<function, Words>) {
    let thread = worker.thread;
    //#unroll
    for (var i = 0u; i < 8u; i++) {
        atomicStore(&counters[i * THREADS + thread], 0u);
    }
    let own_counts = vec2u(counts.tile, counts.line);
    var starts = subgroupInclusiveAdd(own_counts);
    if worker.lane == stride - 1u { subgroup_totals[worker.subgroup] = starts; }
    workgroupBarrier();

    starts -= own_counts;
    if thread < DIGITS {
        for (var earlier = 0u; earlier < worker.subgroup; earlier++) {
            starts += subgroup_totals[earlier];
        }
        digit_shifts[thread] = starts.y + counts.earlier - starts.x;
    }

    let turns = max(32u / stride, 1u);
    let row = worker.subgroup / turns * DIGITS;
    let everyone = lanes_where(true);
    let below = lanes_below(worker.lane);
    for (var turn = 0u; turn < turns; turn++) {
        if worker.subgroup % turns == turn {
            //#unroll
            for (var i = 0u; i < ITEMS; i++) {
                let digit = (*slots)[i];
                var alike = everyone;
                //#unroll
                for (var bit = 0u; bit < 8u; bit++) {
                    let is_set = (digit & (1u << bit)) != 0u;
                    alike &= lanes_where(is_set) ^ Lanes(select(ALL_BITS, 0u, is_set));
                }
                let ahead = count_lanes(alike & below);
                let leader = highest_lane(alike);
                var counted = 0u;
                if worker.lane == leader { counted = atomicAdd(&counters[row + digit], ahead + 1u); }
                (*slots)[i] = ((subgroupShuffle(counted, leader) + ahead) << 8u) | digit;
            }
        }
        workgroupBarrier();
    }

    if thread < DIGITS {
        var start = starts.x;
        //#unroll
        for (var i = 0u; i < THREADS / 32u; i++) {
            let counted = atomicLoad(&counters[i * DIGITS + thread]);
            atomicStore(&counters[i * DIGITS + thread], start);
            start += counted;
        }
    }
    workgroupBarrier();
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        (*slots)[i] = atomicLoad(&counters[row + ((*slots)[i] & 255u)]) + ((*slots)[i] >> 8u);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) reported_size: u32,
) {
    let size = select(reported_size, 32u, SMALLEST_SUBGROUP == 32u && ONE_WORD_BALLOTS);
    let thread = subgroup * size + lane;
    scatter(group_index(id, grid), Worker(thread, subgroup * size * ITEMS + lane, subgroup, lane), size);
}
