// A line of the radix sort is a row, the counted start of an array, or a long segment.

//#import codes/LineKind

struct Params {
    line_kind: u32,
}

// The count, or the start, length and first tile of each tile's segment.
var<storage, read> bounds: array<u32>;

// Whether a count ends at or before `position`. Most workgroups of some sorts do nothing but ask this.
fn is_past_count(position: u32) -> bool {
    return params.line_kind == LINES_COUNTED && bounds[params.bounds_at] <= position;
}
