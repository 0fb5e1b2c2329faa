//! An n-dimensional array whose element type is known only at run time.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use bytemuck::{NoUninit, Zeroable};
use half::f16;

use crate::abrupt;

/// Dense and row-major.
#[derive(Clone, Debug)]
pub struct Array {
    pub shape: Vec<usize>,
    pub data: Data,
    /// Elements that are integers, by rising position, where `data` has only the nearest `f64`. So
    /// 64-bit integers keep their digits beside NaN and infinities.
    pub integers: Vec<(usize, i128)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Also `bool`.
    Unsigned,
    Signed,
    Float,
}

/// Holds any element exactly.
#[derive(Clone, Copy, Debug)]
pub enum Exact {
    Integer(i128),
    Float(f64),
}

impl fmt::Display for Exact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(formatter, "{integer}"),
            Self::Float(float) => write!(formatter, "{float:?}"),
        }
    }
}

/// As numbers, whichever way each is held.
impl PartialEq for Exact {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Float(a), Self::Float(b)) => a == b,
            (a, b) => a.whole() == b.whole(),
        }
    }
}

/// A whole number that is written out keeps all its digits.
impl FromStr for Exact {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let float = text.parse().map_err(|_| format!("`{text}` is not a number"))?;
        let digits = match text.split_once('.') {
            Some((digits, fraction)) if fraction.bytes().all(|digit| digit == b'0') => digits,
            _ => text,
        };
        Ok(digits.parse().map_or(Self::Float(float), Self::Integer))
    }
}

/// An element type of [`Data`].
pub trait Stored: Sized {
    const DTYPE: Dtype;

    fn wrap(values: Vec<Self>) -> Data;

    /// Gives `data` back if it is of another type.
    fn take(data: Data) -> Result<Vec<Self>, Data>;
}

impl<T: Stored> From<Vec<T>> for Data {
    fn from(values: Vec<T>) -> Self {
        T::wrap(values)
    }
}

pub trait Scalar: Stored + NoUninit + Default + fmt::Debug {
    const KIND: Kind;

    fn exact(self) -> Exact;

    /// The nearest value, as by `as`.
    fn nearest(value: Exact) -> Self;
}

macro_rules! scalars {
    ($kind:ident as $exact:ident: $($type:ty),*) => {$(
        impl Scalar for $type {
            const KIND: Kind = Kind::$kind;

            fn exact(self) -> Exact {
                Exact::$exact(self.into())
            }

            fn nearest(value: Exact) -> Self {
                match value {
                    Exact::Integer(integer) => integer as Self,
                    Exact::Float(float) => float as Self,
                }
            }
        }
    )*};
}

scalars!(Unsigned as Integer: u8, u16, u32, u64);
scalars!(Signed as Integer: i8, i16, i32, i64);
scalars!(Float as Float: f32, f64);

impl Scalar for bool {
    const KIND: Kind = Kind::Unsigned;

    fn exact(self) -> Exact {
        Exact::Integer(self.into())
    }

    fn nearest(value: Exact) -> Self {
        f64::nearest(value) != 0.0
    }
}

impl Scalar for f16 {
    const KIND: Kind = Kind::Float;

    fn exact(self) -> Exact {
        Exact::Float(self.into())
    }

    fn nearest(value: Exact) -> Self {
        // `from_f64` can round twice. Rounding to an odd `f32` first makes no false tie.
        let wide = f64::nearest(value);
        let narrow = wide as f32;
        let toward_zero = narrow.to_bits() - u32::from(f64::from(narrow).abs() > wide.abs());
        f16::from_f32(f32::from_bits(toward_zero | u32::from(f64::from(narrow) != wide)))
    }
}

