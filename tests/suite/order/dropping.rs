//! A sort in place that is abandoned must not lose keys.

use pollster::block_on;
use rankfold::SortPairs;
use rankfold::unstable::{self, knobs};

use crate::support::portable;
use crate::tour::mishaps::ends_within;

#[test]
fn a_dropped_sort_leaves_the_pairs_sorted_or_untouched() {
    // Small staging buffers make the download wait many times.
    let gpu = unstable::tuned(portable(), &[(knobs::host::STAGING_KIB, 1)]);
    let sort = SortPairs::new(&gpu).rows(16);
    let falling: Vec<u32> = (0..16_000).map(|at| at ^ 15).collect();
    let rising: Vec<u32> = (0..16_000).collect();
    for waits in (0..).map(|doublings| 1 << doublings) {
        let (mut keys, mut payloads) = (falling.clone(), rising.clone());
        let ended =
            block_on(ends_within(&mut Box::pin(sort.run_async(&mut keys, &mut payloads)), waits));
        let (sorted, untouched) = ((&rising, &falling), (&falling, &rising));
        let found = (&keys, &payloads);
        assert!(found == sorted || (!ended && found == untouched), "dropped after {waits} waits");
        if ended {
            break;
        }
    }
}
