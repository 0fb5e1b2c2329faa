//! Ranks with every tie method.

use rankfold::{Shape, Ties};

use super::inputs::{self, PATTERNS, Pattern};
use super::oracle::Layout;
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

#[test]
fn the_extremes_of_every_type_take_a_rank() {
    for (turn, ties) in TIES.into_iter().enumerate() {
        let (route, descending, whole) = (ROUTES[turn % 3], turn % 2 == 0, &Layout::Whole);
        check_ranks(
            portable(),
            route,
            &inputs::keys::<u32>(Pattern::FewValued, 301, 1),
            whole,
            descending,
            ties,
        );
        check_ranks(
            portable(),
            route,
            &inputs::keys::<i32>(Pattern::FewValued, 301, 2),
            whole,
            descending,
            ties,
        );
        check_ranks(
            portable(),
            route,
            &inputs::keys::<u64>(Pattern::FewValued, 301, 3),
            whole,
            descending,
            ties,
        );
        check_ranks(
            portable(),
            route,
            &inputs::keys::<i64>(Pattern::FewValued, 301, 4),
            whole,
            descending,
            ties,
        );
        check_ranks(
            native(),
            route,
            &inputs::keys::<f64>(Pattern::Random, 5001, 5),
            whole,
            descending,
            ties,
        );
        check_ranks::<f32>(portable(), route, &[], whole, descending, ties);
    }
}