macro_rules! data {
    ($($variant:ident($type:ty)),*) => {
        #[derive(Clone, Debug)]
        pub enum Data {
            $($variant(Vec<$type>),)*
        }

        /// The type of the elements of [`Data`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Dtype {
            $($variant,)*
        }

        impl Dtype {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($type),)*
                }
            }

            pub fn kind(self) -> Kind {
                match self {
                    $(Self::$variant => <$type>::KIND,)*
                }
            }

            /// In bytes.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$type>(),)*
                }
            }

            /// [`Scalar::nearest`], in this type.
            #[inline]
            pub fn nearest(self, value: Exact) -> Exact {
                match self {
                    $(Self::$variant => <$type>::nearest(value).exact(),)*
                }
            }

            /// The type of number of this kind and size in bytes.
            pub fn number(kind: Kind, size: usize) -> Option<Self> {
                let mut numbers = Self::ALL.iter().copied().filter(|&dtype| dtype != Self::Bool);
                numbers.find(|dtype| dtype.kind() == kind && dtype.size() == size)
            }

            /// The system commits the memory only as it is written.
            pub fn zeros(self, len: usize) -> Result<Data> {
                match self {
                    $(Self::$variant => zeros(len).map(Data::$variant),)*
                }
            }
        }

        impl Data {
            pub fn dtype(&self) -> Dtype {
                match self {
                    $(Self::$variant(_) => Dtype::$variant,)*
                }
            }

            /// The nearest values of another type.
            pub fn cast_to(self, dtype: Dtype) -> Self {
                match dtype {
                    $(Dtype::$variant => Self::$variant(self.cast()),)*
                }
            }
        }

        $(impl Stored for $type {
            const DTYPE: Dtype = Dtype::$variant;

            fn wrap(values: Vec<Self>) -> Data {
                Data::$variant(values)
            }

            fn take(data: Data) -> Result<Vec<Self>, Data> {
                if let Data::$variant(values) = data { Ok(values) } else { Err(data) }
            }
        })*
    };
}

data!(
    Bool(bool),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    F16(f16),
    F32(f32),
    F64(f64)
);

/// Evaluates `body` with `values` bound to the vector in some [`Data`], whatever its type.
macro_rules! with_values {
    ($data:expr, |$values:ident| $body:expr) => {
        $crate::array::with_values!(@ $data, $values, $body, Bool U8 U16 U32 U64 I8 I16 I32 I64 F16 F32 F64)
    };
    (@ $data:expr, $values:ident, $body:expr, $($variant:ident)* $(; _ => $otherwise:expr)?) => {
        match $data {
            $($crate::array::Data::$variant($values) => $body,)*
            $(_ => $otherwise,)?
        }
    };
}
pub(crate) use with_values;

impl Data {
    pub fn len(&self) -> usize {
        with_values!(self, |values| values.len())
    }

    pub fn kind(&self) -> Kind {
        self.dtype().kind()
    }

    /// In this machine's byte order.
    pub fn bytes(&self) -> &[u8] {
        with_values!(self, |values| bytemuck::cast_slice(values))
    }

    /// Panics for `bool`, since not every byte is one.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        with_values!(@ self, values, bytemuck::cast_slice_mut(values), U8 U16 U32 U64 I8 I16 I32 I64 F16 F32 F64; _ => unreachable!("bools are read as bytes"))
    }
}

impl Array {
    pub fn new(shape: impl Into<Vec<usize>>, data: impl Into<Data>) -> Self {
        let array = Self { shape: shape.into(), data: data.into(), integers: Vec::new() };
        debug_assert_eq!(element_count(&array.shape), Some(array.data.len()));
        array
    }
}

/// An axis counted as in numpy, where -1 is the last.
pub fn axis_of(shape: &[usize], axis: isize) -> Result<usize> {
    let index = if axis < 0 { shape.len().wrapping_add_signed(axis) } else { axis as usize };
    ensure!(index < shape.len(), "there is no axis {axis} in an array of shape {shape:?}");
    Ok(index)
}

/// `None` if the dimensions other than zero are too large to multiply, which numpy refuses too.
pub fn element_count(shape: &[usize]) -> Option<usize> {
    let product =
        shape.iter().try_fold(1, |product: usize, &len| product.checked_mul(len.max(1)))?;
    Some(if shape.contains(&0) { 0 } else { product })
}

/// Fails where there is too little memory.
pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    abrupt::fallibly(|| bytemuck::try_zeroed_vec(len))
        .ok()
        .with_context(|| format!("{len} numbers do not fit in memory"))
}
