// Segments, and the runs of their values that one thread reduces.

//#import sum/parts/reducer

struct Params {
    width: u32,
    segments: u32,
    positions: u32,
    piece_bits: u32,
    cell_count: u32,
    // Whether `order` gives the row of values at each position, and `targets` the row of each result.
    gathered: u32,
    sparse: u32,
}

var<storage, read> offsets: array<u32>;
var<storage, read> order: array<u32>;
var<storage, read> targets: array<u32>;
var<storage, read> values: array<u32>;

// Positions `first`, `first + step`, .. below `end`, in one column.
struct Run {
    first: u32,
    end: u32,
    step: u32,
    column: u32,
}

// Held inside the values, whatever the caller's buffer says. Gathered segments leave out their first offset.
fn offset_of(segment: u32) -> u32 {
    let stored = offsets[params.offsets_at + max(segment, params.gathered) - params.gathered];
    return select(min(stored, params.positions), 0u, segment < params.gathered);
}

// The row of results that a segment goes to.
fn target_of(segment: u32) -> u32 {
    if params.sparse == 0u { return segment; }
    return targets[segment];
}

// A segment longer than a piece holds the first position of some piece, and no other segment does.
fn first_piece(start: u32) -> u32 {
    return (start + (1u << params.piece_bits) - 1u) >> params.piece_bits;
}

// Four values of a run, loaded together to hide their latency. The run's last position pads them.
fn four_values(run: Run, positions: vec4u) -> vec4u {
    var rows = min(positions, vec4u(run.end - 1u));
    if params.gathered != 0u {
        rows = vec4u(order[rows.x], order[rows.y], order[rows.z], order[rows.w]);
    }
    let at = rows * params.width + (run.column + params.values_at);
    return vec4u(values[at.x], values[at.y], values[at.z], values[at.w]);
}

fn accumulate_run(total: ptr<function, Total>, run: Run) {
    for (var first = run.first; first < run.end; first += 4u * run.step) {
        let positions = first + vec4u(0u, 1u, 2u, 3u) * run.step;
        let bits = four_values(run, positions);
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            if positions[k] < run.end { accumulate(total, bits[k]); }
        }
    }
}
