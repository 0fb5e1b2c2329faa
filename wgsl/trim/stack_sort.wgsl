// Sorts stacks, and writes them as rows or, with MEANS, only their means. Each member of a team sorts SLOTS samples in
// registers, and a bitonic network then merges those, with an exchange through workgroup memory for each step that spans
// two members. A team may have any size: members that it lacks would hold only padding, which stays last.

//#import trim/parts/bitonic
//#import trim/parts/stack_slots
//#if MEANS
//#import trim/parts/team_mean
//#endif

struct Params {
    first_stack: u32,
    team: u32,
    teams: u32,
//#if !MEANS
    row_quads: u32,
//#endif
}

//#if !MEANS
var<storage, read_write> rows: array<vec4u>;
//#endif

var<workgroup> offered: array<vec4i, THREADS * SLOTS / 4u>;

fn quad_of_slots(quad: u32) -> vec4i {
    return vec4i(slots[4u * quad], slots[4u * quad + 1u], slots[4u * quad + 2u], slots[4u * quad + 3u]);
}

fn offer_slots(thread: u32) {
    //#unroll
    for (var quad = 0u; quad < SLOTS / 4u; quad++) {
        offered[quad * THREADS + thread] = quad_of_slots(quad);
    }
}

// The lower member keeps the lesser of each pair. The first exchange of a merge pairs the slots in opposite order.
fn exchange(thread: u32, member: u32, partner: u32, is_mirrored: bool) {
    if is_mirrored {
        //#unroll
        for (var quad = 0u; quad < SLOTS / 4u; quad++) {
            offered[quad * THREADS + thread] = quad_of_slots(SLOTS / 4u - 1u - quad).wzyx;
        }
    } else {
        offer_slots(thread);
    }
    workgroupBarrier();
    if max(member, partner) < params.team {
        //#unroll
        for (var quad = 0u; quad < SLOTS / 4u; quad++) {
            let other = offered[quad * THREADS + thread + (partner - member) * params.teams];
            let kept = select(max(quad_of_slots(quad), other), min(quad_of_slots(quad), other), member < partner);
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                slots[4u * quad + i] = kept[i];
            }
        }
    }
    workgroupBarrier();
}

fn kernel(group: u32, thread: u32) {
    let member = thread / params.teams;
    let row = group * params.teams + thread - member * params.teams;
    load_slots(stack_start(params.first_stack + min(row, params.stacks.count - 1u)), member, params.team);
    sort_slots();
    for (var half = 1u; half < params.team; half *= 2u) {
        for (var gap = half; gap != 0u; gap /= 2u) {
            exchange(thread, member, member ^ select(gap, 2u * half - 1u, gap == half), gap == half);
        }
        slots = merged(slots);
    }
//#if MEANS
    write_mean_of_team(thread, member, row);
//#else
    //#unroll
    for (var quad = 0u; quad < SLOTS / 4u; quad++) {
        let at = member * (SLOTS / 4u) + quad;
        let keys = quad_of_slots(quad);
        if row < params.stacks.count && at < params.row_quads {
            rows[row * params.row_quads + at] = vec4u(sample_of_slot(keys.x), sample_of_slot(keys.y), sample_of_slot(keys.z), sample_of_slot(keys.w));
        }
    }
//#endif
}
