//! Bad input gets an error that names the cause, and changes nothing.

use rankfold::{
    Edge, Error, ImageFilter, Rolling, SegmentStatistic, Shape, Stack, Statistic, Trim,
};

use super::calls::{Call, Sets};
use super::oracle::{Average, Cut, Window};
use crate::support::{ROUTES, portable, submit};

#[track_caller]
fn assert_refused(sets: Sets, average: Average, message: &str) {
    for route in ROUTES {
        let error = Call::new(sets.clone(), average).run(portable(), route, &[1u8; 6]).unwrap_err();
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
        let message = format!("a sigma to clip at is {bad}, but must be finite and above 0");
        assert_refused(Sets::Stacks([1, 6, 1]), Average::Clipped(bad, 3.0), &message);
    }
    let message = "the statistic is sigma clipping, but must be a trimmed mean, a winsorized mean \
                   or a median, except on a stack";
    assert_refused(rolling(3, Edge::Wrap), Average::Clipped(3.0, 3.0), message);
    assert_refused(Sets::Segments(vec![0, 6]), Average::Clipped(3.0, 3.0), message);
}

#[test]
fn sizes_past_the_limits_are_refused_at_once() {
    let image = |size| Sets::Image([1, 6, 1], Window::centered(size, Edge::Wrap));
    for (sets, message) in [
        (rolling(0, Edge::Wrap), "the window is 0, but at least 1 is needed"),
        (rolling(65_536, Edge::Wrap), "the window is 65536, but at most 65535 is allowed"),
        (image([102, 3]), "the window's height is 102, but at most 101 is allowed"),
        (image([3, 0]), "the window's width is 0, but at least 1 is needed"),
    ] {
        assert_refused(sets, Average::Median, message);
    }
    let message = "for sigma clipping, the number of frames is 65536, but at most 65535 is allowed";
    assert_refused(Sets::Stacks([1, 65_536, 1]), Average::Clipped(3.0, 3.0), message);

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
