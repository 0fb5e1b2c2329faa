//! What lies past the ends of the data.

use std::ops::RangeInclusive;

use half::{bf16, f16};

use crate::element::{Format, raw};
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
    /// This value, which the type of the samples must be able to hold. For one that `f32`
    /// cannot, see [`RollingOf::constant`](crate::RollingOf::constant).
    Constant(f32),
}

impl Edge {
    /// The raw sample past the edges, where there is a constant one.
    pub(super) fn constant(self, format: Format) -> Result<Option<u64>> {
        let Self::Constant(value) = self else { return Ok(None) };
        let (half, brain) = (f16::from_f32(value), bf16::from_f32(value));
        let (raw, held) = match (format.integers(), format.exponent_bits(), format.bytes) {
            (Some(integers), ..) => {
                let whole = (value as i128).clamp(*integers.start(), *integers.end());
                (
                    (whole as u64) << (64 - format.bits()),
                    value.fract() == 0.0 && whole == value as i128,
                )
            }
            (_, 5, _) => (raw(half), half.to_f32() == value || value.is_nan()),
            (_, _, 2) => (raw(brain), brain.to_f32() == value || value.is_nan()),
            (_, _, 4) => (raw(value), true),
            _ => (raw(f64::from(value)), true),
        };
        let allowed = match format.integers().map(RangeInclusive::into_inner) {
            _ if held => return Ok(Some(raw)),
            Some((least, most)) => format!("a whole number from {least} to {most} for {format}"),
            None => format!("a number that {format} can hold"),
        };
        Err(Error::invalid("the constant past the edges", value, allowed))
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
