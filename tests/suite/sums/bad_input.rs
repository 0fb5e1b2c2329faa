//! Input that is refused, and offsets on the GPU that cannot be.

use fastrand::Rng;
use rankfold::sum::Sum;
use rankfold::unstable::{knobs, tuned};
use rankfold::{Error, IndexMean, IndexSum, SegmentCount, SegmentMean, SegmentSum};

use super::drive::{self, Method};
use super::generate;
use crate::hard::Terms;
use crate::support::{Guarded, Route, portable, submit, wait};

#[test]
fn a_bad_index_is_named_and_nothing_is_written() {
    let expected = Error::IndexPastEnd { position: 1, index: 3, targets: 3 };
    let (indices, values) = ([0, 3, u32::MAX], [1.0, 2.0, 4.0]);
    let checked_by_gpu = tuned(portable(), &[(knobs::sum::HOST_REVIEWED_UPDATES, 0)]);
    let methods = [Method::Direct, Method::Digits, Method::Sorted];
    for gpu in
        methods.map(|method| method.force(&checked_by_gpu)).into_iter().chain([portable().clone()])
    {
        let mut results = [5.0; 3];
        let sum = IndexSum::<f32>::new(&gpu);
        assert_eq!(sum.run(&mut results, &indices, &values), Err(expected.clone()));
        let mean = IndexMean::<f32>::new(&gpu);
        assert_eq!(wait(mean.run_async(&mut results, &indices, &values)), Err(expected.clone()));
        assert_eq!(sum.plan(&indices, 3).unwrap_err(), expected);
        assert_eq!(results, [5.0; 3]);
    }
    assert_eq!(
        expected.to_string(),
        "indices[1] is 3, but an index must be below the number of targets or rows, 3"
    );

    let mut many = vec![5.0; 100_000];
    let refused = IndexMean::<f32>::new(portable()).run(&mut many, &indices, &values);
    assert_eq!(
        refused,
        Err(Error::IndexPastEnd { position: 2, index: u32::MAX, targets: 100_000 })
    );
    assert!(many.iter().all(|&result| result == 5.0));
}

#[test]
fn lengths_that_do_not_match_are_named() {
    let gpu = portable();
    let sum = IndexSum::<i32>::new(gpu).width(2);
    let mismatch = |name, actual, expected| Error::LengthMismatch { name, actual, expected };
    assert_eq!(sum.run(&mut [0; 4], &[0, 1], &[1; 3]), Err(mismatch("values", 3, 4)));
    assert_eq!(
        sum.run(&mut [0; 3], &[0], &[1; 2]),
        Err(Error::PartialRow { name: "results", len: 3, row_len: 2 })
    );
    let plan = sum.plan(&[0, 1], 2).unwrap();
    assert_eq!(sum.run_planned(&mut [0; 6], &plan, &[1; 4]), Err(mismatch("results", 6, 4)));
    assert_eq!(sum.run_planned(&mut [0; 4], &plan, &[1; 2]), Err(mismatch("values", 2, 4)));

    let (results, indices, values) =
        (gpu.zeros(4).unwrap(), gpu.zeros(1).unwrap(), gpu.zeros(2).unwrap());
    let short_report = sum.clone().report_into(&gpu.zeros(1).unwrap());
    let refused = submit(gpu, |encoder| short_report.record(encoder, &results, &indices, &values));
    assert_eq!(refused, Err(mismatch("report", 1, 2)));
    let refused =
        submit(gpu, |encoder| sum.record(encoder, &results, &indices, &results.slice(..2)?));
    assert_eq!(refused, Err(Error::SharedBuffer { written: "results", other: "values" }));

    let by_segment = SegmentSum::<i32>::new(gpu);
    assert_eq!(by_segment.run_into(&[0, 1], &[1], &mut [0; 2]), Err(mismatch("results", 2, 1)));
    assert!(matches!(
        by_segment.width(0).run(&[0], &[]),
        Err(Error::TooSmall { actual: 0, limit: 1, .. })
    ));
    assert!(matches!(
        sum.width(0).run(&mut [], &[], &[]),
        Err(Error::TooSmall { actual: 0, limit: 1, .. })
    ));
}

#[test]
fn bad_offsets_on_slices_are_named() {
    let sum = SegmentSum::<f32>::new(portable());
    let falling = Error::FallingOffset { position: 2, value: 1, previous: 2 };
    let mut results = [5.0; 2];
    assert_eq!(sum.run_into(&[0, 2, 1], &[1.0; 3], &mut results), Err(falling.clone()));
    assert_eq!(results, [5.0; 2]);
    assert_eq!(SegmentCount::new(portable()).run(&[0, 2, 1]), Err(falling));
    assert_eq!(
        sum.clone().width(3).run(&[0, 2], &[1.0; 3]),
        Err(Error::OffsetPastEnd { position: 1, value: 2, len: 1 })
    );
    assert!(matches!(sum.run(&[], &[]), Err(Error::TooSmall { actual: 0, limit: 1, .. })));
}

#[test]
fn sizes_past_a_binding_are_refused_with_the_limit() {
    let limit = 1 << 25;
    let sum = IndexSum::<f32>::new(portable());
    let refusals = [
        sum.scratch_bytes(limit + 1, 1),
        sum.scratch_bytes(1, usize::MAX),
        sum.clone().width(1 << 30).scratch_bytes(usize::MAX, 0),
        sum.plan(&[0], limit + 1).map(|_| 0),
        SegmentSum::<f32>::new(portable()).scratch_bytes(1, usize::MAX),
    ];
    for refusal in refusals {
        assert!(
            matches!(refusal, Err(Error::TooLarge { limit: named, .. }) if named == limit as u64),
            "{refusal:?}"
        );
    }
}

#[test]
fn bad_offsets_on_the_gpu_write_only_the_results() {
    let gpu = portable();
    let mut rng = Rng::with_seed(1);
    let values = Terms::WholeRange.draw(&mut rng, 6000);
    let resident = Guarded::new(gpu, &values);
    let overlapping = [0, 3000].repeat(100);
    let nearby = (0..200).map(|_| rng.u32(..3500)).collect();
    for offsets in [generate::words(&mut rng, 200), overlapping, nearby, vec![u32::MAX; 200]] {
        let (offsets, results) = (Guarded::new(gpu, &offsets), Guarded::output(gpu, 199 * 2));
        let mean = SegmentMean::<f32>::new(gpu).width(2);
        submit(gpu, |encoder| {
            mean.record(encoder, &offsets.array, &resident.array, &results.array)
        })
        .unwrap();
        // Reading checks the guards on both sides.
        results.read();
        offsets.read();
    }
    crate::support::assert_same_bits(&resident.read(), &values, "the values");
    assert_eq!(drive::by_segment::<f32, Sum>(gpu, Route::Recorded, &[0, 2], &[1.0, 2.0], 1), [3.0]);
}
