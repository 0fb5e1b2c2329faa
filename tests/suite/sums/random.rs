//! One random reduction, for the differential test.

use rankfold::sum::{Max, Mean, Min, Number, Reduction, Sum};

use super::any_type::{Case, TYPED};
use super::drive::{self, Method, Updates};
use super::generate;
use super::oracle;
use crate::differential::Draw;
use crate::hard::{self, TERMS};
use crate::support::assert_same_bits;

pub fn check(draw: &mut Draw) {
    let checks: [fn(&mut Draw); 13] = [
        of::<f32, Sum>,
        of::<f32, Sum>,
        of::<f32, Mean>,
        of::<f32, Min>,
        of::<f32, Max>,
        of::<i32, Sum>,
        of::<i32, Mean>,
        of::<i32, Min>,
        of::<i32, Max>,
        of::<u32, Sum>,
        of::<u32, Mean>,
        of::<u32, Max>,
        count,
    ];
    match draw.rng.u8(..5) {
        0 => super::sources::check(draw),
        1 | 2 => draw.pick(&checks)(draw),
        _ => of_any_type(draw),
    }
}

/// A method, a number of targets, and the indices of so many rows, a few of them bad.
pub fn scattering(draw: &mut Draw, width: usize) -> (Method, usize, Vec<u32>) {
    let method = draw.pick(&[
        Method::Chosen,
        Method::Chosen,
        Method::Digits,
        Method::Sorted,
        Method::Planned,
        Method::Ranges,
    ]);
    // A plan is made whole.
    let most = if method == Method::Planned { draw.most_bound(4) } else { usize::MAX };
    let [targets, updates] = [(); 2].map(|()| draw.size(most.min(draw.most_streamed() / width)));
    let mut indices = generate::indices(&mut draw.rng, updates, targets.max(1));
    for _ in 0..draw.size(updates.min(3)) {
        indices[draw.rng.usize(..updates)] = draw.pick(&[targets as u32, 1 << 31, u32::MAX]);
    }
    if draw.rng.u8(..4) == 0 {
        indices.sort_unstable();
    }
    (method, targets, indices)
}

fn values<T: Number>(draw: &mut Draw, len: usize) -> Vec<T> {
    let mut terms = draw.pick(&TERMS).draw::<f32>(&mut draw.rng, len);
    terms.resize(len, 1.0);
    if draw.rng.bool() {
        bytemuck::cast_slice(&terms).to_vec()
    } else {
        generate::words(&mut draw.rng, len)
    }
}

pub fn of<T: Number, R: Reduction<T>>(draw: &mut Draw) {
    let width = if draw.rng.bool() { 1 } else { draw.size(draw.most_streamed() / 2).max(1) };
    if draw.rng.u8(..3) == 0 {
        let rows = draw.size(draw.most_streamed() / width);
        let (mut offsets, values) = (draw.offsets(rows), values(draw, rows * width));
        offsets.truncate(draw.most_streamed() / width);
        let results = drive::by_segment::<T, R>(draw.gpu, draw.route, &offsets, &values, width);
        return assert_same_bits(
            &results,
            &oracle::by_segment::<T, R>(&offsets, &values, width),
            (rows, width),
        );
    }
    let (method, targets, indices) = scattering(draw, width);
    let (old, values) = (values(draw, targets * width), &values(draw, indices.len() * width));
    let updates = Updates { indices: &indices, values, width };
    let results = drive::by_index::<T, R>(draw.gpu, method, draw.route, &old, updates);
    let what = (method, indices.len(), targets, width);
    assert_same_bits(&results, &oracle::by_index::<T, R>(&old, &indices, values, width), what);
}

fn of_any_type(draw: &mut Draw) {
    let typed = draw.pick(TYPED);
    let rules = typed.with_any_options(&mut draw.rng);
    // An element may be twice as wide as the sizes below allow for.
    draw.most = draw.most_streamed() / 2;
    let width = if draw.rng.bool() { 1 } else { draw.size(draw.most / 2).max(1) };
    let (method, targets, indices) = scattering(draw, width);
    let values = &hard::bits(&mut draw.rng, rules.value, indices.len() * width);
    let case = Case { gpu: draw.gpu, route: draw.route, rules, width, values };
    if draw.rng.u8(..3) == 0 {
        let mut offsets = draw.offsets(indices.len());
        offsets.truncate((draw.most / width).max(1));
        typed.check_by_segment(&case, &offsets);
    } else {
        typed.check_by_index(
            &case,
            method,
            &hard::bits(&mut draw.rng, rules.result, targets * width),
            &indices,
        );
    }
}

fn count(draw: &mut Draw) {
    let (method, targets, indices) = scattering(draw, 1);
    let old = values(draw, targets);
    let counts = drive::count_by_index(draw.gpu, method, draw.route, &old, &indices);
    assert_same_bits(
        &counts,
        &oracle::by_index::<u32, Sum>(&old, &indices, &vec![1; indices.len()], 1),
        method,
    );
}
