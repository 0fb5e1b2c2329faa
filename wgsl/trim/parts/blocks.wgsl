// The kept run of a long set is added in whole blocks of BLOCK positions, side by side, into digits that are filed under
// the first of those blocks.

//#import trim/parts/sets
//#import trim/parts/stored_digits

// Positions in `sorted`.
struct Run {
    start: u32,
    end: u32,
    // The blocks that lie wholly inside; there are none unless first_block < end_block.
    first_block: u32,
    end_block: u32,
}

// Of the set that has been entered.
fn run_of(first_rank: u32, len: u32) -> Run {
    let start = set_start + first_rank;
    return Run(start, start + len, (start + BLOCK - 1u) / BLOCK, (start + len) / BLOCK);
}

fn sample_ranked(rank: u32) -> Sample {
    return sorted[set_start + rank];
}
