//! Bad input gets an error that names the cause, and changes nothing.

use rankfold::{
    Edge, Error, ImageFilter, Rolling, SegmentStatistic, Shape, Stack, Statistic, Trim,
};

use super::calls::{Call, Long, Sets};
use super::oracle::{Average, Clipping, Cut, Method, Neighbourhood, Window};
use crate::support::{ROUTES, portable, submit};

#[track_caller]
fn assert_refused(sets: Sets, average: Average, message: &str) {
    assert_call_refused(&Call::new(sets, average), message);
}

#[track_caller]
fn assert_call_refused(call: &Call, message: &str) {
    for route in ROUTES {
        let error = call.run(portable(), route, &[1u8; 6]).unwrap_err();
        assert_eq!(error.to_string(), message, "{route:?}");
    }
}

fn rolling(len: usize, edge: Edge) -> Sets {
    Sets::Rolling([1, 6, 1], Window { size: [1, len], before: [0, 0], edge })
}

#[test]
fn a_trim_that_leaves_nothing_is_refused() {
    let message = "cutting 3 low and 3 high of 6 samples leaves none; cut fewer";
    let image = Sets::Image([1, 6, 1], Window::centered([2, 3], Edge::Missing));
    for sets in [Sets::Stacks([1, 6, 1]), rolling(6, Edge::Wrap), image] {
        assert_refused(sets.clone(), Average::Trimmed(Cut::Counts(3, 3)), message);
        assert_refused(sets, Average::Winsorized(Cut::Fractions(0.5, 0.5)), message);
    }
    let greedy = Stack::new(portable(), Trim::counts(usize::MAX, usize::MAX));
    assert!(matches!(greedy.run(&[1u8], Shape::flat(1)), Err(Error::NothingKept { .. })));
    let segments = SegmentStatistic::new(portable(), Trim::counts(usize::MAX, 1 << 31));
    assert!(segments.run(&[0, 2], &[1u8, 2]).unwrap()[0].is_nan());
}

#[test]
fn fractions_and_sigmas_that_make_no_sense_are_refused() {
    for bad in [-0.1, 1.0, f64::NAN, f64::INFINITY] {
        let message = format!("a fraction to trim is {bad}, but must be from 0 to below 1");
        for sets in [Sets::Stacks([1, 6, 1]), rolling(3, Edge::Wrap), Sets::Segments(vec![0])] {
            assert_refused(sets, Average::Trimmed(Cut::Fractions(0.0, bad)), &message);
        }
    }
    for bad in [-1.0, 0.0, f64::NAN, f64::INFINITY] {
        let message = format!(
            "a sigma to clip at is {bad}, but must be finite and above 0; a huge one leaves its side alone"
        );
        assert_refused(Sets::Stacks([1, 6, 1]), Average::clipped(bad, 3.0), &message);
    }
    let message = "the statistic of a window is sigma clipping, but must be one that does not clip: only stacks, \
                   segments and groups are clipped";
    assert_refused(rolling(3, Edge::Wrap), Average::clipped(3.0, 3.0), message);
}

#[test]
fn quantiles_ranks_rounds_and_floors_that_make_no_sense_are_refused() {
    let all =
        || [Sets::Stacks([1, 6, 1]), Sets::Segments(vec![0]), Sets::Groups(1, Long(vec![0; 6]))];
    let clipping = Clipping::new(3.0, 3.0);
    for (average, message) in [
        (Average::Quantile(1.5, Method::Lower), "the quantile is 1.5, but must be from 0 to 1"),
        (
            Average::Quantile(f64::NAN, Method::Linear),
            "the quantile is NaN, but must be from 0 to 1",
        ),
        (
            Average::Clipped(Clipping { rounds: 0, ..clipping }),
            "the number of rounds is 0, but at least 1 is needed",
        ),
        (
            Average::Clipped(Clipping { floor: -1.0, ..clipping }),
            "the floor of the spread is -1, but must be finite and not negative",
        ),
    ] {
        all().into_iter().for_each(|sets| assert_refused(sets, average, message));
    }
    let message = "the rank is 6, but must be below the number of samples, 6";
    assert_refused(rolling(6, Edge::Missing), Average::Rank(6), message);
}

#[test]
fn bad_masks_weights_and_measures_are_refused() {
    let mean = Call::new(Sets::Stacks([1, 3, 2]), Average::Trimmed(Cut::Counts(0, 0)));
    let weighted = |weights: &[f64]| Call { weights: Some(Long(weights.to_vec())), ..mean.clone() };
    let masked = |sets| Call { mask: Some(Long(vec![false; 5])), sets, ..mean.clone() };
    for (call, message) in [
        (masked(mean.sets.clone()), "`mask` has 5 elements, but 6 are needed"),
        (masked(Sets::Segments(vec![0, 6])), "`mask` has 5 elements, but 6 are needed"),
        (weighted(&[1.0; 2]), "`weights` has 2 elements, but 3 are needed"),
        (weighted(&[1.0, -1.0, 1.0]), "weights[1] is -1, but must be finite and not negative"),
        (
            Call { average: Average::Median, ..weighted(&[1.0; 3]) },
            "the statistic is not a mean, but must be one to take weights",
        ),
        (
            Call { measures: vec![], ..mean.clone() },
            "the number of measures is 0, but at least 1 is needed",
        ),
        (
            Call { measures: vec![2, 2], ..mean.clone() },
            "a measure is listed twice, but must be listed once",
        ),
    ] {
        assert_call_refused(&call, message);
    }
}

