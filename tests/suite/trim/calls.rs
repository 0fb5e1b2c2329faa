//! One way to call every operation by every route, and to compare what it gives with the oracle.

use std::fmt::Debug;

use rankfold::{
    Context, Element, ImageFilterOf, Result, RollingOf, Rounded, SegmentStatisticOf, Shape, StackOf,
};

use super::oracle::{self, Average, Expected, Window};
use super::samples::TestSample;
use crate::exact::from_bits;
use crate::support::{Guarded, ROUTES, Route, assert_same_bits, submit, wait};

const UNWRITTEN: u64 = 0xa5a5_a5a5_a5a5_a5a5;

#[derive(Clone, Debug)]
pub enum Sets {
    Stacks([usize; 3]),
    Rolling([usize; 3], Window),
    Image([usize; 3], Window),
    Segments(Vec<u32>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub sets: Sets,
    pub average: Average,
    pub min_count: Option<usize>,
}

pub type Outputs<O = f32> = (Vec<O>, Vec<u32>);

impl Sets {
    /// How many samples they need.
    pub fn samples(&self) -> usize {
        match self {
            Self::Stacks(dimensions)
            | Self::Rolling(dimensions, _)
            | Self::Image(dimensions, _) => dimensions.iter().product(),
            Self::Segments(offsets) => offsets[offsets.len() - 1] as usize,
        }
    }
}

pub fn shape([outer, len, inner]: [usize; 3]) -> Shape {
    Shape::new(outer, len, inner)
}

/// Evaluates `$body` with `$operation` bound to the call's stack, rolling window or image filter.
macro_rules! with_operation {
    ($call:expr, $gpu:expr, |$operation:ident, $shape:ident| $body:expr, $otherwise:expr) => {{
        macro_rules! counted {
            ($new:expr, $dimensions:expr) => {{
                let $operation =
                    $call.min_count.into_iter().fold($new, |it, count| it.min_count(count));
                let $shape = shape($dimensions);
                $body
            }};
        }
        match $call.sets {
            Sets::Stacks(dimensions) => counted!(StackOf::new($gpu, $call.average), dimensions),
            Sets::Rolling(dimensions, Window { size: [_, len], before, edge }) => {
                let trailing = RollingOf::new($gpu, len, $call.average).edge(edge);
                counted!(
                    if before[1] + 1 == len { trailing } else { trailing.centered() },
                    dimensions
                )
            }
            Sets::Image(dimensions, Window { size, edge, .. }) => {
                counted!(ImageFilterOf::new($gpu, size, $call.average).edge(edge), dimensions)
            }
            Sets::Segments(_) => $otherwise,
        }
    }};
}

/// Runs an operation by a route. The arguments before the outputs are given for slices and arrays.
macro_rules! by_route {
    ($route:expr, $gpu:expr, $len:expr, $operation:expr, ($($host:expr),*), ($($device:expr),*)) => {{
        let (mut results, mut counts) = (vec![from_bits(UNWRITTEN); $len], vec![u32::MAX; $len]);
        match $route {
            Route::Blocking => $operation.run_into($($host,)* &mut results, Some(&mut counts))?,
            Route::Async => wait($operation.run_into_async($($host,)* &mut results, Some(&mut counts)))?,
            Route::Recorded => {
                let outputs = (Guarded::output($gpu, $len), Guarded::output($gpu, $len));
                submit($gpu, |encoder| {
                    $operation.record(encoder, $($device,)* &outputs.0.array, Some(&outputs.1.array))
                })?;
                (results, counts) = (outputs.0.read(), outputs.1.read());
            }
        }
        Ok((results, counts))
    }};
}

impl Call {
    pub fn new(sets: Sets, average: Average) -> Self {
        Self { sets, average, min_count: None }
    }

    pub fn min_count(self, min_count: impl Into<Option<usize>>) -> Self {
        Self { min_count: min_count.into(), ..self }
    }

