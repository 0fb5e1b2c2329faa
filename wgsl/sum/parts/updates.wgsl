// The updates of a reduction by index. Each names a target and, if they are `sourced`, a row of values too.

//#import lib/counted

struct Params {
    sourced: u32,
    source_rows: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read> sources: array<u32>;
