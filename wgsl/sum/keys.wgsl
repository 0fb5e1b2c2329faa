// Makes the keys by which updates are sorted.

//#import sum/parts/sort_keys

fn kernel(group: u32, thread: u32) {
    let update = group * THREADS + thread;
    if update < params.updates { keys[update] = key_of_update(update); }
}
