// Prefix sums across a workgroup of THREADS threads (a multiple of 16), with no optional feature.

struct Scanned {
    before: u32,
    total: u32,
}

// Sixteen runs, one word apart so that their first words fall in different banks.
const SCAN_RUN = THREADS / 16u;
var<workgroup> scan_runs: array<u32, THREADS + 16u>;
var<workgroup> scan_run_totals: array<u32, 16>;

// Every thread must call this. It may be called again at once.
fn workgroup_scan(thread: u32, value: u32) -> Scanned {
    let own_run = thread / SCAN_RUN;
    scan_runs[thread + own_run] = value;
    workgroupBarrier();
    if thread < 16u {
        var sum = 0u;
        //#unroll
        for (var i = 0u; i < THREADS / 16u; i++) {
            let at = thread * (SCAN_RUN + 1u) + i;
            let next = scan_runs[at];
            scan_runs[at] = sum;
            sum += next;
        }
        scan_run_totals[thread] = sum;
    }
    workgroupBarrier();
    var scanned = Scanned(scan_runs[thread + own_run], 0u);
    //#unroll
    for (var run = 0u; run < 16u; run++) {
        let total = scan_run_totals[run];
        scanned.before += select(0u, total, run < own_run);
        scanned.total += total;
    }
    return scanned;
}
