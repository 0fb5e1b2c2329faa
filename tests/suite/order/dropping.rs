//! A sort in place that is abandoned must not lose keys.

use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use rankfold::SortPairs;
use rankfold::unstable::{self, knobs};

use crate::support::portable;

/// Polls until the future has had to wait `waits` times. Returns whether it ended first.
fn ends_within(waits: usize, future: impl Future<Output = rankfold::Result<()>>) -> bool {
    struct Unpark(std::thread::Thread);
    impl std::task::Wake for Unpark {
        fn wake(self: std::sync::Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(std::sync::Arc::new(Unpark(std::thread::current())));
    let mut future = pin!(future);
    (0..waits).any(|_| {
        std::thread::park_timeout(Duration::from_millis(50));
        future.as_mut().poll(&mut Context::from_waker(&waker)).map(Result::unwrap).is_ready()
    })
}

#[test]
fn a_dropped_sort_leaves_the_pairs_sorted_or_untouched() {
    // Small staging buffers make the download wait many times.
    let gpu = unstable::tuned(portable(), &[(knobs::STAGING_KIB, 1)]);
    let sort = SortPairs::new(&gpu).rows(16);
    let falling: Vec<u32> = (0..16_000).map(|at| at ^ 15).collect();
    let rising: Vec<u32> = (0..16_000).collect();
    for waits in (0..).map(|doublings| 1 << doublings) {
        let (mut keys, mut payloads) = (falling.clone(), rising.clone());
        let ended = ends_within(waits, sort.run_async(&mut keys, &mut payloads));
        let (sorted, untouched) = ((&rising, &falling), (&falling, &rising));
        let found = (&keys, &payloads);
        assert!(found == sorted || (!ended && found == untouched), "dropped after {waits} waits");
        if ended {
            break;
        }
    }
}
