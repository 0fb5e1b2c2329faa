// Writes a result and the number of samples that it stands for.

//#import lib/floats
//#import trim/parts/rule

struct Params {
    counted: u32,
}

var<storage, read_write> results: array<u32>;
var<storage, read_write> counts: array<u32>;

fn write_result(index: u32, bits: u32, cut: Cut) {
    results[params.results_at + index] = select(NAN_BITS, bits, cut.kept != 0u);
    if params.counted != 0u {
        let all_count = params.rule.finish != FINISH_KEPT_MEAN && cut.kept != 0u;
        counts[params.counts_at + index] = select(cut.kept, cut.present, all_count);
    }
}
