//! Partial totals: any split and any order give the same bits, and their bytes are a stored format.

use fastrand::Rng;
use rankfold::sum::{Gives, Mean, Sum};
use rankfold::{Error, IndexSumOf, PartialTotals, Value, bf16, f16};

use super::generate;
use super::oracle::bits;
use super::rules::Rules;
use crate::exact::{self, Total};
use crate::hard::{TERMS, Terms};
use crate::support::{assert_same_bits, open, portable, portable_options, wait};

fn totals_of<T: Value>(targets: usize, indices: &[u32], values: &[T]) -> PartialTotals<T>
where
    Sum: Gives<T, T::Sum>,
{
    let mut totals = PartialTotals::new(targets, 1).unwrap();
    wait(IndexSumOf::<T>::new(portable()).accumulate_async(&mut totals, indices, values)).unwrap();
    totals
}

fn check_splits<T: Value>(seed: u64)
where
    Sum: Gives<T, T::Sum>,
{
    let mut rng = Rng::with_seed(seed).fork();
    for terms in TERMS {
        let (offsets, values) = terms.segments::<T>(&mut rng, &[0, 1, 2, 2, 3, 9, 200]);
        let ((indices, values), targets) =
            (generate::scattered(&mut rng, &offsets, &values), offsets.len() - 1);
        let whole = totals_of(targets, &indices, &values);
        let expected =
            |rules: Rules| rules.by_index(&vec![0; targets], &indices, &bits(&values), 1);
        assert_eq!(
            bits::<T::Sum>(&whole.sums().unwrap()),
            expected(Rules::of::<T, Sum, T::Sum>()),
            "{terms:?}"
        );
        assert_eq!(
            bits::<f64>(&whole.means().unwrap()),
            expected(Rules::of::<T, Mean, f64>()),
            "{terms:?}"
        );
        assert_eq!(
            bits::<f32>(&whole.means().unwrap()),
            expected(Rules::of::<T, Mean, f32>()),
            "{terms:?}"
        );
        assert!(
            whole
                .counts()
                .iter()
                .copied()
                .eq(offsets.windows(2).map(|ends| u64::from(ends[1] - ends[0])))
        );

        let size = rng.usize(30..120);
        let batches = indices.chunks(size).zip(values.chunks(size));
        let mut parts = Vec::from_iter(
            batches.map(|(indices, values)| totals_of(targets, indices, values).to_bytes()),
        );
        while parts.len() > 1 {
            let [mut one, other] = [(); 2].map(|()| {
                PartialTotals::<T>::from_bytes(&parts.swap_remove(rng.usize(..parts.len())))
                    .unwrap()
            });
            one.merge(&other).unwrap();
            parts.push(one.to_bytes());
        }
        assert_eq!(parts[0], whole.to_bytes(), "{terms:?}");
    }
}

#[test]
fn any_split_merged_in_any_order_gives_the_same_bytes() {
    let floats =
        [check_splits::<f64>, check_splits::<f32>, check_splits::<f16>, check_splits::<bf16>];
    let signed =
        [check_splits::<i8>, check_splits::<i16>, check_splits::<i32>, check_splits::<i64>];
    let unsigned =
        [check_splits::<u8>, check_splits::<u16>, check_splits::<u32>, check_splits::<u64>];
    (0..).zip([floats, signed, unsigned].concat()).for_each(|(seed, check)| check(seed));
}

#[test]
fn batches_of_rows_in_several_bands_skip_nan_and_bad_indices() {
    let (gpu, mut rng, targets) = (open(portable_options()), Rng::with_seed(1), 7001);
    gpu.set_memory_budget(4 << 20).unwrap();
    let sum = IndexSumOf::<f64>::new(&gpu).width(3).skip_nan().skip_bad();
    let mut values = Terms::Ordinary.draw::<f64>(&mut rng, 30_000);
    (values[5], values[9], values[20_000]) = (f64::NAN, 1e-300, f64::INFINITY);
    let indices = generate::indices(&mut rng, 10_000, targets + 9);
    let mut totals = PartialTotals::new(targets, 3).unwrap();
    for (indices, values) in indices.chunks(6000).zip(values.chunks(18_000)) {
        let skipped = sum.accumulate(&mut totals, indices, values).unwrap();
        assert_eq!((skipped.count, skipped.first), super::drive::expected_skips(indices, targets));
    }
    let rules = Rules { skips_nan: true, ..Rules::of::<f64, Mean, f64>() };
    let expected = rules.by_index(&vec![0; 3 * targets], &indices, &bits(&values), 3);
    assert_same_bits(&bits(&totals.means::<f64>().unwrap()), &expected, "means");
}

