//! One random sort, rank or top-k, for the differential test.

use rankfold::{Shape, Ties, TopK, bf16, f16};

use super::inputs::{self, PATTERNS};
use super::oracle::{self, Direction, Layout, TestKey};
use super::runner;
use crate::differential::Draw;
use crate::support::assert_same_bits;

pub fn check(draw: &mut Draw) {
    if draw.rng.u8(..4) == 0 {
        return draw.pick(&[of::<u8>, of::<i8>, of::<u16>, of::<i16>, of::<f16>, of::<bf16>])(draw);
    }
    draw.pick(&[of::<u32>, of::<i32>, of::<f32>, of::<u64>, of::<i64>, of::<f64>])(draw)
}

fn of<K: TestKey>(draw: &mut Draw) {
    let most = draw.most_bound(size_of::<K>().max(4));
    let along = draw.size(most);
    let outer = draw.size(most / along.max(1)).max(1);
    let shape = Shape::new(outer, along, draw.size(most / (outer * along.max(1))).max(1));
    let len = shape.elements();
    let keys = match draw.rng.bool() {
        true => inputs::keys::<K>(draw.pick(&PATTERNS), len, draw.rng.u64(..)),
        false => inputs::smooth(len, &mut draw.rng),
    };
    let direction = Direction::nth(draw.rng.usize(..4));
    let layout = match draw.rng.u8(..6) {
        0 => Layout::Whole,
        1 => Layout::Rows(along.max(1)),
        2 => Layout::Along(shape),
        3 => Layout::Segments(draw.offsets(len)),
        4 => Layout::GpuSegments(draw.offsets(len)),
        _ => Layout::Counted(draw.size(2 * len) as u32),
    };
    match draw.rng.u8(..4) {
        0 => top_k(draw, &keys, shape, direction),
        1 if !matches!(layout, Layout::Counted(_)) => {
            let ties =
                draw.pick(&[Ties::Average, Ties::Min, Ties::Max, Ties::Dense, Ties::Ordinal]);
            runner::check_ranks(draw.gpu, draw.route, &keys, &layout, direction.descending, ties)
        }
        _ => runner::check_sorts(draw.gpu, draw.route, &keys, &layout, direction),
    }
}

pub fn top_k<K: TestKey>(draw: &mut Draw, keys: &[K], shape: Shape, direction: Direction) {
    let k = draw.size(shape.axis_len());
    let top = TopK::new(draw.gpu, k).along(shape);
    let top = if direction.descending { top } else { top.smallest() };
    let top = if direction.nan_first { top.nan_first() } else { top };
    let sorted = oracle::sorted(keys, &Layout::Along(shape), direction);
    let first = |all: &[u32]| -> Vec<u32> {
        (0..all.len())
            .filter(|at| at / shape.inner() % shape.axis_len() < k)
            .map(|at| all[at])
            .collect()
    };
    let (values, positions) = runner::top_k(draw.gpu, draw.route, &top, keys, shape.lines() * k);
    assert_same_bits(&positions, &first(&sorted.positions), ("positions", k, shape));
    assert_same_bits(
        &values,
        &oracle::gathered(keys, &first(&sorted.sources)),
        ("values", k, shape),
    );
}
