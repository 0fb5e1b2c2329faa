//! What lies past the ends of the data.

use crate::element::Format;
use crate::error::{Error, Result};
use crate::shader::codes::EdgeKind;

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
    pub(super) fn check(self, format: Format) -> Result<()> {
        if let (Self::Constant(value), Some(integers)) = (self, format.integers())
            && (value.fract() != 0.0 || !integers.contains(&(value as i128)))
        {
            let (least, most) = integers.into_inner();
            let allowed = format!("a whole number from {least} to {most} for {format}");
            return Err(Error::invalid("the constant past the edges", value, allowed));
        }
        Ok(())
    }

    pub(super) fn kind(self) -> EdgeKind {
        match self {
            Self::Missing | Self::Constant(_) => EdgeKind::Fill,
            Self::Symmetric => EdgeKind::Symmetric,
            Self::Mirror => EdgeKind::Mirror,
            Self::Nearest => EdgeKind::Nearest,
            Self::Wrap => EdgeKind::Wrap,
        }
    }

    /// The sample past the edges, where the kind is `Fill`.
    pub(super) fn fill(self, format: Format) -> f32 {
        let Self::Constant(value) = self else { return f32::NAN };
        // An integer has no negative zero.
        if format.is_float() { value } else { value + 0.0 }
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
