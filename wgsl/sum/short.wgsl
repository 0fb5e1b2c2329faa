// One thread a segment and column. It finishes a segment no longer than a piece, and empties the cell
// of a longer one for pieces.wgsl.

@group(0) @binding(5) var<storage, read_write> results: array<u32>;
@group(0) @binding(6) var<storage, read_write> cells: array<u32>;
@group(0) @binding(7) var<storage, read_write> hints: array<u32>;

// The most pieces of a segment that are spared a search for it.
const HINTED_PIECES = 16u;

fn reduced(run: Run, previous: u32) -> u32 {
    let count = run.end - run.first;
//#if FLOATS
    let joined = select(previous, 0u, has(MEAN));
    let terms = window_of(run, joined);
    if is_complete(terms) && is_zero(terms) { return joined; }
    let window = with_value(terms, joined);
    if is_complete(window) {
        if is_zero(window) { return 0u; }
        var number = precise_window(window);
        if has(MEAN) { number = divided(number, count); }
        return rounded(number);
    }
//#endif
    var total = Total();
    accumulate_run(&total, run);
    return result(&total, previous, count);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = group_index(id, grid);
    let thread = group * GROUP_SIZE + lane;
    let segment = thread / params.width;
    if group >= params.groups || segment >= params.segments { return; }

    let run = Run(offset(segment), offset(segment + 1u), 1u, thread - segment * params.width);
    if run.end <= run.first {
        if has(FRESH) && params.sparse == 0u { store_result(thread, identity()); }
        return;
    }
    if run.column == 0u && params.cell_count != 0u {
        let first = first_piece(run.first);
        for (var piece = first; piece < min(first_piece(run.end), first + HINTED_PIECES); piece++) {
            hints[piece] = segment;
        }
    }
    let element = target_of(segment) * params.width + run.column;
    let count = run.end - run.first;
    if has(COUNT) {
        store_result(element, previous_result(element) + count);
    } else if count <= (1u << params.piece_bits) {
        store_result(element, reduced(run, previous_result(element)));
    } else {
        let cell = first_piece(run.first) * params.width + run.column;
        for (var word = 0u; word < WORDS; word++) {
            cells[word * params.cell_count + cell] = 0u;
        }
    }
}
