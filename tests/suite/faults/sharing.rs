//! One context among threads, encoders and abandoned calls.

use std::sync::Barrier;

use pollster::block_on;
use rankfold::unstable::{self, knobs};
use rankfold::{Argsort, Sort};

use crate::order::oracle::{self, Direction, Layout};
use crate::support::{Guarded, assert_same_bits, open, portable, submit};
use crate::tour::{Call, STOPS, WAYS, mishaps};

/// Runs `each(0)` to `each(7)` at once.
fn on_eight_threads(each: impl Fn(usize) + Sync) {
    let (start, each) = (&Barrier::new(8), &each);
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                start.wait();
                each(thread);
            });
        }
    });
}

#[test]
fn eight_threads_share_one_new_context_and_one_object() {
    let gpu = open(unstable::Options::default());
    let argsort = Argsort::<u32>::new(&gpu);
    on_eight_threads(|thread| {
        let mut rng = fastrand::Rng::with_seed(thread as u64);
        for (turn, len) in [17_000, 20, 9000, 30, 20_000, 10].into_iter().enumerate() {
            let keys: Vec<u32> = (0..len + thread % 3).map(|_| rng.u32(..5000)).collect();
            let positions = if (thread + turn / 2) % 2 == 0 {
                argsort.run(&keys).unwrap()
            } else {
                let (input, output) =
                    (Guarded::new(&gpu, &keys), Guarded::output(&gpu, keys.len()));
                submit(&gpu, |encoder| argsort.record(encoder, &input.array, &output.array))
                    .unwrap();
                gpu.release_memory();
                output.read()
            };
            let expected = oracle::sorted(&keys, &Layout::Whole, Direction::UP).positions;
            assert_same_bits(&positions, &expected, (thread, turn));
        }
    });
}

#[test]
fn eight_threads_run_every_operation_at_once() {
    on_eight_threads(|thread| {
        let call = Call { gpu: portable(), way: WAYS[thread % 2], len: 990 + thread };
        for stop in STOPS.iter().cycle().skip(thread * 3).take(STOPS.len()) {
            block_on((stop.run)(call)).unwrap();
        }
    });
}

#[test]
fn calls_in_one_encoder_keep_their_own_parameters() {
    block_on(mishaps::submit_late(portable(), 1, &[25, 26, 999, 1000, 6000]));
}

#[test]
fn calls_in_encoders_submitted_out_of_order_keep_their_own_parameters() {
    block_on(mishaps::submit_late(portable(), 3, &[25, 26, 999, 1000]));
}

#[test]
fn an_encoder_that_is_never_submitted_frees_its_parameters() {
    let gpu = crate::support::callers();
    gpu.release_memory();
    let (sort, array) = (Sort::<u32>::new(&gpu).rows(2), gpu.zeros(200).unwrap());
    let held = Vec::from_iter((1..=100).map(|rows| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        sort.record(&mut encoder, &array.slice(..2 * rows).unwrap()).unwrap();
        unstable::memory_use(&gpu).parameter_bytes
    }));
    assert_eq!(held[99], held[0]);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn a_future_dropped_at_any_wait_leaves_the_context_usable() {
    let gpu = unstable::tuned(portable(), &[(knobs::host::STAGING_KIB, 64)]);
    block_on(mishaps::drop_futures(&gpu, 18_000));
}
