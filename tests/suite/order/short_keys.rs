//! Keys of 8 and 16 bits, in every operation and layout.

use fastrand::Rng;
use rankfold::{Error, Shape, Sort, Ties, bf16, f16};

use super::inputs::{self, Pattern};
use super::oracle::{Direction, Layout, TestKey};
use super::random::top_k;
use super::runner::{check_ranks, check_sorts};
use crate::differential::Draw;
use crate::support::{ROUTES, portable};

fn check<K: TestKey>(first_turn: usize) {
    let gpu = portable();
    // For the rank sort, the merge sort and the radix sort, and none a whole number of words.
    for (turn, len) in (first_turn..).zip([15, 1005, 15_003]) {
        let (route, direction) = (ROUTES[turn % 3], Direction::nth(turn));
        let keys = inputs::keys::<K>(
            [Pattern::Random, Pattern::FewValued][turn / 2 % 2],
            len,
            turn as u64,
        );
        let segments = Layout::Segments(vec![1, 3, len as u32 - 2]);
        for layout in [Layout::Whole, Layout::Along(Shape::frames(len / 3, 3)), segments] {
            check_sorts(gpu, route, &keys, &layout, direction);
            check_ranks(gpu, route, &keys, &layout, direction.descending, Ties::Average);
        }
        check_sorts(gpu, route, &keys, &Layout::Counted(len as u32 - 6), direction);
        let draw = &mut Draw { gpu, route, rng: Rng::with_seed(turn as u64), most: len };
        top_k(draw, &keys, Shape::rows(3, len / 3), direction);
    }
}

#[test]
fn short_keys_of_every_type_match_the_oracle() {
    let checks = [
        check::<f16>,
        check::<bf16>,
        check::<u8>,
        check::<i8>,
        check::<u16>,
        check::<i16>,
        check::<f16>,
    ];
    checks.iter().enumerate().for_each(|(turn, check)| check(turn));
}

#[test]
fn short_keys_must_fit_a_binding_as_words() {
    let sort = Sort::<u8>::new(portable());
    assert!(sort.scratch_bytes(1 << 25).is_ok());
    assert!(
        matches!(sort.scratch_bytes((1 << 25) + 1), Err(Error::TooLarge { limit, .. }) if limit == 1 << 25)
    );
}
