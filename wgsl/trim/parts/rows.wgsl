// Writes samples to scratch for sorting.

//#import trim/parts/sample

struct Params {
    counts_greatest: u32,
}

var<storage, read_write> rows: array<Sample>;
// For each set, the samples that are present though they tie with a missing one: the greatest integers of 64 bits.
var<storage, read_write> greatest: array<atomic<u32>>;

fn is_greatest(sample: Sample) -> bool {
    return (params.counts_greatest != 0u) & is_same(sample, MISSING);
}
