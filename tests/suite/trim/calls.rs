//! One way to call every operation by every route, and to compare what it gives with the oracle.

use std::fmt::Debug;

use rankfold::{
    Context, Element, FilterOf, GroupStatisticOf, ImageFilterOf, Measure, Result, RollingOf,
    Rounded, SegmentStatisticOf, Shape, StackOf,
};

use super::oracle::{self, Average, Expected, Neighbourhood, Window};
use super::samples::TestSample;
use crate::exact::{self, Layout, from_bits};
use crate::support::{Guarded, ROUTES, Route, assert_same_bits, submit, wait};

const UNWRITTEN: u64 = 0xa5a5_a5a5_a5a5_a5a5;
/// In the oracle's order.
pub const MEASURES: [Measure; 5] = [
    Measure::Statistic,
    Measure::Median,
    Measure::Deviation,
    Measure::LowerBound,
    Measure::UpperBound,
];

/// A list that is too long to print with a failure.
#[derive(Clone)]
pub struct Long<T>(pub Vec<T>);

impl<T> Debug for Long<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "[{} of them]", self.0.len())
    }
}

#[derive(Clone, Debug)]
pub enum Sets {
    Stacks([usize; 3]),
    Rolling([usize; 3], Window),
    Image([usize; 3], Window),
    Filter(Vec<usize>, Neighbourhood),
    Segments(Vec<u32>),
    /// So many, by these indices. Bad ones are skipped.
    Groups(usize, Long<u32>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub sets: Sets,
    pub average: Average,
    pub min_count: Option<usize>,
    pub mask: Option<Long<bool>>,
    /// The bits of the value that means missing.
    pub missing: Option<u64>,
    pub weights: Option<Long<f64>>,
    /// Positions in [`MEASURES`].
    pub measures: Vec<usize>,
}

pub type Outputs<O = f32> = (Vec<O>, Vec<u32>);

impl Sets {
    /// How many samples they need.
    pub fn samples(&self) -> usize {
        match self {
            Self::Stacks(dimensions)
            | Self::Rolling(dimensions, _)
            | Self::Image(dimensions, _) => dimensions.iter().product(),
            Self::Filter(dimensions, _) => dimensions.iter().product(),
            Self::Segments(offsets) => offsets[offsets.len() - 1] as usize,
            Self::Groups(_, indices) => indices.0.len(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Stacks([outer, _, inner]) => outer * inner,
            Self::Rolling(..) | Self::Image(..) | Self::Filter(..) => self.samples(),
            Self::Segments(offsets) => offsets.len().saturating_sub(1),
            Self::Groups(groups, _) => *groups,
        }
    }

    pub fn are_windows(&self) -> bool {
        matches!(self, Self::Rolling(..) | Self::Image(..) | Self::Filter(..))
    }

    /// The samples of result `index`.
    fn get<T: Element>(&self, samples: &[T], index: usize) -> Vec<Option<T>> {
        match self {
            Self::Stacks(dimensions) => oracle::line(samples, *dimensions, index),
            Self::Rolling(dimensions, window) | Self::Image(dimensions, window) => {
                window.at(samples, *dimensions, index)
            }
            Self::Filter(dimensions, window) => window.at(samples, dimensions, index),
            Self::Segments(offsets) => {
                let segment = &samples[offsets[index] as usize..offsets[index + 1] as usize];
                segment.iter().copied().map(Some).collect()
            }
            Self::Groups(_, indices) => {
                let own =
                    samples.iter().zip(&indices.0).filter(|&(_, &group)| group as usize == index);
                own.map(|(&sample, _)| Some(sample)).collect()
            }
        }
    }
}

pub fn shape([outer, len, inner]: [usize; 3]) -> Shape {
    Shape::new(outer, len, inner)
}

/// Gives an operation the call's options for missing samples, and evaluates one of two bodies on it.
macro_rules! with_gaps {
    ($call:expr, $new:expr, |$operation:ident| $plain:expr, |$mask:ident| $masked:expr) => {{
        let counted = $call.min_count.into_iter().fold($new, |it, count| it.min_count(count));
        let $operation =
            $call.missing.into_iter().fold(counted, |it, bits| it.missing(from_bits(bits)));
        match &$call.mask {
            None => $plain,
            Some(Long($mask)) => {
                let $operation = $operation.masked();
                $masked
            }
        }
    }};
}

/// [`with_gaps`] on the call's stack or window, with `$shape` bound too.
macro_rules! on_arrays {
    ($call:expr, $gpu:expr, $shape:ident, $($bodies:tt)*) => {
        match &$call.sets {
            &Sets::Stacks(dimensions) => {
                let ($shape, stack) = (shape(dimensions), StackOf::new($gpu, $call.average).measures(&$call.listed()));
                with_gaps!($call, $call.weights.iter().fold(stack, |it, weights| it.weights(&weights.0)), $($bodies)*)
            }
            &Sets::Rolling(dimensions, Window { size: [_, len], before, edge }) => {
                let ($shape, trailing) = (shape(dimensions), RollingOf::new($gpu, len, $call.average).edge(edge));
                with_gaps!($call, if before[1] + 1 == len { trailing } else { trailing.centered() }, $($bodies)*)
            }
            &Sets::Image(dimensions, Window { size, edge, .. }) => {
                let $shape = shape(dimensions);
                with_gaps!($call, ImageFilterOf::new($gpu, size, $call.average).edge(edge), $($bodies)*)
            }
            Sets::Filter(dimensions, Neighbourhood { sides, before, footprint, edge }) => {
                let origin = sides.iter().zip(before).map(|(side, &before)| before as isize - (side / 2) as isize);
                let filter = FilterOf::new($gpu, sides, $call.average).edge(*edge).origin(&Vec::from_iter(origin));
                let $shape = &dimensions[..];
                with_gaps!($call, footprint.iter().fold(filter, |it, cells| it.footprint(cells)), $($bodies)*)
            }
            Sets::Segments(_) | Sets::Groups(..) => unreachable!(),
        }
    };
}

/// Runs an operation by a route. The arguments before the outputs are given for slices and arrays.
macro_rules! by_route {
    ($route:expr, $gpu:expr, $outputs:ident, $operation:expr, ($($host:expr),*), ($($device:expr),*)) => {
        match $route {
            Route::Blocking => $operation.run_into($($host,)* &mut $outputs.0, Some(&mut $outputs.1))?,
            Route::Async => wait($operation.run_into_async($($host,)* &mut $outputs.0, Some(&mut $outputs.1)))?,
            Route::Recorded => {
                let arrays = (Guarded::output($gpu, $outputs.0.len()), Guarded::output($gpu, $outputs.1.len()));
                submit($gpu, |encoder| {
                    $operation.record(encoder, $($device,)* &arrays.0.array, Some(&arrays.1.array))
                })?;
                $outputs = (arrays.0.read(), arrays.1.read());
            }
        }
    };
}

impl Call {
    pub fn new(sets: Sets, average: Average) -> Self {
        Self {
            sets,
            average,
            min_count: None,
            mask: None,
            missing: None,
            weights: None,
            measures: vec![0],
        }
    }

