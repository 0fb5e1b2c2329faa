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
    let index = indices[params.indices_at + position];
    let source = sources[params.sources_at + position * params.sourced];
    let is_sourced = params.sourced != 0u;
    return Update(select(index, ALL_BITS, is_sourced & (source >= params.source_rows)), select(position, source, is_sourced));
}
