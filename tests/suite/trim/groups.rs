//! Groups that unsorted indices name.

use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Error, GroupStatisticOf, Statistic};

use super::any_type::check_types;
use super::calls::{Call, Long, Sets};
use super::oracle::Average;
use crate::support::portable;

#[test]
fn groups_of_every_type() {
    check_types(portable(), 6, |rng| {
        let groups = rng.choice([1, 5, 300]).unwrap();
        Sets::Groups(
            groups,
            Long((0..rng.usize(1..1500)).map(|_| rng.u32(..groups as u32 + 1)).collect()),
        )
    });
}

#[test]
fn groups_past_the_budget_are_dealt_into_bands_and_one_is_streamed() {
    let small = tuned(portable(), &[(knobs::SORTED_SEGMENT, 4500)]);
    let mut rng = fastrand::Rng::with_seed(1);
    let indices = (0..12_000).map(|_| if rng.bool() { 4100 } else { rng.u32(..9100) });
    let sets = Sets::Groups(9000, Long(indices.collect()));
    let samples = Vec::from_iter((0..12_000).map(|_| rng.i16(..)));
    let mask = Some(Long((0..12_000).map(|_| rng.u8(..9) == 0).collect()));
    for call in
        [Call::new(sets.clone(), Average::Median), Call::new(sets, Average::Mad).every_measure()]
    {
        let call = Call { mask: mask.clone(), ..call.min_count(1) };
        let [dealt, whole] = [&small, portable()]
            .map(|gpu| call.run(gpu, crate::support::Route::Blocking, &samples).unwrap());
        call.verify(&samples, &dealt, 410);
        call.assert_same(&dealt, &whole);
    }
}

#[test]
fn a_bad_index_is_named_unless_it_is_skipped() {
    let (median, mut results) =
        (GroupStatisticOf::<u8>::new(portable(), Statistic::Median), [9.0; 2]);
    let error = median.run_into(2, &[1, u32::MAX, 2], &[1, 2, 3], &mut results, None);
    assert_eq!(error, Err(Error::IndexPastEnd { position: 1, index: u32::MAX, targets: 2 }));
    let error = median.run_into(2, &[1], &[1, 2], &mut results, None);
    assert_eq!(error, Err(Error::LengthMismatch { name: "indices", actual: 1, expected: 2 }));
    assert_eq!(results, [9.0; 2]);
    assert_eq!(median.skip_bad().run(2, &[1, u32::MAX, 0], &[1, 2, 3]).unwrap(), [3.0, 1.0]);
}

#[test]
fn no_samples_give_nan_and_no_groups_nothing() {
    Call::new(Sets::Groups(3, Long(vec![])), Average::Mad).check::<f32>(portable(), &[]);
    Call::new(Sets::Groups(0, Long(vec![4])), Average::Median).check(portable(), &[1u8]);
}
