//! Indices and positions in the caller's own integer type.

use fastrand::Rng;
use rankfold::unstable::{knobs, tuned};
use rankfold::{
    Argsort, Context, Error, GroupStatisticOf, IndexCount, IndexSumOf, IndexType, Statistic,
};

use crate::support::{open, portable, portable_options};

fn in_small_chunks() -> Context {
    tuned(portable(), &[(knobs::host::STAGING_KIB, 64)])
}

/// Some indices are `bad`, though their low bits may name a target.
fn check_sums<I: IndexType + TryFrom<usize>>(gpu: &Context, [len, targets]: [usize; 2], bad: I) {
    let rng = &mut Rng::with_seed(len as u64);
    let drawn = Vec::from_iter((0..len).map(|at| (at % 97 != 5).then(|| rng.usize(..targets))));
    let typed = |index: &Option<usize>| index.and_then(|it| it.try_into().ok()).unwrap_or(bad);
    let (indices, values) =
        (Vec::from_iter(drawn.iter().map(typed)), Vec::from_iter(0..len as i64));
    let (mut expected, mut sums) = (vec![0; targets], vec![0; targets]);
    drawn
        .iter()
        .zip(&values)
        .for_each(|(at, value)| at.iter().for_each(|&at| expected[at] += value));

    let sum = IndexSumOf::<i64>::new(gpu);
    let refusal = sum.run_by(&mut sums, &indices, &values).unwrap_err().to_string();
    assert!(refusal.starts_with("indices[5] is "), "{refusal}");
    let skipped = sum.skip_bad().run_by(&mut sums, &indices, &values).unwrap();
    assert_eq!((skipped.count, skipped.first), ((len + 91) / 97, Some(5)));
    assert!(sums == expected, "{len} into {targets}, by {}", std::any::type_name::<I>());
}

#[test]
fn sums_take_every_type_directly_and_through_staging() {
    for sizes in [[50, 100], [70_001, 100]] {
        let gpu = &in_small_chunks();
        check_sums(gpu, sizes, 200u8);
        check_sums(gpu, sizes, -1i8);
        check_sums(gpu, sizes, 256u16);
        check_sums(gpu, sizes, i16::MIN);
        check_sums(gpu, sizes, i32::MIN);
        check_sums(gpu, sizes, 100u32);
        check_sums(gpu, sizes, -(1i64 << 32));
        check_sums(gpu, sizes, 1u64 << 32);
        check_sums(gpu, sizes, usize::MAX);
    }
}

#[test]
fn sums_convert_on_several_threads_in_bands_and_when_sparse() {
    check_sums(portable(), [400_000, 100], 1i64 << 32);
    check_sums(portable(), [50, 1_000_000], 1i64 << 32);
    let frugal = open(portable_options());
    frugal.set_memory_budget(4 << 20).unwrap();
    check_sums(&frugal, [500_000, 100], 1i64 << 32);
    check_sums(&frugal, [500_000, 1_500_000], 1i64 << 32);
}

#[test]
fn an_error_gives_the_index_as_it_was() {
    let count = IndexCount::new(portable());
    let out_of_range =
        |index| Error::IndexOutOfRange { name: "indices", position: 1, index, rows: 3 };
    assert_eq!(count.run_by(&mut [0; 3], &[0, -1]), Err(out_of_range(-1)));
    let past_end = Error::IndexPastEnd { position: 1, index: 3, targets: 3 };
    assert_eq!(count.run_by(&mut [0; 3], &[0, 3usize]), Err(past_end));

    let medians = GroupStatisticOf::<u8>::new(portable(), Statistic::Median);
    let (groups, samples) = ([2, 1i64 << 32, 2, 0, 1], [1, 9, 2, 5, 6]);
    assert_eq!(medians.run(3, &groups, &samples), Err(out_of_range(1 << 32)));
    assert_eq!(medians.skip_bad().run(3, &groups, &samples), Ok(vec![5.0, 6.0, 1.5]));
}

#[test]
fn positions_come_in_any_type_that_holds_them() {
    for (gpu, len) in [(&in_small_chunks(), 40_001), (portable(), 300_000), (portable(), 0)] {
        let (keys, mut positions) = (Vec::from_iter((0..len as u32).rev()), vec![9; len]);
        Argsort::new(gpu).run_into_as::<usize>(&keys, &mut positions).unwrap();
        assert!(positions.into_iter().eq((0..len).rev()));
    }
    let (argsort, mut positions) = (Argsort::<u32>::new(portable()).from_one(), [0i8; 128]);
    assert!(matches!(argsort.run_into_as(&[7; 128], &mut positions), Err(Error::TooLarge { .. })));
    argsort.run_into_as(&[7; 127], &mut positions[..127]).unwrap();
    assert!(positions[..127].iter().copied().eq(1..=127));
}