    pub fn min_count(self, min_count: impl Into<Option<usize>>) -> Self {
        Self { min_count: min_count.into(), ..self }
    }

    pub fn every_measure(self) -> Self {
        Self { measures: (0..MEASURES.len()).collect(), ..self }
    }

    fn listed(&self) -> Vec<Measure> {
        self.measures.iter().map(|&measure| MEASURES[measure]).collect()
    }

    fn unwritten<O: Element>(&self) -> Outputs<O> {
        let len = self.sets.len();
        (vec![from_bits(UNWRITTEN); len * self.measures.len()], vec![u32::MAX; len])
    }

    pub fn run<T: TestSample>(
        &self,
        gpu: &Context,
        route: Route,
        samples: &[T],
    ) -> Result<Outputs<T::Mean>> {
        self.run_as(gpu, route, samples)
    }

    pub fn run_as<T: TestSample, O: Rounded<T>>(
        &self,
        gpu: &Context,
        route: Route,
        samples: &[T],
    ) -> Result<Outputs<O>> {
        let mut outputs = self.unwritten();
        let array = || Guarded::new(gpu, samples).array;
        let words = |words: &[u32]| Guarded::new(gpu, words).array;
        let flags = |mask: &[bool]| {
            Guarded::new(gpu, &Vec::from_iter(mask.iter().map(|&flag| 128 * u8::from(flag)))).array
        };
        match &self.sets {
            Sets::Segments(offsets) => with_gaps!(
                self,
                SegmentStatisticOf::new(gpu, self.average).measures(&self.listed()),
                |it| by_route!(
                    route,
                    gpu,
                    outputs,
                    it,
                    (offsets, samples),
                    (&words(offsets), &array())
                ),
                |mask| by_route!(
                    route,
                    gpu,
                    outputs,
                    it,
                    (offsets, samples, mask),
                    (&words(offsets), &array(), &flags(mask))
                )
            ),
            &Sets::Groups(groups, Long(ref indices)) => with_gaps!(
                self,
                GroupStatisticOf::new(gpu, self.average).measures(&self.listed()).skip_bad(),
                |it| by_route!(
                    route,
                    gpu,
                    outputs,
                    it,
                    (groups, indices, samples),
                    (groups, &words(indices), &array())
                ),
                |mask| by_route!(
                    route,
                    gpu,
                    outputs,
                    it,
                    (groups, indices, samples, mask),
                    (groups, &words(indices), &array(), &flags(mask))
                )
            ),
            _ => on_arrays!(
                self,
                gpu,
                shape,
                |it| by_route!(route, gpu, outputs, it, (samples, shape), (&array(), shape)),
                |mask| by_route!(
                    route,
                    gpu,
                    outputs,
                    it,
                    (samples, mask, shape),
                    (&array(), &flags(mask), shape)
                )
            ),
        }
        Ok(outputs)
    }

