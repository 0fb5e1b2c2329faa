//! Bad input gets a typed error, and leaves the caller's data alone.

use rankfold::{Argsort, Error, Rank, RankSort, Shape, Sort, SortPairs, TopK};

use super::inputs::{self, Pattern};
use crate::support::{Guarded, portable, submit};

#[test]
fn lengths_must_agree() {
    let gpu = portable();
    let mut keys = [3, 2, 1];
    let mismatch = |name, actual, expected| Err(Error::LengthMismatch { name, actual, expected });
    assert_eq!(
        SortPairs::<i32>::new(gpu).run(&mut keys, &mut [0u32; 2]),
        mismatch("payloads", 2, 3)
    );
    assert_eq!(Argsort::new(gpu).run_into(&keys, &mut [0; 4]), mismatch("positions", 4, 3));
    assert_eq!(Rank::new(gpu).run_into(&keys, &mut []), mismatch("ranks", 0, 3));
    assert_eq!(
        TopK::new(gpu, 2).run_into(&keys, &mut [0; 2], &mut [0]),
        mismatch("positions", 1, 2)
    );
    assert_eq!(Sort::new(gpu).along(Shape::rows(2, 2)).run(&mut keys), mismatch("keys", 3, 4));
    assert_eq!(
        Sort::new(gpu).along(Shape::rows(usize::MAX, 2)).run(&mut keys),
        mismatch("keys", 3, usize::MAX)
    );
    assert_eq!(
        Sort::new(gpu).count_from(&gpu.zeros(2).unwrap()).run(&mut keys),
        mismatch("count", 2, 1)
    );
    for row_len in [0, 2] {
        assert_eq!(
            Sort::new(gpu).rows(row_len).run(&mut keys),
            Err(Error::PartialRow { name: "keys", len: 3, row_len })
        );
    }
    assert_eq!(keys, [3, 2, 1]);
    let (on_gpu, short) = (gpu.upload(&keys).unwrap(), gpu.zeros(2).unwrap());
    assert_eq!(
        submit(gpu, |encoder| Argsort::new(gpu).record(encoder, &on_gpu, &short)),
        mismatch("positions", 2, 3)
    );
}

#[test]
fn sizes_past_a_limit_are_refused_with_the_limit() {
    let gpu = portable();
    let limit_of = |error| {
        if let Error::TooLarge { actual, limit, .. } = error {
            (actual, limit)
        } else {
            panic!("{error}")
        }
    };
    assert_eq!(limit_of(TopK::new(gpu, 4).run(&[1, 2, 3]).unwrap_err()), (4, 3));
    assert_eq!(
        limit_of(RankSort::new(gpu).run(&mut vec![0; 65_537]).unwrap_err()),
        (65_537, 65_536)
    );
    assert_eq!(
        limit_of(Sort::<u32>::new(gpu).run(&mut vec![0; (1 << 25) + 1]).unwrap_err()),
        ((1 << 25) + 1, 1 << 25)
    );
    assert_eq!(
        limit_of(Argsort::<f64>::new(gpu).prepare(usize::MAX).unwrap_err()),
        (u64::MAX, 1 << 24)
    );
}

#[test]
fn bad_offsets_are_an_error_on_slices() {
    let gpu = portable();
    let falling = Error::FallingOffset { position: 2, value: 1, previous: 2 };
    let mut keys = [3, 2, 1];
    assert_eq!(Sort::new(gpu).segments(&[0, 2, 1]).run(&mut keys).unwrap_err(), falling);
    let no_offsets = Rank::new(gpu).segments(&[]).run(&keys);
    assert!(matches!(no_offsets, Err(Error::TooSmall { actual: 0, limit: 1, .. })));
    let past_end = Sort::new(gpu).segments(&[0, 4, 5]).run(&mut keys);
    assert_eq!(past_end, Err(Error::OffsetPastEnd { position: 1, value: 4, len: 3 }));
    let on_gpu = gpu.upload(&[0, 2, 1]).unwrap();
    assert_eq!(Sort::new(gpu).segments_from(&on_gpu).run(&mut keys), Err(falling));
    assert_eq!(keys, [3, 2, 1]);
}

#[test]
fn bad_offsets_in_recorded_work_sort_nothing() {
    let gpu = portable();
    let keys = inputs::keys::<u32>(Pattern::Random, 9000, 1);
    for offsets in [
        &[0, 5000, 10, 9000][..],
        &[0, 10, 9001],
        &[u32::MAX, 0, u32::MAX],
        &[8000, 0, 8000, 0, 8000],
    ] {
        let segments = gpu.upload(offsets).unwrap();
        let (array, ranks) = (Guarded::new(gpu, &keys), Guarded::output(gpu, keys.len()));
        submit(gpu, |encoder| {
            Sort::new(gpu).segments_from(&segments).record(encoder, &array.array)?;
            Rank::new(gpu).segments_from(&segments).record(encoder, &array.array, &ranks.array)
        })
        .unwrap();
        assert_eq!(
            (array.read(), ranks.read()),
            (keys.clone(), vec![0; keys.len()]),
            "{offsets:?}"
        );
    }
}

#[test]
fn a_refused_call_leaves_the_encoder_usable() {
    let gpu = portable();
    let both = gpu.upload(&[2u32, 1, 0, 0]).unwrap();
    let (keys, overlapping) = (both.slice(..2).unwrap(), both.slice(1..3).unwrap());
    let destroyed = gpu.zeros::<u32>(2).unwrap();
    destroyed.buffer().destroy();
    submit(gpu, |encoder| {
        let shared = Argsort::new(gpu).record(encoder, &keys, &overlapping);
        assert_eq!(shared, Err(Error::SharedBuffer { written: "positions", other: "keys" }));
        assert!(matches!(
            Argsort::new(gpu).record(encoder, &keys, &destroyed),
            Err(Error::Refused { .. })
        ));
        Sort::new(gpu).record(encoder, &keys)
    })
    .unwrap();
    assert_eq!(gpu.read(&both).unwrap(), [1, 2, 0, 0]);
}
