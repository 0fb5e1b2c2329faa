// One segment that is too long for the GPU to hold, so that it comes a chunk at a time, several times over. The host
// finds both cuts from tallies of the keys, 16 bits to a pass. The last pass adds what lies between.

//#import codes/LongStep
//#import trim/parts/mean
//#import trim/parts/samples
//#import trim/parts/stored_digits

struct Params {
    len: u32,
    step: u32,
    // So many leading bits are known of the lowest and highest kept samples.
    known: u32,
    lowest_low: u32,
    lowest: u32,
    highest_low: u32,
    highest: u32,
    // How many samples equal to each of those are kept.
    low_copies: u32,
    high_copies: u32,
}

alias Kept = u32;

const NO_BIN = ~0u;

fn kept_range() -> Range {
    return Range(Sample(params.lowest_low, params.lowest), Sample(params.highest_low, params.highest));
}

fn bin_of(sample: Sample) -> u32 {
    let known = ~vec2u(low_bits(min(64u - params.known, 32u)), low_bits(32u - min(params.known, 32u)));
    // The low cut's tallies come first, and serve both cuts while they agree.
    let of_high = select(NO_BIN, 0x10000u, is_same(sample & known, kept_range().highest));
    let side = select(of_high, 0u, is_same(sample & known, kept_range().lowest));
    let next = select(sample.y, sample.x, params.known >= 32u) >> (16u - params.known % 32u);
    return select(side | (next & 0xffffu), NO_BIN, is_missing(sample));
}

// Equal samples in a row make one atomic, so that constant data is not slow.
fn tally(first: u32) {
    var bin = NO_BIN;
    var run = 0u;
    for (var i = 0u; i <= SHARE; i++) {
        let at = first + i * THREADS;
        var next = NO_BIN;
        if i < SHARE && at < params.len {
            next = bin_of(sample_at(params.samples_at + at));
        }
        if next != bin && bin != NO_BIN {
            atomicAdd(&shared_words[bin], run);
        }
        run = select(1u, run + 1u, next == bin);
        bin = next;
    }
}

fn add_inside(first: u32) {
    var digits: Digits;
    for (var at = first; at < min(first + SHARE * THREADS, params.len); at += THREADS) {
        let sample = sample_at(params.samples_at + at);
        if is_inside(kept_range(), sample) { add_number(&digits, number_in(sample)); }
    }
    share_digits(&digits, 0u);
}

fn add_kept(digits: ptr<function, Digits>, kept: Kept) {
    take_shared_digits(digits, kept);
}

fn kernel(group: u32, thread: u32) {
    let first = group * SHARE * THREADS + thread;
    if params.step == STEP_TALLY {
        tally(first);
    } else if params.step == STEP_ADD {
        add_inside(first);
    } else if first == 0u {
        write_mean(0u, full_cut(), kept_range(), spoiled(Total()), vec2u(params.low_copies, params.high_copies), 0u);
    }
}
