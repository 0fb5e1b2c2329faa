//! What a renderer relies on: bounded scratch, and no allocation in a frame.

use rankfold::unstable::{self, memory_use};
use rankfold::{Argsort, Context, Error, Key, Shape, Sort, SortPairs};

use super::inputs::{self, Pattern};
use super::oracle::{self, Direction, Layout};
use super::{runner, spreads};
use crate::support::{ROUTES, assert_same_bits, native, open, portable, submit};

fn assert_scratch_is_bounded<K: Key>(gpu: &Context) {
    let unknown_segments = gpu.zeros(1 << 20).unwrap();
    for row in [2, 33, 1793, 2305, 3329, 3585, 4609, 5121, 9217, 100_000, 1 << 24] {
        let len = (1 << 24) / row * row;
        let (key_bytes, word_bytes) = ((len * size_of::<K>()) as f64, 4.0 * len as f64);
        macro_rules! most {
            ($type:ident) => {{
                let object = $type::<K>::new(gpu);
                let layouts = [
                    object.clone().rows(row),
                    object.clone().along(Shape::frames(row, len / row)),
                    object.segments_from(&unknown_segments),
                ];
                layouts.map(|object| object.scratch_bytes(len).unwrap()).into_iter().max().unwrap()
                    as f64
                    - f64::from(1 << 20)
            }};
        }
        assert!(most!(Sort) <= 1.25 * key_bytes, "rows of {row}");
        let pairs_bound = if row == len { 1.6 } else { 1.25 };
        assert!(most!(SortPairs) <= pairs_bound * (key_bytes + word_bytes), "rows of {row}");
        assert!(most!(Argsort) <= 1.1 * (2.0 * key_bytes + word_bytes), "rows of {row}");
    }
}

#[test]
fn scratch_stays_within_its_bounds() {
    for gpu in [portable(), native()] {
        assert_scratch_is_bounded::<f32>(gpu);
        assert_scratch_is_bounded::<u64>(gpu);
    }
}

#[test]
fn pairs_make_do_with_less_scratch_once_memory_has_run_out() {
    let gpu = spreads::distributing(&open(unstable::Options::default()));
    let (sort, keys) = (SortPairs::new(&gpu), spreads::smooth(400_000));
    let sources = oracle::sorted(&keys, &Layout::Whole, Direction::UP).sources;
    let expected = (oracle::gathered(&keys, &sources), sources);
    let lean = || sort.scratch_bytes(keys.len()).unwrap() <= 10 * keys.len() as u64;
    // Room for an array of words, but not for one of pairs.
    unstable::refuse_allocations_over(&gpu, 6 * keys.len() as u64);
    for route in ROUTES {
        gpu.release_memory();
        assert!(!lean());
        assert!(runner::pairs(&gpu, route, &sort, &keys) == expected, "{route:?}");
        assert!(lean());
    }
    gpu.release_memory();
    let arrays = (gpu.upload(&keys).unwrap(), gpu.zeros::<u32>(keys.len()).unwrap());
    submit(&gpu, |encoder| sort.record(encoder, &arrays.0, &arrays.1)).unwrap();
    assert_same_bits(&gpu.read(&arrays.0).unwrap(), &expected.0, "with no `prepare`");

    gpu.release_memory();
    unstable::refuse_allocations_over(&gpu, keys.len() as u64);
    assert_eq!(sort.prepare(keys.len()), Err(Error::OutOfMemory));
}

#[test]
fn frames_allocate_nothing_once_prepared() {
    let gpu = open(unstable::Options::default());
    let capacity = 10_000;
    let (count, depths, order) =
        (gpu.zeros(1).unwrap(), gpu.zeros(capacity).unwrap(), gpu.zeros(capacity).unwrap());
    let argsort = Argsort::<u32>::new(&gpu).descending().count_from(&count);

    // Recording never runs the check of the subgroups, which needs a readback.
    submit(&gpu, |encoder| argsort.record(encoder, &depths, &order)).unwrap();
    assert_eq!(unstable::subgroup_sorts_work(&gpu), None);
    gpu.release_memory();
    argsort.prepare(capacity).unwrap();
    assert_eq!(memory_use(&gpu).scratch_bytes, argsort.scratch_bytes(capacity).unwrap());

    let mut created = Vec::new();
    for frame in 0..6 {
        let (keys, visible) = (inputs::keys(Pattern::Random, capacity, frame), 1900 * frame as u32);
        gpu.write(&depths, &keys).unwrap();
        gpu.write(&count, &[visible]).unwrap();
        submit(&gpu, |encoder| argsort.record(encoder, &depths, &order)).unwrap();
        let expected = oracle::sorted(&keys, &Layout::Counted(visible), Direction::DOWN).positions;
        assert_same_bits(&gpu.read(&order).unwrap(), &expected, frame);
        created.push(memory_use(&gpu).buffers_created);
    }
    assert_eq!(created, [created[0]; 6]);
}
