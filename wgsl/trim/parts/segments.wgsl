// Sorted segments, given by offsets or all of one length. The kept run of a long segment is added in whole blocks of
// BLOCK positions, side by side, into digits that are filed under the first of those blocks.

//#import trim/parts/mean
//#import trim/parts/sorted_runs
//#import trim/parts/stored_digits

struct Params {
    segments: u32,
    samples: u32,
    // The length of every segment, or 0 if there are offsets.
    row_len: u32,
    // A segment with a missing sample has no result.
    needs_all: u32,
    // Whether `cuts` has each segment's samples below those kept, and the number kept.
    clipped: u32,
}

var<storage, read> offsets: array<u32>;
var<storage, read> cuts: array<vec2u>;

struct Kept {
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

fn kept_run(segment: u32) -> Kept {
    let first = offset_of(segment);
    let past = max(offset_of(segment + 1u), first);
    var cut: Cut;
    if params.clipped != 0u {
        let given = cuts[segment];
        cut = Cut(past - first, given.x, given.y);
    } else {
        let present = first_of(ABSENT, first, past) - first;
        cut = cut_of(select(present, 0u, params.needs_all != 0u && first + present != past));
    }
    let start = first + cut.low;
    return Kept(cut, start, start + cut.kept, (start + BLOCK - 1u) / BLOCK, (start + cut.kept) / BLOCK);
}

fn total_of(start: u32, end: u32, scale: i32) -> Total {
    var total = Total();
    for (var first = start; first < end; first += 6u) {
        //#unroll
        for (var i = 0u; i < 6u; i++) {
            let more = plus(total, sorted[min(first + i, end - 1u)], scale);
            if first + i < end { total = more; }
        }
        total = carried(total);
    }
    return total;
}

// The samples are finite.
fn add_run(digits: ptr<function, Digits>, start: u32, end: u32) {
    for (var position = start; position < end; position++) {
        add_number(digits, number_in(sorted[position]));
    }
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    var rest = run.start;
    if run.first_block < run.end_block {
        take_shared_digits(digits, run.first_block);
        add_run(digits, run.start, run.first_block * BLOCK);
        rest = run.end_block * BLOCK;
    }
    add_run(digits, rest, run.end);
}
