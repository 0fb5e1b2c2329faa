//! One random statistic, for the differential test.

use super::any_type::CHECKS;
use super::calls::{Long, Sets};
use super::filters::neighbourhood;
use super::oracle::Window;
use super::samples::{self, EDGES, TestSample};
use crate::differential::Draw;
use crate::support::Route;

/// The oracle sorts about this many samples of a case.
const CHECKED_SAMPLES: usize = 200_000;
/// One stack or window must fit the smallest budget and binding.
const MOST_IN_A_SET: usize = 20_000;

pub fn check(draw: &mut Draw) {
    if draw.rng.u8(..3) == 0 {
        let (sets, size) = sets(draw, 8);
        return draw.pick(CHECKS)(draw.gpu, draw.route, &mut draw.rng, sets, size);
    }
    draw.pick(&[of::<u8>, of::<u16>, of::<i16>, of::<f32>, of::<f32>, of::<f64>])(draw)
}

/// Sets of samples that are sorted in so many bytes each, and about how many a set has.
fn sets(draw: &mut Draw, bytes: usize) -> (Sets, usize) {
    let (most, edge) = (draw.most_streamed().div_ceil(bytes / 4), draw.pick(&EDGES));
    let most_in_a_set = MOST_IN_A_SET / (bytes / 4);
    let along = draw.size(most.min(most_in_a_set)).max(1);
    let outer = draw.size(most / along).max(1);
    let dimensions = [outer, along, draw.size(most / (outer * along))];
    let len: usize = dimensions.iter().product();
    // Each line costs a tile as large as its window, however short it is.
    let largest_window = (10 * most / (len / along).max(1)).clamp(9, most_in_a_set / 4);
    match draw.rng.u8(..6) {
        0 => (Sets::Stacks(dimensions), along),
        1 => {
            let window = draw.size(largest_window).max(1);
            let placed = [Window::trailing(window, edge), Window::centered([1, window], edge)];
            (Sets::Rolling(dimensions, draw.pick(&placed)), window)
        }
        2 => {
            let sides = [(); 2].map(|()| draw.size(largest_window.isqrt()).max(1));
            (Sets::Image(dimensions, Window::centered(sides, edge)), sides[0] * sides[1])
        }
        3 => {
            let sides = [(); 3].map(|()| draw.size(largest_window.isqrt().isqrt() + 2).max(1));
            let window = neighbourhood(&mut draw.rng, &sides);
            let size = window.size();
            (Sets::Filter(dimensions.to_vec(), window), size)
        }
        4 => {
            let groups = draw.size(draw.most_bound(40).min(3000));
            let indices = (0..len.min(draw.most_bound(bytes))).map(|_| draw.size(groups) as u32);
            (Sets::Groups(groups, Long(indices.collect())), len.max(6) / 3)
        }
        // The tallies of a segment that is longer than a binding would not fit a small one either.
        _ => (Sets::Segments(draw.offsets(len.min(draw.most_bound(bytes)))), 6),
    }
}

fn of<T: TestSample>(draw: &mut Draw) {
    let (sets, size) = sets(draw, size_of::<T>().max(4));
    let samples = T::draw(&mut draw.rng, sets.samples());
    let has_bands = !matches!(sets, Sets::Segments(_) | Sets::Groups(..));
    let call = samples::call(&mut draw.rng, sets, size, &samples);
    let outputs = match draw.route {
        Route::Blocking if has_bands && draw.rng.bool() => {
            call.run_banded(draw.gpu, &samples).map(|banded| banded.0)
        }
        route => call.run(draw.gpu, route, &samples),
    };
    let outputs = outputs.unwrap_or_else(|error| panic!("{error}, of {call:?}"));
    call.verify(&samples, &outputs, (outputs.1.len() * size / CHECKED_SAMPLES) | 1);
}
