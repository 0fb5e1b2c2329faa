//! Windows with any axes, footprints and origins, and the ways in which they slide.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{Context, Edge, FilterOf, Rounded, Trim};

use super::any_type::check_types;
use super::calls::{Call, Sets};
use super::oracle::{Average, Cut, Neighbourhood, Window};
use super::samples::{self, EDGES, TestSample};
use crate::support::{ROUTES, Route, portable};

/// With these sides, and often an origin or a footprint.
pub fn neighbourhood(rng: &mut Rng, sides: &[usize]) -> Neighbourhood {
    let mut window = Neighbourhood::centered(sides, rng.choice(EDGES).unwrap());
    if rng.bool() {
        window.before = sides.iter().map(|&side| rng.usize(..side)).collect();
    }
    if rng.bool() {
        let mut cells = Vec::from_iter((0..sides.iter().product()).map(|_| rng.u8(..3) > 0));
        cells[rng.usize(..sides.iter().product::<usize>())] = true;
        window.footprint = Some(cells);
    }
    window
}

fn check<T: TestSample>(gpu: &Context, rng: &mut Rng, dimensions: &[usize], sides: &[usize]) {
    let (window, samples) = (neighbourhood(rng, sides), T::draw(rng, dimensions.iter().product()));
    let size = window.size();
    let call = samples::call(rng, Sets::Filter(dimensions.to_vec(), window), size, &samples);
    let outputs = match rng.usize(..4) {
        3 => call.run_banded(gpu, &samples).unwrap().0,
        route => call.run(gpu, ROUTES[route], &samples).unwrap(),
    };
    call.verify(&samples, &outputs, (samples.len() * size / 15_000) | 1);
}

fn check_all(gpu: &Context, cases: &[(&[usize], &[usize])]) {
    for (dimensions, sides) in cases {
        let rng = &mut Rng::with_seed(dimensions.iter().chain(*sides).sum::<usize>() as u64).fork();
        for check in
            [check::<f32>, check::<f32>, check::<u16>, check::<f32>, check::<f64>, check::<i64>]
        {
            check(gpu, rng, dimensions, sides);
        }
    }
}

#[test]
fn windows_on_any_axes_match_the_oracle() {
    check_all(
        portable(),
        &[
            (&[], &[]),
            (&[5, 6], &[1, 1]),
            (&[300], &[7]),
            (&[19, 23, 2], &[3, 3, 1]),
            (&[2, 190, 180], &[1, 3, 3]),
            (&[3, 30, 21], &[1, 9, 11]),
            (&[9, 2, 11], &[3, 1, 4]),
            (&[9, 10, 11], &[3, 3, 3]),
            (&[12, 7, 15], &[5, 2, 7]),
            (&[2, 5, 3, 4, 2, 6, 2], &[1, 2, 1, 3, 1, 4, 1]),
        ],
    );
}

#[test]
fn small_medians_of_short_integers_in_their_own_type() {
    fn check<T: TestSample + Rounded<T>>(gpu: &Context, rng: &mut Rng, side: usize) {
        let dimensions = vec![rng.usize(1..40), rng.usize(1..90)];
        let window = Neighbourhood { footprint: None, ..neighbourhood(rng, &[side; 2]) };
        let middle = side * side / 2;
        let average = rng.choice([
            Average::Median,
            Average::Rank(middle),
            Average::Trimmed(Cut::Counts(middle, middle)),
        ]);
        let call = Call::new(Sets::Filter(dimensions, window), average.unwrap());
        let samples = T::draw(rng, call.sets.samples());
        call.verify(
            &samples,
            &call.run_as::<T, T>(gpu, ROUTES[rng.usize(..3)], &samples).unwrap(),
            1,
        );
    }
    let (rng, banded) = (&mut Rng::with_seed(3), tuned(portable(), &[(knobs::BAND_KIB, 1)]));
    for (gpu, side) in [(portable(), 3), (portable(), 5), (&banded, 3)].repeat(2) {
        [check::<u8>, check::<i8>, check::<u16>, check::<i16>]
            .iter()
            .for_each(|check| check(gpu, rng, side));
    }
}

#[test]
fn volumes_stream_in_bands_with_halos() {
    let banded = tuned(portable(), &[(knobs::BAND_KIB, 8)]);
    check_all(&banded, &[(&[40, 36, 35], &[2, 2, 2]), (&[70, 3, 67], &[3, 1, 3])]);
}

