// Writes a result and the number of samples that it stands for.

@group(0) @binding(3) var<storage, read_write> results: array<u32>;
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;

fn write_result(index: u32, bits: u32, cut: Cut) {
    results[params.results_at + index] = select(NAN, bits, cut.kept != 0u);
    if params.rule.counted != 0u {
        let all_count = (params.rule.median | params.rule.winsorized) != 0u && cut.kept != 0u;
        counts[params.counts_at + index] = select(cut.kept, cut.present, all_count);
    }
}
