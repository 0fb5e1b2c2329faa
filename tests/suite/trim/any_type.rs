//! Every type of sample and of result, by every method.

use fastrand::Rng;
use rankfold::unstable::{knobs::trim as knobs, tuned};
use rankfold::{
    Context, Edge, Error, ImageFilterOf, RollingOf, Rounded, Shape, StackOf, Statistic, Trim,
};
use rankfold::{bf16, f16};

use super::calls::{Call, Sets, assert_result, shape};
use super::oracle::{self, Average, Cut, Window};
use super::samples::{self, EDGES, TestSample};
use super::stacks::{BY_SORTING, NO_REGISTERS};
use crate::exact::{self, Layout, from_bits};
use crate::hard::{self, TERMS, Terms};
use crate::support::{ROUTES, Route, assert_same_bits, portable};

/// Checks a random statistic of these sets, of which each has about so many samples.
pub type Check = fn(&Context, Route, &mut Rng, Sets, usize);

macro_rules! checks {
    ($($sample:ty => $result:ty),*) => { &[$(check::<$sample, $result>),*] };
}

pub const CHECKS: &[Check] = checks![
    f64 => f64, f32 => f64, i64 => i64, u8 => u8, f16 => f16, u64 => f64, f64 => f32, i32 => f64, u16 => u16,
    bf16 => f32, u64 => u64, i8 => f32, i64 => f32, u32 => u32, i16 => i16, bf16 => bf16, f32 => f32
];

/// The oracle sorts about this many samples of a case.
const CHECKED_SAMPLES: usize = 20_000;

fn check<T: TestSample, O: Rounded<T>>(
    gpu: &Context,
    route: Route,
    rng: &mut Rng,
    sets: Sets,
    size: usize,
) {
    let samples = Vec::from_iter(
        hard::bits(rng, Layout::of::<T>(), sets.samples()).into_iter().map(from_bits::<T>),
    );
    let call = samples::call(rng, sets, size, &samples);
    let outputs = call.run_as::<T, O>(gpu, route, &samples).unwrap();
    call.verify(&samples, &outputs, (outputs.1.len() * size / CHECKED_SAMPLES) | 1);
}

/// Every pair of types once, and `f64`, which is the hardest, several times more.
pub fn check_types(gpu: &Context, size: usize, sets: impl Fn(&mut Rng) -> Sets) {
    let mut rng = Rng::with_seed(size as u64).fork();
    for (turn, check) in CHECKS.iter().chain([&CHECKS[0]; 8]).enumerate() {
        let sets = sets(&mut rng);
        check(gpu, ROUTES[turn % 3], &mut rng, sets, size);
    }
}

fn check_stacks(gpu: &Context, depths: &[usize]) {
    for &depth in depths {
        let count = (3000 / depth).clamp(2, 70);
        check_types(gpu, depth, |rng| {
            Sets::Stacks(if rng.bool() { [1, depth, count] } else { [count, depth, 1] })
        });
    }
}

fn check_windows(gpu: &Context, sizes: &[[usize; 2]]) {
    for &size in sizes {
        check_types(gpu, size[0] * size[1], |rng| match (size, rng.choice(EDGES).unwrap()) {
            ([1, len], edge) => {
                Sets::Rolling([1, rng.usize(1..len + 300), 1], Window::trailing(len, edge))
            }
            (_, edge) => Sets::Image(
                [rng.usize(1..20), rng.usize(1..20), rng.usize(1..3)],
                Window::centered(size, edge),
            ),
        });
    }
}

#[test]
fn stacks_of_every_type() {
    check_stacks(portable(), &[1, 2, 7, 8, 129, 193, 1100]);
    check_stacks(&tuned(portable(), &NO_REGISTERS), &[6, 600]);
}

