//! From a file's type to one that a kernel takes. No value changes without an error or a notice.

use anyhow::{Result, bail};

use crate::array::{Data, Exact, Kind, Scalar, with_values};
use crate::input::Input;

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

    /// The nearest values of the type that `model` has, as when widened keys go back to their own.
    pub fn cast_like(self, model: &Data) -> Data {
        fn like<T: Scalar>(data: Data, _: &[T]) -> Vec<T> {
            data.cast()
        }
        with_values!(model, |values| like(self, values).into())
    }

    /// No values, but the same type: a model for [`Self::cast_like`].
    pub fn emptied(&self) -> Data {
        with_values!(self, |values| values[..0].to_vec().into())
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
    fn first_misfit<T: Scalar>(&self) -> Option<(usize, String)> {
        with_values!(self, |values| {
            let position = values.iter().position(|value| !survives::<T>(value.exact()))?;
            Some((position, format!("{:?}", values[position])))
        })
    }
}

impl Input {
    /// Values as `T`. It is an error if an integer type cannot hold one, and a notice if a float cannot.
    pub fn into_values<T: Scalar>(self) -> Result<Vec<T>> {
        let data = match T::take(self.array.data) {
            Ok(values) => return Ok(values),
            Err(data) => data,
        };
        if let Some((position, value)) = data.first_misfit::<T>() {
            let (name, wanted) = (self.name, std::any::type_name::<T>());
            if T::KIND != Kind::Float {
                let [least, most] = [f64::MIN, f64::MAX].map(|end| T::nearest(Exact::Float(end)));
                bail!(
                    "{name}: element {position} is {value}, but it must fit {wanted}: a whole number from {least:?} to {most:?}"
                );
            }
            crate::notice(format_args!(
                "{name}: rounding to {wanted} changes some values, first element {position} ({value})"
            ));
        }
        Ok(data.cast())
    }

    pub fn into_samples(self) -> Result<Samples> {
        Ok(match self.array.data {
            Data::U8(samples) => Samples::U8(samples),
            Data::U16(samples) => Samples::U16(samples),
            Data::I16(samples) => Samples::I16(samples),
            _ => Samples::F32(self.into_values()?),
        })
    }
}