    /// By `run_banded`, with the number of reads.
    pub fn run_banded<T: TestSample>(
        &self,
        gpu: &Context,
        samples: &[T],
    ) -> Result<(Outputs<T::Mean>, usize)> {
        let ((mut results, mut counts), mut reads) = (self.unwritten(), 0);
        let mut is_written = vec![false; results.len()];
        let mut read = |start: usize, band: &mut [T]| -> Result<()> {
            band.copy_from_slice(&samples[start..][..band.len()]);
            reads += 1;
            Ok(())
        };
        let write = |start: usize, band: &[T::Mean], band_counts: &[u32]| {
            assert!(!is_written[start..][..band.len()].contains(&true));
            is_written[start..][..band.len()].fill(true);
            results[start..][..band.len()].copy_from_slice(band);
            counts[start % self.sets.len()..][..band.len()].copy_from_slice(band_counts);
            Ok(())
        };
        on_arrays!(self, gpu, shape, |it| it.run_banded(shape, read, write)?, |mask| {
            let read = |start: usize, band: &mut [T], flags: &mut [bool]| {
                flags.copy_from_slice(&mask[start..][..band.len()]);
                read(start, band)
            };
            it.run_banded(shape, read, write)?
        });
        Ok(((results, counts), reads))
    }

    /// What the oracle says of result `index`.
    pub fn expected<T: Element>(&self, samples: &[T], index: usize) -> Expected {
        let mut set = self.sets.get(samples, index);
        if let Some(Long(mask)) = &self.mask {
            // No test fills its edges with 1.
            let flags = self.sets.get::<u8>(bytemuck::cast_slice(mask), index);
            set.iter_mut()
                .zip(flags)
                .for_each(|(sample, flag)| *sample = sample.filter(|_| flag != Some(1)));
        }
        if let Some(missing) = self.missing.map(|bits| Layout::of::<T>().total([bits])) {
            set.iter_mut()
                .for_each(|sample| *sample = sample.filter(|&x| exact::total(&[x]) != missing));
        }
        self.average.weighted(
            &set,
            self.min_count,
            self.weights.as_ref().map(|weights| &weights.0[..]),
        )
    }

    /// Compares every `step`th result, and the last, with the oracle. Gives how many of them it could not judge.
    pub fn verify<T: TestSample, O: Element>(
        &self,
        samples: &[T],
        outputs: &Outputs<O>,
        step: usize,
    ) -> usize {
        let (len, mut doubtful) = (self.sets.len(), 0);
        for index in (0..len).filter(|index| index % step == 0 || index + 1 == len) {
            let expected = self.expected(samples, index);
            doubtful += usize::from(expected.is_doubtful);
            for (plane, &measure) in self.measures.iter().enumerate() {
                if let Err(difference) =
                    expected.accepts_measure(measure, outputs.0[plane * len + index])
                {
                    let (name, samples) = (MEASURES[measure], std::any::type_name::<T>());
                    panic!("{name:?} {index} is {difference}, of {samples} in {self:?}");
                }
            }
            assert_count(&expected, outputs, index, self);
        }
        doubtful
    }

    /// All three routes must give the same bits, which must be right.
    pub fn check<T: TestSample>(&self, gpu: &Context, samples: &[T]) -> Outputs<T::Mean> {
        let [first, others @ ..] = ROUTES.map(|route| self.run(gpu, route, samples).unwrap());
        self.verify(samples, &first, 1);
        others.iter().for_each(|other| self.assert_same(other, &first));
        first
    }

    #[track_caller]
    pub fn assert_same<O: Element>(&self, actual: &Outputs<O>, expected: &Outputs<O>) {
        assert_same_bits(&actual.0, &expected.0, self);
        assert_same_bits(&actual.1, &expected.1, self);
    }
}

#[track_caller]
fn assert_count<O>(expected: &Expected, outputs: &Outputs<O>, index: usize, what: impl Debug) {
    let count = outputs.1[index] as usize;
    assert!(
        expected.is_doubtful || count == expected.count,
        "count {index} is {count}, not {}, of {what:?}",
        expected.count
    );
}

#[track_caller]
pub fn assert_result<O: Element>(
    expected: &Expected,
    outputs: &Outputs<O>,
    index: usize,
    what: impl Debug,
) {
    if let Err(difference) = expected.accepts(outputs.0[index]) {
        panic!("result {index} is {difference}, of {what:?}");
    }
    assert_count(expected, outputs, index, what);
}
