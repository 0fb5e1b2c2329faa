// The updates of a reduction by index. Each names a target and, if they are `sourced`, a row of values too.

//#import lib/bits
//#import lib/counted

struct Params {
    sourced: u32,
    source_rows: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read> sources: array<u32>;

struct Update {
    // A bad source makes this bad too.
    index: u32,
    row: u32,
}

fn update_at(position: u32) -> Update {
    var update = Update(indices[params.indices_at + position], position);
    if params.sourced != 0u {
        update.row = sources[params.sources_at + position];
        update.index = select(ALL_BITS, update.index, update.row < params.source_rows);
    }
    return update;
}
