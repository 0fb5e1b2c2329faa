//! What lies past the ends of the data.

use super::Sample;
use crate::error::{Error, Result};
use crate::shader::EdgeCode;

/// What a window finds past the ends of the data. Each example shows what stands left of `1 2 3 4`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edge {
    /// Missing samples.
    Missing,
    /// `2 1`: numpy's `symmetric`, ndimage's `reflect`.
    Symmetric,
    /// `3 2`: numpy's `reflect`, ndimage's `mirror`.
    Mirror,
    /// `1 1`.
    Nearest,
    /// `3 4`.
    Wrap,
    /// This value, which the type of the samples must be able to hold.
    Constant(f32),
}

impl Edge {
    pub(super) fn check<T: Sample>(self) -> Result<()> {
        match (self, T::INTEGERS) {
            (Self::Constant(value), Some((least, most)))
                if value.fract() != 0.0 || !(least as f32..=most as f32).contains(&value) =>
            {
                let allowed = format!("a whole number from {least} to {most} for {}", T::NAME);
                Err(Error::invalid("the constant past the edges", value, allowed))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn code(self) -> EdgeCode {
        match self {
            Self::Missing | Self::Constant(_) => EdgeCode::Fill,
            Self::Symmetric => EdgeCode::Symmetric,
            Self::Mirror => EdgeCode::Mirror,
            Self::Nearest => EdgeCode::Nearest,
            Self::Wrap => EdgeCode::Wrap,
        }
    }

    /// The sample past the edges, where the code is `Fill`.
    pub(super) fn fill<T: Sample>(self) -> f32 {
        match self {
            // An integer has no negative zero.
            Self::Constant(value) if T::INTEGERS.is_some() => value + 0.0,
            Self::Constant(value) => value,
            _ => f32::NAN,
        }
    }

    /// The position whose sample stands at `at` on an axis of `len`, unless that is filled.
    pub(super) fn fold(self, at: i64, len: usize) -> Option<usize> {
        let len = len as i64;
        let reflected = |period: i64, turn: i64| {
            let phase = at.rem_euclid(period);
            phase.min(turn - phase)
        };
        let position = match self {
            Self::Missing | Self::Constant(_) => Some(at).filter(|at| (0..len).contains(at))?,
            Self::Symmetric => reflected(2 * len, 2 * len - 1),
            Self::Mirror => reflected((2 * len - 2).max(1), 2 * len - 2),
            Self::Nearest => at.clamp(0, len - 1),
            Self::Wrap => at.rem_euclid(len),
        };
        Some(position as usize)
    }
}
