//! Conversions between element types.

use std::borrow::Cow;

use bytemuck::Pod;

use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar, with_values};

/// Sort keys. Narrower types are widened, so that each command is compiled for fewer.
pub enum Keys {
    U32(Vec<u32>),
    I32(Vec<i32>),
    F32(Vec<f32>),
    U64(Vec<u64>),
    I64(Vec<i64>),
    F64(Vec<f64>),
}

impl Exact {
    pub fn is_nan(self) -> bool {
        matches!(self, Self::Float(float) if float.is_nan())
    }

    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) => {
                (float.abs() < i128::MAX as f64 && float.fract() == 0.0).then_some(float as i128)
            }
        }
    }

    /// Whether it is past the point up to which `f64` holds every integer.
    pub fn is_long(self) -> bool {
        f64::nearest(self).abs() >= (1u64 << 53) as f64
    }

    /// Whether it is still the same number in that type.
    pub fn fits(self, dtype: Dtype) -> bool {
        self == dtype.nearest(self) || self.is_nan() && dtype.kind() == Kind::Float
    }
}

impl Dtype {
    /// The type of a mean at this type's own width, as [`rankfold::Value::Mean`].
    pub fn mean(self) -> Self {
        if self.size() <= 2 || self == Self::F32 { Self::F32 } else { Self::F64 }
    }
}

impl Data {
    /// The nearest values of type `T`. Data of that type is moved, bit for bit.
    pub fn cast<T: Scalar>(self) -> Vec<T> {
        T::take(self).unwrap_or_else(|other: Data| other.nearest())
    }

    fn nearest<T: Scalar>(&self) -> Vec<T> {
        with_values!(self, |values| values.iter().map(|value| T::nearest(value.exact())).collect())
    }

    pub fn exact(&self) -> Box<dyn Iterator<Item = Exact> + '_> {
        with_values!(self, |values| Box::new(values.iter().map(|value| value.exact())))
    }

    pub fn has_nan(&self) -> bool {
        with_values!(@ self, values, values.iter().any(|value| value.is_nan()), F16 F32 F64; _ => false)
    }

    pub fn has_infinity(&self) -> bool {
        with_values!(@ self, values, values.iter().any(|value| value.is_infinite()), F16 F32 F64; _ => false)
    }

    /// Whether there are fractions and nothing above 1, as in a picture scaled from 0 to 1.
    pub fn is_normalized(&self) -> bool {
        let values = || self.exact().map(f64::nearest);
        !values().any(|value| value > 1.0) && values().any(|value| value.fract() > 0.0)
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
}

impl Array {
    /// One axis of `number(0)`, `number(1)` and so on: 64-bit integers if all are such, or else `f64`.
    pub fn of_numbers(len: usize, number: impl Fn(usize) -> Exact) -> Self {
        let numbers = || (0..len).map(&number);
        let signed = |number: Exact| number.whole()?.try_into().ok();
        let unsigned = |number: Exact| number.whole()?.try_into().ok();
        if let Some(data) = (numbers().map(signed).collect::<Option<_>>().map(Data::I64))
            .or_else(|| numbers().map(unsigned).collect::<Option<_>>().map(Data::U64))
        {
            return Self::new([len], data);
        }
        let integers = numbers().enumerate().filter_map(|(at, number)| match number {
            Exact::Integer(integer) => Some((at, integer)),
            Exact::Float(_) => None,
        });
        let floats = Vec::from_iter(numbers().map(f64::nearest));
        Self { integers: integers.collect(), ..Self::new([len], floats) }
    }

    pub fn exact(&self) -> Box<dyn Iterator<Item = Exact> + '_> {
        if self.integers.is_empty() {
            return self.data.exact();
        }
        let mut integers = self.integers.iter().peekable();
        Box::new(self.data.exact().enumerate().map(move |(at, float)| {
            let listed = integers.next_if(|&&(position, _)| position == at);
            listed.map_or(float, |&(_, integer)| Exact::Integer(integer))
        }))
    }

    /// The nearest values of type `T`. An integer type has 0 for NaN.
    pub fn values<T: Scalar + Pod>(&self) -> Cow<'_, [T]> {
        if self.data.dtype() == T::DTYPE {
            return Cow::Borrowed(bytemuck::cast_slice(self.data.bytes()));
        }
        let mut values = self.data.nearest();
        for &(at, integer) in &self.integers {
            values[at] = T::nearest(Exact::Integer(integer));
        }
        Cow::Owned(values)
    }

    /// The same numbers with `f64` as the data's type, in which all types can meet.
    pub fn into_f64(mut self) -> Self {
        if self.data.kind() != Kind::Float {
            let long = self.data.exact().enumerate().filter(|(_, value)| value.is_long());
            self.integers = long.filter_map(|(at, value)| Some((at, value.whole()?))).collect();
        }
        Self { data: self.data.cast_to(Dtype::F64), ..self }
    }

    /// The elements of both along one axis, with no digit lost.
    pub fn join(mut self, mut other: Self) -> Self {
        if self.data.dtype() != other.data.dtype() {
            (self, other) = (self.into_f64(), other.into_f64());
        }
        let start = self.data.len();
        self.integers.extend(other.integers.iter().map(|&(at, integer)| (start + at, integer)));
        with_values!(&mut self.data, |values| values.append(&mut other.data.cast()));
        Self { shape: vec![self.data.len()], ..self }
    }
}
