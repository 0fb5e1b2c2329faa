// The caller's offsets of segments.

//#import lib/offsets

var<storage, read> offsets: array<u32>;

fn offset_of(segment: u32) -> u32 {
    return offsets[params.offsets_at + segment];
}
