// Sets of samples that have been sorted in scratch: segments given by offsets, or rows of one length.

//#import lib/offsets
//#import trim/parts/sample

struct Params {
    sets: u32,
    sorted_len: u32,
    // The length of every row, or 0 if there are offsets.
    row_len: u32,
}

var<storage, read> sorted: array<Sample>;
var<storage, read> offsets: array<u32>;

var<private> set_start: u32;
var<private> set_len: u32;

fn offset_of(index: u32) -> u32 {
    if params.row_len != 0u {
        return index * params.row_len;
    }
    return min(offsets[params.offsets_at + index], params.sorted_len);
}

fn set_at(position: u32) -> u32 {
    if params.row_len != 0u {
        return position / params.row_len;
    }
    return segment_at(position, params.sets);
}

fn enter_set(index: u32) {
    set_start = offset_of(index);
    set_len = max(offset_of(index + 1u), set_start) - set_start;
}