#[test]
fn totals_may_have_more_terms_than_a_call_can() {
    let terms = [f64::MAX, 3.0, f64::MAX / 3.0];
    let mut totals = totals_of(1, &[0; 3], &terms);
    for _ in 0..62 {
        totals.merge(&PartialTotals::from_bytes(&totals.to_bytes()).unwrap()).unwrap();
    }
    assert_eq!(totals.counts(), [3 << 62]);
    assert_eq!(totals.means::<f64>().unwrap(), [exact::nearest(&exact::total(&terms), 3)]);
    assert_eq!(
        totals.sums::<f64>().unwrap(),
        [exact::nearest(&Total::Infinite(num_bigint::Sign::Plus), 1)]
    );
    let before = totals.clone();
    assert!(reason(totals.merge(&before)).contains("count"));
    assert_eq!(totals, before);
}

/// Version 1, of [`stored_totals`]. Every release must read these, so never edit them.
const STORED_F64: &str = "\
    5246544f54414c5301000000663634200400000000000000010000000000000004000000e3ffffff00000028\
    0000000000000020000000002300000000000000006031f700000000000000004300000000000000666c1a6c\
    00000000000000006300000000000000feffffff000000000000000002000000000000000100000000000000\
    0200000000000000000000000000000000000100eec8924a";
/// Of `i64::MIN` twice and 5 in one target.
const STORED_I64: &str = "\
    5246544f54414c53010000006936342001000000000000000100000000000000020000000000000005000000\
    40000000ffffffff0300000000000000001216a7b4";

fn unhex(text: &str) -> Vec<u8> {
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap())
        .collect()
}

fn stored_totals() -> PartialTotals<f64> {
    totals_of(4, &[0, 0, 1, 2, 2], &[1.5, -0.25, -1e30, f64::INFINITY, 1.0])
}

#[test]
fn stored_bytes_are_read_and_written_as_they_were() {
    let floats = PartialTotals::<f64>::from_bytes(&unhex(STORED_F64)).unwrap();
    assert_eq!(floats.sums::<f64>().unwrap(), [1.25, -1e30, f64::INFINITY, 0.0]);
    assert_eq!((floats.counts(), floats.targets(), floats.width()), (&[2, 1, 2, 0][..], 4, 1));
    assert_eq!(stored_totals().to_bytes(), unhex(STORED_F64));

    let integers = PartialTotals::<i64>::from_bytes(&unhex(STORED_I64)).unwrap();
    assert_eq!(integers.sums::<i64>().unwrap(), [5]);
    assert_eq!(integers.means::<f64>().unwrap(), [-(2f64.powi(64)) / 3.0]);
    assert_eq!(totals_of(1, &[0; 3], &[i64::MIN, i64::MIN, 5]).to_bytes(), unhex(STORED_I64));
}

#[track_caller]
fn reason<T: std::fmt::Debug>(outcome: rankfold::Result<T>) -> String {
    let Err(Error::BadTotals { reason }) = outcome else { panic!("{outcome:?}") };
    reason
}

#[test]
fn bad_bytes_get_an_error_that_names_the_cause() {
    let (good, read) =
        (unhex(STORED_F64), |bytes: &[u8]| reason(PartialTotals::<f64>::from_bytes(bytes)));
    for len in 0..good.len() {
        assert!(read(&good[..len]).contains("cut short"), "{len} bytes");
    }
    assert!(read(&[&good[..], &[0]].concat()).contains("too long"));
    for bit in 0..8 * good.len() {
        let mut damaged = good.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(read(&damaged).contains("damaged") || bit / 8 < 36, "bit {bit}");
    }
    let signed = |at: usize, byte: u8| {
        let mut bytes = good[..good.len() - 4].to_vec();
        bytes[at] = byte;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        read(&bytes)
    };
    assert!(signed(8, 2).contains("version 2"));
    // A digit that is out of step, one out of range, and infinities that mean nothing.
    for (at, byte) in [(36, 0xe4), (39, 0x7f), (good.len() - 5, 4)] {
        assert!(signed(at, byte).contains("damaged"));
    }
    assert!(read(b"\x93NUMPY and more").contains("do not come from"));
    assert!(reason(PartialTotals::<f32>::from_bytes(&good)).contains("totals of f64, not of f32"));
}

#[test]
fn a_refused_batch_or_merge_changes_nothing() {
    let (mut totals, sum) = (stored_totals(), IndexSumOf::<f64>::new(portable()));
    assert!(reason(totals.merge(&PartialTotals::new(2, 2).unwrap())).contains("4 by 1"));
    assert!(
        reason(sum.clone().width(2).accumulate(&mut totals, &[0], &[1.0, 2.0])).contains("4 by 2")
    );
    assert!(matches!(
        sum.accumulate(&mut totals, &[0, 4], &[1.0; 2]),
        Err(Error::IndexPastEnd { position: 1, .. })
    ));
    assert!(matches!(sum.accumulate(&mut totals, &[0], &[]), Err(Error::LengthMismatch { .. })));
    assert_eq!(
        sum.clone().cancel_when(|| true).accumulate(&mut totals, &[0], &[1.0]),
        Err(Error::Cancelled)
    );
    sum.accumulate(&mut totals, &[0u32; 0], &[]).unwrap();
    assert_eq!(totals, stored_totals());
    assert!(
        PartialTotals::<f64>::new(1, 0).is_err()
            && PartialTotals::<f64>::new(usize::MAX, 2).is_err()
    );
}