#[test]
fn windows_of_every_type() {
    check_windows(portable(), &[[3, 3], [1, 101], [9, 9]]);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn every_type_on_both_sides_of_each_size() {
    check_stacks(
        portable(),
        &[
            9, 16, 17, 32, 33, 48, 49, 64, 65, 100, 101, 128, 192, 512, 513, 1024, 1025, 4096,
            4097, 16_385,
        ],
    );
    let sizes = [
        [1, 1],
        [1, 8],
        [2, 5],
        [4, 4],
        [1, 17],
        [5, 5],
        [1, 26],
        [8, 4],
        [1, 33],
        [7, 7],
        [5, 10],
        [8, 8],
        [1, 65],
    ];
    check_windows(portable(), &sizes);
}

#[test]
fn segments_of_every_type_sorted_or_streamed() {
    let streaming = tuned(portable(), &[(knobs::SORTED_SEGMENT, 2000)]);
    check_types(&streaming, 6, |_| Sets::Segments(vec![1, 1, 2, 4, 13, 300, 1100, 3200]));
}

/// The digits behind every method's quick total.
fn check_hard_means<T: TestSample>(gpu: &Context, len: usize, is_window: bool) {
    let mut rng = Rng::with_seed(len as u64).fork();
    for terms in TERMS {
        let samples = terms.draw::<T>(&mut rng, len);
        let whole = [1, samples.len(), 1];
        let window = Window::trailing(samples.len(), Edge::Wrap);
        let sets = if is_window { Sets::Rolling(whole, window) } else { Sets::Stacks(whole) };
        for average in [Average::Trimmed(Cut::Counts(0, 0)), Average::Winsorized(Cut::Counts(1, 1))]
        {
            let call = Call::new(sets.clone(), average).min_count(1);
            call.verify(&samples, &call.run(gpu, Route::Blocking, &samples).unwrap(), len);
        }
    }
}

#[test]
fn cancellation_halfway_cases_and_overflow_on_the_way_by_every_method() {
    let sorting = tuned(portable(), &BY_SORTING);
    for (gpu, len, is_window) in [
        (portable(), 4, false),
        (portable(), 200, false),
        (portable(), 700, false),
        (&sorting, 900, false),
        (&tuned(portable(), &NO_REGISTERS), 90, false),
        (portable(), 120, true),
    ] {
        check_hard_means::<f32>(gpu, len, is_window);
        check_hard_means::<f64>(gpu, len, is_window);
    }
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_longest_window_of_the_widest_spread_stays_within_a_cap_on_loops() {
    let samples = Terms::WholeRange.draw::<f64>(&mut Rng::with_seed(1), 65_535);
    let sets = Sets::Rolling([1, 65_535, 1], Window::centered([1, 65_535], Edge::Missing));
    let call = Call::new(sets, Average::Winsorized(Cut::Counts(1, 2))).min_count(1);
    call.verify(&samples, &call.run(portable(), Route::Blocking, &samples).unwrap(), 32_767);
}

#[test]
fn long_windows_on_both_sides_of_a_power_of_two() {
    let mut rng = Rng::with_seed(2);
    for (field, sign) in
        [1, 2, 127, 254, 255].into_iter().flat_map(|field| [(field, 0), (field, 1)])
    {
        let power: u32 = (sign << 8 | field) << 23;
        let near = |_| f32::from_bits(power + rng.u32(..1 << 23) - (3 << 21));
        let samples = Vec::from_iter((0..150).map(near));
        let sets = Sets::Rolling([1, 150, 1], Window::trailing(101, Edge::Wrap));
        Call::new(sets, Average::Trimmed(Cut::Counts(1, 2)))
            .min_count(1)
            .check(portable(), &samples);
    }
}

#[test]
fn minus_infinity_beside_a_negative_nan_is_not_added() {
    let mut samples = vec![0.1; 40];
    samples[..2].copy_from_slice(&[f32::NEG_INFINITY, -f32::NAN]);
    samples[8..].fill(-f32::NAN);
    let sets = Sets::Rolling([1, 40, 1], Window::centered([1, 79], Edge::Constant(-f32::NAN)));
    Call::new(sets, Average::Trimmed(Cut::Counts(1, 0))).min_count(1).check(portable(), &samples);
}

fn check_scaled<T: TestSample>(rng: &mut Rng, dimensions: [usize; 3])
where
    T::Mean: std::ops::Mul<Output = T::Mean> + std::ops::Add<Output = T::Mean>,
{
    let ([outer, depth, inner], layout) = (dimensions, Layout::of::<T::Mean>());
    // Only `f32` on the GPU's own arithmetic may lose a subnormal.
    let terms = if layout.bits == 64 || Layout::of::<T>().bits == 16 && Layout::of::<T>().is_float()
    {
        rng.choice([Terms::Ordinary, Terms::WholeRange, Terms::Subnormal]).unwrap()
    } else {
        Terms::Ordinary
    };
    let mut numbers = || {
        let kind = rng.choice([terms, Terms::Ordinary]).unwrap();
        kind.draw::<T::Mean>(rng, depth)
    };
    let (scale, offset) = (numbers(), numbers());
    let mut samples = terms.draw::<T>(rng, outer * depth * inner);
    samples[1] = from_bits(hard::special(rng, Layout::of::<T>()));
    let average = samples::average(rng, depth);
    let stack =
        StackOf::<T, T::Mean>::new(portable(), average).scale(&scale).offset(&offset).min_count(1);
    let mut outputs = (bytemuck::zeroed_vec(outer * inner), vec![0; outer * inner]);
    stack.run_into(&samples, shape(dimensions), &mut outputs.0, Some(&mut outputs.1)).unwrap();
    for index in 0..outer * inner {
        let scaled = |(frame, sample): (usize, Option<T>)| {
            Some(
                exact::nearest::<T::Mean>(&exact::total(&[sample?]), 1) * scale[frame]
                    + offset[frame],
            )
        };
        let line = Vec::from_iter(
            oracle::line(&samples, dimensions, index).into_iter().enumerate().map(scaled),
        );
        assert_result(&average.of(&line, Some(1)), &outputs, index, (average, dimensions, terms));
    }
}

#[test]
fn a_scaled_sample_is_rounded_twice_as_on_the_host() {
    let mut rng = Rng::with_seed(4);
    let checks = [
        check_scaled::<f64>,
        check_scaled::<f32>,
        check_scaled::<i64>,
        check_scaled::<f16>,
        check_scaled::<u16>,
    ];
    for dimensions in [[1, 1, 400], [1, 1, 400], [1, 7, 45], [30, 12, 1], [2, 300, 3]] {
        checks.iter().for_each(|check| check(&mut rng, dimensions));
    }
}

#[test]
fn an_integer_result_stops_at_its_ends_and_is_zero_where_there_is_none() {
    let mean = StackOf::<u8, u8>::new(portable(), Trim::counts(0, 0));
    assert_eq!(mean.run(&[1, 2, 254, 2, 3, 255], Shape::frames(2, 3)).unwrap(), [2, 2, 254]);
    let scaled = mean.clone().scale(&[3.0]).offset(&[-9.0]);
    assert_eq!(scaled.run(&[0, 4, 200], Shape::frames(1, 3)).unwrap(), [0, 3, 255]);
    let (mut results, mut counts) = ([9; 3], [9; 3]);
    mean.run_into(&[], Shape::frames(0, 3), &mut results, Some(&mut counts)).unwrap();
    assert_eq!((results, counts), ([0; 3], [0; 3]));
    let scaled = StackOf::<i64, i64>::new(portable(), Statistic::Median).scale(&[1e300]);
    assert_eq!(
        scaled.run(&[-1, 0, 1, i64::MAX], Shape::frames(1, 4)).unwrap(),
        [i64::MIN, 0, i64::MAX, i64::MAX]
    );
}

#[test]
fn the_greatest_integer_is_not_taken_for_a_missing_sample() {
    let samples = [u64::MAX, u64::MAX - 2, u64::MAX];
    for window in [3, 70] {
        let median = RollingOf::<u64, u64>::new(portable(), window, Statistic::Median).min_count(1);
        let sets = Sets::Rolling([1, 90, 1], Window::trailing(window, Edge::Missing));
        assert_eq!(
            median.run(&samples, Shape::flat(3)).unwrap(),
            [u64::MAX, u64::MAX - 1, u64::MAX]
        );
        Call::new(sets, Average::Median).min_count(2).check(portable(), &samples.repeat(30));
    }
}

#[test]
fn a_constant_edge_has_the_samples_own_type() {
    let mean = || RollingOf::<f64>::new(portable(), 2, Trim::counts(0, 0));
    assert_same_bits(&mean().constant(0.1).run(&[0.1], Shape::flat(1)).unwrap(), &[0.1], "f64");
    assert!(
        mean().constant(0.1).edge(Edge::Missing).run(&[0.1], Shape::flat(1)).unwrap()[0].is_nan()
    );
    let least = ImageFilterOf::<i64, i64>::new(portable(), [3, 3], Trim::counts(0, 8))
        .constant(i64::MIN + 1);
    assert_eq!(least.run(&[0], Shape::rows(1, 1)).unwrap(), [i64::MIN + 1]);
    let small = RollingOf::<i8>::new(portable(), 2, Statistic::Median).constant(-7);
    assert_eq!(small.run(&[2], Shape::flat(1)).unwrap(), [-2.5]);

    let half = RollingOf::<f16>::new(portable(), 2, Statistic::Median).edge(Edge::Constant(0.1));
    assert!(matches!(half.run(&[f16::ONE], Shape::flat(1)), Err(Error::InvalidOption { .. })));
    let long = RollingOf::<i64>::new(portable(), 2, Statistic::Median).edge(Edge::Constant(1e19));
    assert!(matches!(long.run(&[1], Shape::flat(1)), Err(Error::InvalidOption { .. })));
}
