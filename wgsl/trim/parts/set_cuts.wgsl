// What the rule keeps of a sorted set.

//#import trim/parts/rule
//#import trim/parts/sets
//#import trim/parts/sorted_runs

struct Params {
    // A set with a missing sample has no result.
    needs_all: u32,
    // Whether the samples can be missing, and whether `greatest` is counted: see rows.wgsl.
    has_gaps: u32,
    counts_greatest: u32,
}

var<storage, read> greatest: array<u32>;

// Of the set that has been entered.
fn cut_by_rule(index: u32) -> Cut {
    var present = set_len;
    if params.has_gaps != 0u { present = first_of(ABSENT, set_len); }
    if params.counts_greatest != 0u { present = min(present + greatest[index], set_len); }
    return cut_of(select(present, 0u, params.needs_all != 0u && present != set_len));
}