    fn results(&self) -> usize {
        match &self.sets {
            Sets::Stacks([outer, _, inner]) => outer * inner,
            Sets::Rolling(dimensions, _) | Sets::Image(dimensions, _) => {
                dimensions.iter().product()
            }
            Sets::Segments(offsets) => offsets.len().saturating_sub(1),
        }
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
        let len = self.results();
        if let Sets::Segments(offsets) = &self.sets {
            let new = SegmentStatisticOf::new(gpu, self.average);
            let operation = self.min_count.into_iter().fold(new, SegmentStatisticOf::min_count);
            return by_route!(
                route,
                gpu,
                len,
                operation,
                (offsets, samples),
                (&Guarded::new(gpu, offsets).array, &Guarded::new(gpu, samples).array)
            );
        }
        with_operation!(
            self,
            gpu,
            |operation, shape| {
                by_route!(
                    route,
                    gpu,
                    len,
                    operation,
                    (samples, shape),
                    (&Guarded::new(gpu, samples).array, shape)
                )
            },
            unreachable!()
        )
    }

    /// By `run_banded`, with the number of reads.
    pub fn run_banded<T: TestSample>(
        &self,
        gpu: &Context,
        samples: &[T],
    ) -> Result<(Outputs<T::Mean>, usize)> {
        let (mut results, mut counts) =
            (vec![from_bits(UNWRITTEN); self.results()], vec![u32::MAX; self.results()]);
        let mut reads = 0;
        let read = |start: usize, band: &mut [T]| -> Result<()> {
            band.copy_from_slice(&samples[start..][..band.len()]);
            reads += 1;
            Ok(())
        };
        let write = |start: usize, band: &[T::Mean], band_counts: &[u32]| {
            assert!(counts[start..][..band.len()].iter().all(|&count| count == u32::MAX));
            results[start..][..band.len()].copy_from_slice(band);
            counts[start..][..band.len()].copy_from_slice(band_counts);
            Ok(())
        };
        with_operation!(
            self,
            gpu,
            |operation, shape| operation.run_banded(shape, read, write)?,
            unreachable!()
        );
        Ok(((results, counts), reads))
    }

    /// The samples of result `index`.
    pub fn set<T: TestSample>(&self, samples: &[T], index: usize) -> Vec<Option<T>> {
        match &self.sets {
            Sets::Stacks(dimensions) => oracle::line(samples, *dimensions, index),
            Sets::Rolling(dimensions, window) | Sets::Image(dimensions, window) => {
                window.at(samples, *dimensions, index)
            }
            Sets::Segments(offsets) => {
                let segment = &samples[offsets[index] as usize..offsets[index + 1] as usize];
                segment.iter().copied().map(Some).collect()
            }
        }
    }

    /// Compares every `step`th result, and the last, with the oracle.
    pub fn verify<T: TestSample, O: Element>(
        &self,
        samples: &[T],
        outputs: &Outputs<O>,
        step: usize,
    ) {
        let len = self.results();
        for index in (0..len).step_by(step).chain(len.checked_sub(1)) {
            let expected = self.average.of(&self.set(samples, index), self.min_count);
            assert_result(&expected, outputs, index, self);
        }
    }

    /// All three routes must give the same bits, which must be right.
    pub fn check<T: TestSample>(&self, gpu: &Context, samples: &[T]) -> Outputs<T::Mean> {
        let [first, others @ ..] = ROUTES.map(|route| self.run(gpu, route, samples).unwrap());
        self.verify(samples, &first, 1);
        for other in others {
            assert_same_bits(&other.0, &first.0, self);
            assert_same_bits(&other.1, &first.1, self);
        }
        first
    }
}

#[track_caller]
pub fn assert_result<T: Element, O: Element>(
    expected: &Expected<T>,
    outputs: &Outputs<O>,
    index: usize,
    what: impl Debug,
) {
    if let Err(difference) = expected.accepts(outputs.0[index]) {
        panic!("result {index} is {difference}, of {what:?}");
    }
    assert_eq!(outputs.1[index] as usize, expected.count, "count {index} of {what:?}");
}
