//! One random statistic, for the differential test.

use super::any_type::CHECKS;
use super::calls::{Call, Sets};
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
    match draw.rng.u8(..4) {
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
        // The tallies of a segment that is longer than a binding would not fit a small one either.
        _ => (Sets::Segments(draw.offsets(len.min(draw.most_bound(bytes)))), 6),
    }
}

fn of<T: TestSample>(draw: &mut Draw) {
    let (sets, size) = sets(draw, size_of::<T>().max(4));
    let samples = T::draw(&mut draw.rng, sets.samples());
    let (average, is_segments) =
        (samples::average(&mut draw.rng, size), matches!(sets, Sets::Segments(_)));
    let call = Call::new(sets, average).min_count(samples::min_count(&mut draw.rng, size));
    let outputs = match draw.route {
        Route::Blocking if !is_segments && draw.rng.bool() => {
            call.run_banded(draw.gpu, &samples).map(|banded| banded.0)
        }
        route => call.run(draw.gpu, route, &samples),
    };
    let outputs = outputs.unwrap_or_else(|error| panic!("{error}, of {call:?}"));
    call.verify(&samples, &outputs, (outputs.0.len() * size / CHECKED_SAMPLES) | 1);
}
