// Turns each block's digit counts into the counts before it. A workgroup takes four digits, and a
// thread a run of blocks for all four.

//#import sort/parts/radix_lines

var<storage, read_write> before_block: array<vec4u>;

const ROW = DIGITS / 4u;

var<workgroup> thread_totals: array<vec4u, THREADS>;
var<workgroup> team_totals: array<vec4u, 16>;

fn kernel(group: u32, thread: u32) {
    if is_past_count(0u) { return; }
    let blocks = (tiles_to_count() - 1u) / tiles_a_block() + 1u;
    var counts: array<vec4u, RUN>;
    var total = vec4u();
    //#unroll
    for (var i = 0u; i < RUN; i++) {
        let block = thread * RUN + i;
        counts[i] = select(vec4u(), before_block[min(block, blocks - 1u) * ROW + group], block < blocks);
        total += counts[i];
    }
    thread_totals[thread] = total;
    workgroupBarrier();

    var before = vec4u();
    //#unroll
    for (var i = 0u; i < 15u; i++) {
        before += select(vec4u(), thread_totals[(thread & ~15u) + i], i < (thread & 15u));
    }
    if (thread & 15u) == 15u { team_totals[thread / 16u] = before + total; }
    workgroupBarrier();

    //#unroll
    for (var i = 0u; i < 15u; i++) {
        before += select(vec4u(), team_totals[i], i < thread / 16u);
    }
    //#unroll
    for (var i = 0u; i < RUN; i++) {
        let block = thread * RUN + i;
        if block < blocks { before_block[block * ROW + group] = before; }
        before += counts[i];
    }
}
