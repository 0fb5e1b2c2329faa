// Adds each block of sorted samples that is wholly kept to its segment's total.

fn segment_at(position: u32) -> u32 {
    var low = 0u;
    var high = params.segments - 1u;
    while low < high {
        let middle = high - (high - low) / 2u;
        if offset_of(middle) <= position {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    return low;
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let block = group_index(id, grid) * THREADS + lane;
    if block >= params.samples / BLOCK {
        return;
    }
    let run = kept_run(segment_at(block * BLOCK));
    if block < run.first_block || block >= run.end_block {
        return;
    }
    let total = total_of(block * BLOCK, (block + 1u) * BLOCK, power_of_two(shift_of(range_of(run.start, run.end))));
    add_to_shared_total(run.first_block, total);
}