#[test]
fn bad_windows_are_refused() {
    let of = |sides: &[usize]| Neighbourhood::centered(sides, Edge::Wrap);
    for (window, message) in [
        (of(&[3, 0]), "a side of the window is 0, but at least 1 is needed"),
        (of(&[3]), "`sides` has 1 element, but 2 are needed"),
        (
            of(&[256, 256]),
            "the product of the window's sides is 65536, but at most 65535 is allowed",
        ),
        (
            of(&[2; 4]),
            "the number of sides of the window that are longer than 1 is 4, but at most 3 is allowed",
        ),
        (
            Neighbourhood { before: vec![0, 4], ..of(&[1, 4]) },
            "origin[1] is 2, but must be from -2 to 1 for a side of 4",
        ),
        (
            Neighbourhood { footprint: Some(vec![true]), ..of(&[1, 2]) },
            "`footprint` has 1 element, but 2 are needed",
        ),
        (
            Neighbourhood { footprint: Some(vec![false; 2]), ..of(&[1, 2]) },
            "the number of cells in the footprint is 0, but at least 1 is needed",
        ),
    ] {
        assert_refused(Sets::Filter(vec![2, 3], window), Average::Median, message);
    }
}

#[test]
fn sizes_past_the_limits_are_refused_at_once() {
    let image = |size| Sets::Image([1, 6, 1], Window::centered(size, Edge::Wrap));
    for (sets, message) in [
        (rolling(0, Edge::Wrap), "the window is 0, but at least 1 is needed"),
        (rolling(65_536, Edge::Wrap), "the window is 65536, but at most 65535 is allowed"),
        (image([256, 3]), "the window's height is 256, but at most 255 is allowed"),
        (image([3, 0]), "the window's width is 0, but at least 1 is needed"),
    ] {
        assert_refused(sets, Average::Median, message);
    }
    let message = "the number of frames is 2147483648, but at most 2147483647 is allowed";
    assert_refused(Sets::Stacks([1, 1 << 31, 1]), Average::Median, message);

    let filter = ImageFilter::<u8>::new(portable(), [3, 3], Statistic::Median);
    let stack = Stack::<u8>::new(portable(), Statistic::Median);
    for shape in
        [Shape::new(usize::MAX, 2, 2), Shape::new(2, usize::MAX, 2), Shape::rows(1 << 26, 3)]
    {
        assert!(matches!(filter.scratch_bytes(shape), Err(Error::TooLarge { .. })), "{shape:?}");
        assert!(matches!(stack.scratch_bytes(shape), Err(Error::TooLarge { .. })), "{shape:?}");
    }
    assert_eq!(stack.run(&[], Shape::frames(0, usize::MAX / 32)), Err(Error::OutOfMemory));
}

#[test]
fn a_constant_that_the_samples_cannot_hold_is_refused() {
    for bad in [256.0, -1.0, 0.5, f32::NAN] {
        let message = format!(
            "the constant past the edges is {bad}, but must be a whole number from 0 to 255 for u8"
        );
        assert_refused(rolling(3, Edge::Constant(bad)), Average::Median, &message);
    }
    let lowest = Rolling::new(portable(), 3, Statistic::Median).edge(Edge::Constant(-32_768.0));
    assert_eq!(lowest.run(&[5i16], Shape::flat(1)).unwrap(), [-32_768.0]);
}

#[test]
fn a_scale_or_offset_needs_a_finite_number_for_each_frame() {
    let (stack, shape) = (Stack::<u8>::new(portable(), Statistic::Median), Shape::flat(2));
    let error = stack.clone().scale(&[1.0]).run(&[1, 2], shape).unwrap_err();
    assert_eq!(error, Error::LengthMismatch { name: "scale", actual: 1, expected: 2 });
    let error = stack.offset(&[1.0, f32::NAN]).run(&[1, 2], shape).unwrap_err();
    assert_eq!(error.to_string(), "offset[1] is NaN, but must be finite");
}

#[test]
fn wrong_lengths_and_offsets_leave_the_outputs_unchanged() {
    let gpu = portable();
    assert_refused(
        Sets::Stacks([1, 7, 1]),
        Average::Median,
        "`samples` has 6 elements, but 7 are needed",
    );
    let (mut results, mut counts) = ([-1.0; 2], [9; 3]);
    let stack = Stack::<u8>::new(gpu, Statistic::Median);
    let error = stack.run_into(&[1; 6], Shape::frames(3, 2), &mut results, Some(&mut counts));
    assert_eq!(error, Err(Error::LengthMismatch { name: "counts", actual: 3, expected: 2 }));

    let segments = SegmentStatistic::<u8>::new(gpu, Statistic::Median);
    let error = segments.run_into(&[0, 4, 3], &[1; 6], &mut results, None);
    assert_eq!(error, Err(Error::FallingOffset { position: 2, value: 3, previous: 4 }));
    let error = segments.run_into(&[0, 4, 7], &[1; 6], &mut results, None);
    assert_eq!(error, Err(Error::OffsetPastEnd { position: 2, value: 7, len: 6 }));
    assert_eq!((results, counts), ([-1.0; 2], [9; 3]));

    let array = gpu.upload(&[1.0f32, 2.0]).unwrap();
    let rolling = Rolling::new(gpu, 2, Statistic::Median);
    let error =
        submit(gpu, |encoder| rolling.record(encoder, &array, Shape::flat(2), &array, None));
    assert_eq!(error, Err(Error::SharedBuffer { written: "results", other: "samples" }));
}
