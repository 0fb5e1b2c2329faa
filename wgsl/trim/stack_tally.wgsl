// Very deep stacks, each shared among many workgroups. Both cuts are found from tallies of the keys, a few bits to a
// pass, and a last pass adds what lies between. The samples may come a chunk at a time, once for each pass.

//#import codes/TallyStep
//#import trim/parts/between
//#import trim/parts/mean
//#import trim/parts/reading
//#import trim/parts/stacks
//#import trim/parts/stored_digits

struct Params {
    step: u32,
    first_stack: u32,
    // So many leading bits are known of the lowest and highest kept samples, and a pass tallies `digit_bits` more.
    known: u32,
    digit_bits: u32,
    // A workgroup takes SHARE samples a thread, from one stack or from as many as it has sets of bins.
    bundle_shift: u32,
    bundles: u32,
}

// Three records of four words for each stack: its two searches and its Cut. Then for each stack the tallies of the low
// cut and those of the high. The first serve both while the two agree.
var<storage, read_write> tallies: array<atomic<u32>>;

var<workgroup> bins: array<atomic<u32>, BINS>;

alias Kept = u32;

const NO_BIN = ALL_BITS;

// The sample sought is number `rank` of the `ties` whose keys begin with `prefix`.
struct Search {
    prefix: vec2u,
    rank: u32,
    ties: u32,
}

fn tallies_from(at: u32) -> vec4u {
    return vec4u(atomicLoad(&tallies[at]), atomicLoad(&tallies[at + 1u]), atomicLoad(&tallies[at + 2u]), atomicLoad(&tallies[at + 3u]));
}

fn first_tally(stack: u32) -> u32 {
    return 12u * params.stacks.count + (stack << (params.digit_bits + 1u));
}

fn store_record(stack: u32, record: u32, words: vec4u) {
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        atomicStore(&tallies[12u * stack + 4u * record + i], words[i]);
    }
}

fn search_of(stack: u32, side: u32) -> Search {
    let words = select(tallies_from(12u * stack + 4u * side), vec4u(), params.known == 0u);
    return Search(words.xy, words.z, words.w);
}

fn kept_range(stack: u32) -> Range {
    return Range(sample_of_pair(search_of(stack, 0u).prefix), sample_of_pair(search_of(stack, 1u).prefix));
}

fn bin_of(key: vec2u, low: vec2u, high: vec2u) -> u32 {
    let known = key & ~pair_lowered(vec2u(ALL_BITS), params.known);
    let side = select(select(NO_BIN, 1u << params.digit_bits, all(known == high)), 0u, all(known == low));
    return side | (pair_lowered(key, 64u - params.known - params.digit_bits).x & low_bits(params.digit_bits));
}

// A thread's samples: SHARE frames of one stack, a step apart.
struct Share {
    stack: u32,
    start: u32,
    first_frame: u32,
    step: u32,
    end: u32,
}

fn share_at(group: u32, thread: u32) -> Share {
    let chunk = group / params.bundles;
    let stack = ((group - chunk * params.bundles) << params.bundle_shift) + (thread & low_bits(params.bundle_shift));
    let step = THREADS >> params.bundle_shift;
    let end = select(0u, min((chunk + 1u) * SHARE * step, params.stacks.depth), stack < params.stacks.count);
    let own = min(stack, params.stacks.count - 1u);
    return Share(own, stack_start(params.first_stack + own), chunk * SHARE * step + (thread >> params.bundle_shift), step, end);
}

fn tally(share: Share, thread: u32) {
    let copies = BINS >> (params.digit_bits + 1u);
    for (var bin = 0u; bin < BINS; bin += THREADS) {
        atomicStore(&bins[bin + thread], 0u);
    }
    workgroupBarrier();
    let low = search_of(share.stack, 0u).prefix;
    let high = search_of(share.stack, 1u).prefix;
    // Every thread goes round as often, for FXC's sake.
    for (var first = 0u; first < SHARE; first += 4u) {
        var found = vec4u();
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let frame = share.first_frame + (first + i) * share.step;
            let within = min(frame, params.stacks.depth - 1u);
            let reading = reading_at(share.start + within * params.stacks.inner, within);
            found[i] = select(NO_BIN, bin_of(key_pair(reading.sample), low, high), (frame < share.end) & !reading.is_missing);
        }
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            if found[i] != NO_BIN { atomicAdd(&bins[found[i] * copies + (thread & (copies - 1u))], 1u); }
        }
    }
    workgroupBarrier();
    for (var bin = 0u; bin < BINS; bin += THREADS) {
        let count = atomicLoad(&bins[bin + thread]);
        if count != 0u { atomicAdd(&tallies[first_tally(share.stack) + (bin + thread) / copies], count); }
    }
}

fn choose(stack: u32) {
    let first = first_tally(stack);
    let digits = 1u << params.digit_bits;
    var ranks = vec2u(search_of(stack, 0u).rank, search_of(stack, 1u).rank);
    if params.known == 0u {
        var present = vec4u();
        for (var digit = 0u; digit < digits; digit += 4u) {
            present += tallies_from(first + digit);
        }
        let cut = cut_of(present.x + present.y + present.z + present.w);
        store_record(stack, 2u, vec4u(cut.present, cut.low, cut.kept, 0u));
        ranks = vec2u(cut.low, cut.low + max(cut.kept, 1u) - 1u);
    }
    let agree = all(search_of(stack, 0u).prefix == search_of(stack, 1u).prefix);
    for (var side = 0u; side < 2u; side++) {
        var search = search_of(stack, side);
        var rank = select(ranks.x, ranks.y, side == 1u);
        var chosen = 0u;
        for (var digit = 0u; digit < digits; digit += 4u) {
            let four = tallies_from(first + select(side * digits, 0u, agree) + digit);
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                if rank < four[i] {
                    chosen = digit + i;
                    search = Search(search.prefix, rank, four[i]);
                }
                rank -= four[i];
            }
        }
        let placed = raised(vec4u(chosen, 0u, 0u, 0u), 64u - params.known - params.digit_bits).xy;
        store_record(stack, side, vec4u(search.prefix | placed, search.rank, search.ties));
    }
}

fn add_inside(share: Share) {
    var digits: Digits;
    let range = kept_range(share.stack);
    for (var frame = share.first_frame; frame < share.end; frame += share.step) {
        let sample = reading_at(share.start + frame * params.stacks.inner, frame).sample;
        if is_inside(range, sample) { add_number(&digits, number_in(sample)); }
    }
    share_digits(&digits, share.stack);
}

fn add_kept(digits: ptr<function, Digits>, stack: Kept) {
    take_shared_digits(digits, stack);
}

fn finish(stack: u32) {
    let given = tallies_from(12u * stack + 8u);
    let cut = Cut(given.x, given.y, given.z);
    if params.rule.finish == FINISH_LINEAR && cut.kept != 0u {
        write_count(stack, cut);
        write_quotient(stack, between(kept_range(stack), cut, true), 1u);
        return;
    }
    let low = search_of(stack, 0u);
    write_mean(stack, cut, kept_range(stack), spoiled(Total()), vec2u(low.ties - low.rank, search_of(stack, 1u).rank + 1u), stack);
}

fn kernel(group: u32, thread: u32) {
    let stack = group * THREADS + thread;
    if params.step == STEP_TALLY {
        tally(share_at(group, thread), thread);
    } else if params.step == STEP_ADD {
        add_inside(share_at(group, thread));
    } else if stack < params.stacks.count {
        if params.step == STEP_CHOOSE { choose(stack); } else { finish(stack); }
    }
}
