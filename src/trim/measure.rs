//! The several results that one set of samples can have.

use crate::error::{Error, Result, check_at_least};
use crate::shader::codes::{Code, Measured};

/// A result of a stack, a segment or a group.
///
/// All but the first describe the samples that the statistic keeps, and ignore any weights. A median, a
/// quantile, a rank or a MAD keeps all that are present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The statistic itself.
    Statistic,
    /// Their median.
    Median,
    /// Their standard deviation, with their number as the divisor. NaN if one is infinite.
    Deviation,
    /// The last lower bound of clipping, or else the lowest of them.
    LowerBound,
    /// The last upper bound of clipping, or else the highest of them.
    UpperBound,
}

/// The results are a plane for each measure, one after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measures {
    /// The plane of each [`Measured`].
    pub planes: [Option<usize>; Measured::ALL.len()],
    pub len: usize,
}

impl Measures {
    pub(super) fn new(list: &[Measure]) -> Self {
        let mut planes = [None; Measured::ALL.len()];
        for (plane, measure) in list.iter().enumerate() {
            let measured = match measure {
                Measure::Statistic => Measured::Statistic,
                Measure::Median => Measured::Median,
                Measure::Deviation => Measured::Deviation,
                Measure::LowerBound => Measured::LowerBound,
                Measure::UpperBound => Measured::UpperBound,
            };
            planes[measured as usize] = Some(plane);
        }
        Self { planes, len: list.len() }
    }

    pub(super) fn plane(self, measured: Measured) -> Option<usize> {
        self.planes[measured as usize]
    }

    pub(super) fn has_extras(self) -> bool {
        self != Self::default()
    }

    pub(super) fn check(self) -> Result<()> {
        check_at_least("the number of measures", self.len, 1)?;
        if self.planes.iter().flatten().count() < self.len {
            return Err(Error::invalid("a measure", "listed twice", "listed once"));
        }
        Ok(())
    }
}

impl Default for Measures {
    fn default() -> Self {
        Self::new(&[Measure::Statistic])
    }
}
