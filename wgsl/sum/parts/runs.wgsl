// Segments, and the runs of their values that one thread reduces.

//#import lib/values
//#import sum/parts/reducer

struct Params {
    width: u32,
    segments: u32,
    positions: u32,
    // Whether `order` gives the row of values at each position, and `targets` the row of each result.
    gathered: u32,
    sparse: u32,
}

var<storage, read> offsets: array<u32>;
var<storage, read> order: array<u32>;
var<storage, read> targets: array<u32>;
// The values again, for single words in their own order.
var<storage, read> quads: array<vec4u>;

// Of the positions from `first` below `end` in one column, the four from `own`, and those every `step` later.
// The first four may begin before `first`, and so below zero, to make a whole quad.
struct Run {
    first: u32,
    end: u32,
    own: i32,
    step: i32,
    column: u32,
    // Where the segment starts.
    origin: u32,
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

fn has_quads() -> bool {
    return !ANY_TYPE && params.width + params.gathered == 1u;
}

// One member's share, in a team of 2^team_bits.
fn run_of(first: u32, end: u32, column: u32, member: u32, team_bits: u32) -> Run {
    let lead = select(0u, (first + params.values_at) % 4u, has_quads());
    return Run(first, end, i32(first + 4u * member - lead), 4 << team_bits, column, first);
}

fn are_in(run: Run, own: i32) -> vec4<bool> {
    return u32(own) - run.first + vec4u(0u, 1u, 2u, 3u) < vec4u(run.end - run.first);
}

// The rows of values at four positions. Those outside the run mean nothing.
fn rows_at(run: Run, own: i32) -> vec4u {
    var rows = min(u32(own) + vec4u(0u, 1u, 2u, 3u), vec4u(run.end - 1u));
    if params.gathered != 0u {
        rows = vec4u(order[rows.x], order[rows.y], order[rows.z], order[rows.w]);
    }
    return rows;
}

//#if ANY_TYPE
fn accumulate_run(total: ptr<function, Total>, run: Run) {
    for (var own = run.own; own < i32(run.end); own += run.step) {
        let rows = rows_at(run, own);
        let are_real = are_in(run, own);
        var loaded: array<Value, 4>;
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            loaded[k] = value_at(rows[k] * params.width + run.column);
        }
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            if are_real[k] { accumulate(total, loaded[k], rows[k] - select(run.origin, 0u, params.gathered != 0u)); }
        }
    }
}
//#else
// The array's last quad may be cut short.
fn is_in_quads(run: Run) -> bool {
    return has_quads() && run.end + 3u <= params.positions;
}

// This and the next give the values there.
fn quad_at(run: Run, own: i32) -> vec4u {
    return quads[(u32(min(own, i32(run.end - 1u))) + params.quads_at) / 4u];
}

fn singles_at(run: Run, own: i32) -> vec4u {
    let at = rows_at(run, own) * params.width + (run.column + params.values_at);
    return vec4u(values[at.x], values[at.y], values[at.z], values[at.w]);
}

fn accumulate_run(total: ptr<function, Total>, run: Run) {
    for (var own = run.own; own < i32(run.end); own += run.step) {
        var bits: vec4u;
        if is_in_quads(run) { bits = quad_at(run, own); } else { bits = singles_at(run, own); }
        let are_real = are_in(run, own);
        //#unroll
        for (var k = 0u; k < 4u; k++) {
            if are_real[k] { accumulate(total, bits[k], 0u); }
        }
    }
}
//#endif
