//! Allocations that fail, and memory over a long life.

use pollster::block_on;
use rankfold::unstable::{self, memory_use};
use rankfold::{Context, Error, IndexCount, Shape, Sort, Stack, Statistic};

use crate::support::{callers, submit};
use crate::tour::{Call, STOPS, WAYS};

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn any_failed_allocation_is_an_error_and_the_next_call_is_right() {
    let gpu = callers();
    for (stop, way) in STOPS.iter().flat_map(|stop| WAYS.map(|way| (stop, way))) {
        let run = || block_on((stop.run)(Call { gpu: &gpu, way, len: 200 })).err();
        for granted in 0.. {
            gpu.release_memory();
            unstable::fail_allocations(&gpu, granted..u64::MAX);
            let error = run();
            unstable::fail_allocations(&gpu, 0..0);
            if granted > 0 && error.is_none() {
                break;
            }
            let errors = [error, run()];
            assert_eq!(errors, [Some(Error::OutOfMemory), None], "{} {way:?} {granted}", stop.name);
        }
    }
    gpu.release_memory();
    assert_eq!(memory_use(&gpu).pooled_bytes, 0);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn idle_memory_gives_way_when_an_allocation_fails() {
    let gpu = callers();
    Sort::<u32>::new(&gpu).rows(2).run(&mut vec![0; 100_000]).unwrap();
    assert!(memory_use(&gpu).pooled_bytes > 0);
    unstable::fail_allocations(&gpu, 0..1);
    assert_eq!(gpu.read(&gpu.zeros::<u32>(0).unwrap()), Ok(vec![]));
    assert_eq!(memory_use(&gpu).pooled_bytes, 0);
}

#[test]
#[ignore = "it takes all the memory that it can: CI runs it on lavapipe under `ulimit -v`"]
fn the_driver_running_out_of_memory_is_an_error_and_the_next_call_is_right() {
    let gpu = crate::support::native();
    let sort = Sort::<u32>::new(gpu);
    sort.run(&mut [2, 1]).unwrap();
    let hoard: Result<Vec<_>, _> = (0..32).map(|_| gpu.zeros::<u8>(1 << 30)).collect();
    assert_eq!(hoard.err(), Some(Error::OutOfMemory));
    let mut keys = [3, 1, 2];
    sort.run(&mut keys).unwrap();
    assert_eq!(keys, [1, 2, 3]);

    // Room for an array, but not for its data on the way there too.
    let data = vec![7u8; 1 << 30];
    let mut hoard = Vec::from_iter((0..128).map_while(|_| gpu.zeros::<u8>(1 << 28).ok()));
    hoard.truncate(hoard.len() - 5);
    // wgpu holds a new array until a submission has been made.
    sort.run(&mut keys).unwrap();
    assert!(gpu.zeros::<u8>(data.len()).is_ok());
    sort.run(&mut keys).unwrap();
    assert_eq!(gpu.upload(&data).err(), Some(Error::OutOfMemory));
    assert_eq!(gpu.read(&gpu.upload(&data[..2 << 20]).unwrap()).unwrap(), data[..2 << 20]);
}

/// One of four kinds of call, on `pairs` pairs of elements.
fn call(gpu: &Context, kind: usize, pairs: usize) {
    let (sort, mut words) = (Sort::<u32>::new(gpu).rows(2), [1, 0].repeat(pairs));
    match kind % 4 {
        0 => {
            sort.run(&mut words).unwrap();
            assert_eq!(words.last(), Some(&1));
        }
        1 => {
            let mut counts = [0; 2];
            IndexCount::new(gpu).run(&mut counts, &words).unwrap();
            assert_eq!(counts, [pairs as u32; 2]);
        }
        2 => {
            let stack = Stack::<u16>::new(gpu, Statistic::Median);
            let medians = stack.run(&[1, 4].repeat(pairs), Shape::rows(pairs, 2)).unwrap();
            assert_eq!(medians.last(), Some(&2.5));
        }
        // Never read, as in a renderer.
        _ => submit(gpu, |encoder| sort.record(encoder, &gpu.upload(&words)?)).unwrap(),
    }
}

/// Bytes by our count, and bytes and blocks by wgpu's where its back end keeps one.
fn in_use(gpu: &Context) -> [u64; 3] {
    gpu.device().poll(rankfold::wgpu::PollType::wait_indefinitely()).unwrap();
    let ours = memory_use(gpu);
    let theirs = gpu.device().generate_allocator_report();
    let (bytes, blocks) =
        theirs.map_or((0, 0), |it| (it.total_allocated_bytes, it.allocations.len() as u64));
    [ours.pooled_bytes + ours.scratch_bytes + ours.parameter_bytes, bytes, blocks]
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn memory_stays_flat_over_ten_thousand_calls_of_varying_size() {
    let gpu = callers();
    gpu.release_memory();
    let mut rng = fastrand::Rng::with_seed(1);
    let after_each_thousand = [(); 10].map(|()| {
        for kind in 0..1000 {
            let scale = rng.u32(..13);
            call(&gpu, kind, rng.usize(1..=1 << scale));
        }
        in_use(&gpu)
    });
    // The pool's mix of sizes wanders, but a leak would have grown tenfold.
    let first = after_each_thousand[0];
    for later in after_each_thousand {
        assert!((0..3).all(|at| later[at] <= first[at] * 3 / 2), "{after_each_thousand:?}");
    }
}
