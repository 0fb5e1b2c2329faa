// One segment that is too long for the GPU to hold, so that it comes a chunk at a time, three times over. The host
// finds both cuts from tallies of the keys' high halves and then their low halves. The third pass adds what lies between.

//#import codes/LongStep
//#import trim/parts/samples
//#import trim/parts/shared_total

struct Params {
    len: u32,
    step: u32,
    // As much as is known of the lowest and highest kept keys, counted from the lowest key of all.
    low: u32,
    high: u32,
    // How many samples with each of those keys are kept.
    low_copies: u32,
    high_copies: u32,
}

const NO_BIN = ~0u;

fn bin_of(bits: u32) -> u32 {
    let key = u32(key_of(bits)) ^ SIGN_BIT;
    if is_nan(bits) {
        return NO_BIN;
    }
    if params.step == STEP_TALLY_HIGH_HALVES {
        return key >> 16u;
    }
    // The low cut's tallies come first, and serve both cuts if their high halves agree.
    let side = select(select(NO_BIN, 0x10000u, key >> 16u == params.high), 0u, key >> 16u == params.low);
    return side | (key & 0xffffu);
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

fn total_inside(first: u32, range: Range, scale: f32) -> Total {
    var total = Total();
    for (var at = first; at < min(first + SHARE * THREADS, params.len); at += THREADS) {
        let bits = sample_at(params.samples_at + at);
        let inside = key_of(range.lowest) < key_of(bits) && key_of(bits) < key_of(range.highest);
        total = carried(plus_group(total, bitcast<f32>(select(0u, bits, inside)) * scale));
    }
    return total;
}

fn kernel(group: u32, thread: u32) {
    let first = group * SHARE * THREADS + thread;
    let range = Range(bits_of(i32(params.low ^ SIGN_BIT)), bits_of(i32(params.high ^ SIGN_BIT)));
    let scale = power_of_two(shift_of(range));
    if params.step == STEP_ADD {
        add_to_shared_total(0u, total_inside(first, range, scale));
    } else if params.step != STEP_FINISH {
        tally(first);
    } else if first == 0u {
        var total = plus_copies(carried(shared_total(0u)), bitcast<f32>(range.lowest) * scale, params.low_copies);
        total = plus_copies(total, bitcast<f32>(range.highest) * scale, params.high_copies);
        write_result(0u, statistic_of(total, range, full_cut()), full_cut());
    }
}
