//! Each path through the distribution sort, which the other stops are too short for.

use rankfold::{Argsort, Context, Sort, SortPairs};

use crate::order::oracle::{self, Direction, Layout, TestKey};
use crate::order::spreads::{self, LEN};
use crate::support::assert_same_bits;

async fn check<K: TestKey>(gpu: &Context, keys: &[K], what: &str) {
    let sources = oracle::sorted(keys, &Layout::Whole, Direction::UP).sources;
    let expected = oracle::gathered(keys, &sources);
    assert_same_bits(&Argsort::new(gpu).run_async(keys).await.unwrap(), &sources, what);
    let mut sorted = keys.to_vec();
    Sort::new(gpu).run_async(&mut sorted).await.unwrap();
    assert_same_bits(&sorted, &expected, what);
    let (mut sorted, mut payloads) = (keys.to_vec(), Vec::from_iter(0..keys.len() as u32));
    SortPairs::new(gpu).run_async(&mut sorted, &mut payloads).await.unwrap();
    assert_same_bits(&sorted, &expected, what);
    assert_same_bits(&payloads, &sources, what);
}

pub async fn every_path(gpu: &Context) {
    let (wary, unsuspecting) = (&spreads::distributing(gpu), &spreads::unsuspecting(gpu));
    check(wary, &spreads::crowded(LEN), "smooth but for one crowd").await;
    check(wary, &spreads::drawn(LEN, |rng| rng.i64(-9000..9000)), "dense integers").await;
    check(wary, &spreads::drawn(LEN, |rng| rng.i64(0..9)), "declined by the sample").await;
    check(unsuspecting, &spreads::overflowing(LEN), "declined after a split").await;
}
