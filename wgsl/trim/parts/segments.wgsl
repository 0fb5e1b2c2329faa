// Sorted segments, given by offsets or all of one length. The kept run of a long segment is added in whole blocks of
// BLOCK positions, side by side, into a total that is filed under the first of those blocks.

//#import trim/parts/shared_total
//#import trim/parts/sorted_runs

struct Params {
    segments: u32,
    samples: u32,
    // The length of every segment, or 0 if there are offsets.
    row_len: u32,
    // A segment with a missing sample has no result.
    needs_all: u32,
}

var<storage, read> offsets: array<u32>;

struct Run {
    cut: Cut,
    start: u32,
    end: u32,
    // The blocks that lie wholly inside; there are none unless first_block < end_block.
    first_block: u32,
    end_block: u32,
}

fn offset_of(segment: u32) -> u32 {
    if params.row_len != 0u {
        return segment * params.row_len;
    }
    return min(offsets[params.offsets_at + segment], params.samples);
}

fn kept_run(segment: u32) -> Run {
    let first = offset_of(segment);
    let past = max(offset_of(segment + 1u), first);
    let present = first_above(first, past, HIGHEST_KEY) - first;
    let cut = cut_of(select(present, 0u, params.needs_all != 0u && first + present != past));
    let start = first + cut.low;
    return Run(cut, start, start + cut.kept, (start + BLOCK - 1u) / BLOCK, (start + cut.kept) / BLOCK);
}
