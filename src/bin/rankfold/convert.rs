//! Conversions between element types, and what they change.

use crate::array::{Data, Dtype, Exact, Kind, Scalar, with_values};

/// Sort keys. Narrower types are widened.
pub enum Keys {
    U32(Vec<u32>),
    I32(Vec<i32>),
    F32(Vec<f32>),
    U64(Vec<u64>),
    I64(Vec<i64>),
    F64(Vec<f64>),
}

/// Samples for the trimmed statistics. Other types become `f32`.
pub enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    I16(Vec<i16>),
    F32(Vec<f32>),
}

/// The values that [`Data::round_to`] changed by more than rounding.
#[derive(Default)]
pub struct Losses {
    pub nan: usize,
    pub out_of_range: usize,
}

/// Whether `value` is still the same number as a `T`.
fn survives<T: Scalar>(value: Exact) -> bool {
    match (value, T::nearest(value).exact()) {
        (Exact::Integer(a), Exact::Integer(b)) => a == b,
        (Exact::Float(a), Exact::Float(b)) => a == b || a.is_nan(),
        (Exact::Integer(a), Exact::Float(b)) | (Exact::Float(b), Exact::Integer(a)) => {
            b.fract() == 0.0 && b as i128 == a
        }
    }
}

impl Data {
    /// The nearest values of type `T`. Data of that type is moved, bit for bit.
    pub fn cast<T: Scalar>(self) -> Vec<T> {
        T::take(self).unwrap_or_else(|other: Data| {
            with_values!(other, |values| values
                .into_iter()
                .map(|value| T::nearest(value.exact()))
                .collect())
        })
    }

    /// [`cast_to`](Self::cast_to), but an integer type takes the nearest value (ties to even)
    /// within its range, and 0 for NaN.
    pub fn round_to(self, dtype: Dtype) -> (Self, Losses) {
        let mut losses = Losses::default();
        if dtype == self.dtype() {
            return (self, losses);
        }
        if dtype.kind() == Kind::Float {
            let infinities = |data: &Self| {
                data.exact()
                    .filter(|value| matches!(value, Exact::Float(float) if float.is_infinite()))
                    .count()
            };
            let before = infinities(&self);
            let data = self.cast_to(dtype);
            losses.out_of_range = infinities(&data) - before;
            return (data, losses);
        }
        let values = 1i128 << (8 * dtype.size());
        let least = if dtype.kind() == Kind::Signed { -values / 2 } else { 0 };
        let whole = self.exact().map(|value| {
            let whole = match value {
                Exact::Integer(integer) => integer,
                Exact::Float(float) => {
                    losses.nan += usize::from(float.is_nan());
                    float.round_ties_even() as i128
                }
            };
            let clamped = whole.clamp(least, least + values - 1);
            losses.out_of_range += usize::from(clamped != whole);
            // The low bits, which the cast to `dtype` keeps.
            clamped as u64
        });
        (Self::U64(whole.collect()).cast_to(dtype), losses)
    }

    /// Whether there are fractions and nothing above 1, as in a picture scaled from 0 to 1.
    pub fn is_normalized(&self) -> bool {
        let values = || self.exact().map(f64::nearest);
        !values().any(|value| value > 1.0) && values().any(|value| value.fract() > 0.0)
    }

    pub fn exact(&self) -> Box<dyn Iterator<Item = Exact> + '_> {
        with_values!(self, |values| Box::new(values.iter().map(|value| value.exact())))
    }

    pub fn into_keys(self) -> Keys {
        match (self.kind(), self) {
            (_, Self::U64(keys)) => Keys::U64(keys),
            (_, Self::I64(keys)) => Keys::I64(keys),
            (_, Self::F64(keys)) => Keys::F64(keys),
            (Kind::Unsigned, keys) => Keys::U32(keys.cast()),
            (Kind::Signed, keys) => Keys::I32(keys.cast()),
            (Kind::Float, keys) => Keys::F32(keys.cast()),
        }
    }

    /// The position and the text of the first value that a `T` cannot hold.
    pub fn first_misfit<T: Scalar>(&self) -> Option<(usize, String)> {
        if self.dtype() == T::DTYPE {
            return None;
        }
        with_values!(self, |values| {
            let position = values.iter().position(|value| !survives::<T>(value.exact()))?;
            Some((position, format!("{:?}", values[position])))
        })
    }
}
