//! Ranks with every tie method.

use rankfold::unstable::{self, knobs};
use rankfold::{Context, Shape, Ties};

use super::inputs::{self, PATTERNS, Pattern};
use super::oracle::{Layout, TestKey};
use super::runner::check_ranks;
use crate::support::{ROUTES, native, portable};

const TIES: [Ties; 5] = [Ties::Average, Ties::Min, Ties::Max, Ties::Dense, Ties::Ordinal];

#[test]
fn every_tie_method_in_every_layout() {
    let offsets = inputs::offsets(2, [0, 1, 40, 3000, 0, 7, 2900]);
    let layouts = [
        Layout::Whole,
        Layout::Rows(1),
        Layout::Rows(20),
        Layout::Rows(1000),
        Layout::Along(Shape::new(2, 500, 6)),
        Layout::Segments(offsets.clone()),
        Layout::GpuSegments(offsets),
    ];
    let mut turn = 0;
    for layout in &layouts {
        for ties in TIES {
            for pattern in PATTERNS {
                turn += 1;
                let keys = inputs::keys::<f32>(pattern, 6000, turn as u64);
                check_ranks(portable(), ROUTES[turn % 3], &keys, layout, turn % 2 == 0, ties);
            }
        }
    }
}

fn check_every_tie_method<K: TestKey>(gpu: &Context, keys: &[K]) {
    for (turn, ties) in TIES.into_iter().enumerate() {
        check_ranks(gpu, ROUTES[turn % 3], keys, &Layout::Whole, turn % 2 == 0, ties);
    }
}

#[test]
fn ranks_written_in_several_sweeps() {
    let gpu = unstable::tuned(portable(), &[(knobs::sort::RANKS_A_SWEEP, 100)]);
    for len in [100, 101, 800, 801] {
        check_every_tie_method(&gpu, &inputs::keys::<f32>(Pattern::Random, len, 1));
    }
    let keys = inputs::keys::<f32>(Pattern::Random, 1000, 2);
    for layout in [Layout::Rows(500), Layout::Segments(vec![3, 400, 990])] {
        check_ranks(&gpu, ROUTES[0], &keys, &layout, false, Ties::Average);
    }
}

#[test]
fn the_extremes_of_every_type_take_a_rank() {
    check_every_tie_method(portable(), &inputs::keys::<u32>(Pattern::FewValued, 301, 1));
    check_every_tie_method(portable(), &inputs::keys::<i32>(Pattern::FewValued, 301, 2));
    check_every_tie_method(portable(), &inputs::keys::<u64>(Pattern::FewValued, 301, 3));
    check_every_tie_method(portable(), &inputs::keys::<i64>(Pattern::FewValued, 301, 4));
    check_every_tie_method(native(), &inputs::keys::<f64>(Pattern::Random, 5001, 5));
    check_every_tie_method::<f32>(portable(), &[]);
}
