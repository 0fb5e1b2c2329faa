//! Arguments in disjoint ranges of one buffer, as a pooled allocator hands them out.

use fastrand::Rng;
use rankfold::{Error, FilterOf, Gather, SortPairs, Statistic, TopK};

use crate::differential::{Draw, FAMILIES};
use crate::support::{Route, in_one_buffer, portable, submit};

#[test]
fn every_family_takes_its_arguments_from_one_buffer() {
    for seed in 0..80 {
        let (gpu, rng) = (portable(), Rng::with_seed(seed as u64).fork());
        let draw = &mut Draw { gpu, route: Route::Recorded, rng, most: 300 };
        in_one_buffer(gpu, || FAMILIES[seed % FAMILIES.len()](draw));
    }
}

#[test]
fn keys_payloads_and_their_count_may_touch() -> rankfold::Result<()> {
    let gpu = portable();
    let pool = gpu.upload(&[3, 9, 7, 8, 1, 10, 11, 12, 13u32])?;
    let sort = SortPairs::new(gpu).count_from(&pool.slice(..1)?);
    submit(gpu, |encoder| sort.record(encoder, &pool.slice(1..5)?, &pool.slice(5..)?))?;
    assert_eq!(gpu.read(&pool)?, [3, 7, 8, 9, 1, 11, 12, 10, 13]);
    assert_eq!(
        submit(gpu, |encoder| sort.record(encoder, &pool.slice(1..5)?, &pool.slice(4..8)?)),
        Err(Error::SharedBuffer { written: "keys", other: "payloads" })
    );
    Ok(())
}

#[test]
fn narrow_arrays_may_share_a_word() -> rankfold::Result<()> {
    let gpu = portable();
    let pool = gpu.upload(&[99, 5, 6, 7, 8, 9, 0, 99, 0, 0, 0, 0u8])?;
    let (top, position) = (pool.slice(6..7)?, pool.slice(8..)?.cast()?);
    submit(gpu, |encoder| {
        TopK::new(gpu, 1).record(encoder, &pool.slice(1..6)?, &top, &position)?;
        let indices = gpu.upload(&[1, 0])?;
        Gather::new(gpu).record(encoder, &pool.slice(3..5)?, &indices, &pool.slice(1..3)?)
    })?;
    assert_eq!(gpu.read(&pool)?, [99, 8, 7, 7, 8, 9, 9, 99, 4, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_run_on_gpu_arrays_takes_them_from_one_buffer_too() -> rankfold::Result<()> {
    let gpu = portable();
    let pool = gpu.upload(&[1.0, 9.0, 2.0, 0.0, 0.0, 0.0])?;
    let filter = FilterOf::<f32>::new(gpu, &[3], Statistic::Median);
    filter.run_on_gpu(&pool.slice(..3)?, &[3], &pool.slice(3..)?, None)?;
    assert_eq!(gpu.read(&pool)?, [1.0, 9.0, 2.0, 1.0, 2.0, 2.0]);
    Ok(())
}
