// Makes the keys by which updates are sorted.

//#import sum/parts/sort_keys

fn kernel(group: u32, thread: u32) {
    let updates = counted(params.updates);
    //#unroll
    for (var i = 0u; i < ITEMS; i++) {
        let update = (group * ITEMS + i) * THREADS + thread;
        if update < updates { keys[update] = key_of_update(update); }
    }
}
