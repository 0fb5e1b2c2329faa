// The mean of a stack that a team of stack_sort.wgsl has sorted. Each member adds what is kept of its own slots.

//#import trim/parts/run_sums
//#import trim/parts/sorted_runs

var<private> leader: u32;

alias Kept = vec2u;

fn keys_at(quad: u32) -> vec4i {
    return offered[(quad % (SLOTS / 4u)) * THREADS + leader + (quad / (SLOTS / 4u)) * params.teams];
}

fn sample_ranked(rank: u32) -> Sample {
    return sample_of_slot(keys_at(rank / 4u)[rank % 4u]);
}

fn quad_at(quad: u32) -> Quad {
    let keys = keys_at(quad);
    return Quad(sample_of_slot(keys.x), sample_of_slot(keys.y), sample_of_slot(keys.z), sample_of_slot(keys.w));
}

fn add_kept(digits: ptr<function, Digits>, run: Kept) {
    add_run(digits, run);
}

fn write_mean_of_team(thread: u32, member: u32, stack: u32) {
    leader = thread - member * params.teams;
    offer_slots(thread);
    workgroupBarrier();
    let cut = cut_of(first_of(ABSENT, params.stacks.depth));
    let run = vec2u(cut.low, cut.low + cut.kept);
    var range = Range();
    if cut.kept != 0u { range = range_of(run); }
    var total = Total();
    if is_summed(cut, range) { total = total_of(clamp(SLOTS * (member + vec2u(0u, 1u)), run.xx, run.yy), scale_of(range)); }

    // The totals borrow the place of each member's first quad, which a sum in digits would need again.
    workgroupBarrier();
    let borrowed = offered[thread];
    offered[thread] = vec4i(total.low, total.middle, total.high, i32(total.finest));
    workgroupBarrier();
    for (var other = 1u; other < select(0u, params.team, member == 0u); other++) {
        let words = offered[thread + other * params.teams];
        total = plus_total(total, Total(words.x, words.y, words.z, u32(words.w)));
    }
    workgroupBarrier();
    offered[thread] = borrowed;
    workgroupBarrier();
    if member == 0u && stack < params.stacks.count { write_mean(stack, cut, range, total, vec2u(), run); }
}
