// Writes a mean, exact and rounded once, and the number of samples that it stands for.

//#import lib/numbers
//#import lib/results
//#import trim/parts/rule

struct Params {
    result: Format,
    // Testing `result` instead costs the smallest networks 2%.
    gives_f32: u32,
    counted: u32,
}

var<storage, read_write> counts: array<u32>;

fn is_winsorized() -> bool {
    return params.rule.finish == FINISH_WINSORIZED_MEAN;
}

fn write_count(index: u32, cut: Cut) {
    if params.counted != 0u {
        let all_count = params.rule.finish != FINISH_KEPT_MEAN && cut.kept != 0u;
        counts[params.counts_at + index] = select(cut.kept, cut.present, all_count);
    }
}

// Nearly all results of f32 samples are f32, and those have shorter ways.
fn gives_f32() -> bool {
    return params.gives_f32 != 0u;
}

fn write_f32(index: u32, bits: u32) {
    atomicStore(&results[params.results_at + index], bits);
}

fn write_number(index: u32, number: Number) {
    store_raw_result(index, nearest(number, params.result));
}

// `count` is above zero.
fn write_quotient(index: u32, sum: Number, count: u32) {
    write_number(index, number_over(sum, count, params.result));
}