#[test]
fn windows_that_hold_a_short_axis_many_times_match_the_oracle() {
    let folding = tuned(portable(), &[(knobs::FOLDING_COST, 0), (knobs::NETWORK_WINDOW, 0)]);
    let mut rng = Rng::with_seed(1);
    for edge in EDGES {
        for (dimensions, sides) in [
            ([30, 4, 1], [1, 101]),
            ([1, 90, 1], [15, 9]),
            ([40, 3, 2], [5, 8]),
            ([2, 5, 1], [7, 31]),
        ] {
            let samples = samples::floats(&mut rng, dimensions.iter().product(), 0, true);
            for average in [Average::Winsorized(Cut::Counts(3, 7)), Average::Median, Average::Mad] {
                let call =
                    Call::new(Sets::Image(dimensions, Window::centered(sides, edge)), average)
                        .min_count(1);
                call.verify(&samples, &call.run(&folding, Route::Blocking, &samples).unwrap(), 1);
            }
        }
    }
    check_all(&folding, &[(&[2, 9, 3], &[5, 3, 6]), (&[7, 1], &[1, 300])]);
}

#[test]
fn a_run_that_stops_early_is_finished_by_a_second_dispatch() {
    let stopping = tuned(portable(), &[(knobs::MOST_VISITS, 30), (knobs::NETWORK_WINDOW, 0)]);
    check_types(&stopping, 63, |rng| {
        Sets::Image([25, 21, 1], Window::centered([9, 7], rng.choice(EDGES).unwrap()))
    });
}

#[test]
fn cursors_that_cross_their_tile_at_every_step_stay_right() {
    // The median is each of the two values in turn, and all the rest of the tile lies between those.
    let samples = Vec::from_iter((0..9000).map(|at| (at % 2) as u8));
    let long_runs =
        tuned(portable(), &[(knobs::BUSY_THREADS, 1), (knobs::TILE_SORT_COST, 1_000_000)]);
    for average in [Average::Median, Average::Trimmed(Cut::Counts(500, 3))] {
        let call =
            Call::new(Sets::Rolling([1, 9000, 1], Window::trailing(1001, Edge::Wrap)), average);
        let outputs = call.run(&long_runs, Route::Recorded, &samples).unwrap();
        call.verify(&samples, &outputs, 9000);
        assert!(outputs.0.iter().zip(&outputs.0[2..]).all(|(a, b)| a == b));
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_largest_windows_are_right() {
    let rng = &mut Rng::with_seed(2);
    for (dimensions, sides) in
        [(&[21, 22, 23][..], &[40, 40, 40][..]), (&[140, 150], &[255, 255]), (&[40_000], &[65_535])]
    {
        let samples = samples::floats(rng, dimensions.iter().product(), 3, true);
        for average in [Average::Trimmed(Cut::Counts(1, 2)), Average::Mad] {
            let call =
                Call::new(Sets::Filter(dimensions.to_vec(), neighbourhood(rng, sides)), average)
                    .min_count(1);
            call.verify(
                &samples,
                &call.run(portable(), Route::Blocking, &samples).unwrap(),
                samples.len() / 3,
            );
        }
    }
}

#[test]
fn a_round_footprint_is_scikit_images() {
    let cells = |sides: &[usize]| {
        let (filter, mut counts) =
            (FilterOf::<u8>::new(portable(), sides, Trim::counts(0, 0)).disk(), [0]);
        filter.run_into(&[1], &vec![1; sides.len()], &mut [0.0], Some(&mut counts)).unwrap();
        counts[0]
    };
    assert_eq!(
        [&[3, 3][..], &[15, 1, 15], &[5, 5, 5], &[2, 2], &[9]].map(cells),
        [5, 149, 33, 4, 9]
    );
}

#[test]
fn a_positive_origin_looks_back_as_in_ndimage() {
    let least =
        FilterOf::<u8, u8>::new(portable(), &[3], rankfold::Statistic::Rank(0)).edge(Edge::Nearest);
    assert_eq!(least.origin(&[1]).run(&[1, 2, 3, 4, 5], &[5]).unwrap(), [1, 1, 1, 2, 3]);
}
