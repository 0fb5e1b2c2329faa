//! What a caller's kernel can be given.

use std::any::TypeId;

use bytemuck::{NoUninit, cast_slice, cast_slice_mut};

use crate::element::{Element, Format};
use crate::gpu::{GpuArray, RawArray};

/// An array for [`KernelCall::bind`](crate::KernelCall::bind): a `&GpuArray<T>`, or a `&` or `&mut` to a
/// slice, an array or a `Vec` of `T`. This trait is sealed.
#[allow(private_bounds)]
pub trait Bindable<'a>: Binds<'a> {}

pub(super) trait Binds<'a> {
    fn argument(self) -> Argument<'a>;
}

pub(super) enum Argument<'a> {
    Array(Format, Data<'a>),
    /// The type is known of a number or a vector.
    Uniform(Option<Format>, Vec<u8>),
}

pub(super) enum Data<'a> {
    OnGpu(RawArray),
    Read(&'a [u8]),
    Written(&'a mut [u8]),
}

impl Data<'_> {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::OnGpu(array) => array.bytes,
            Self::Read(bytes) => bytes.len() as u64,
            Self::Written(bytes) => bytes.len() as u64,
        }
    }
}

macro_rules! bindable {
    ($($type:ty $(, const $len:ident)? => $data:expr;)*) => {$(
        impl<'a, T: Element $(, const $len: usize)?> Bindable<'a> for $type {}

        impl<'a, T: Element $(, const $len: usize)?> Binds<'a> for $type {
            fn argument(self) -> Argument<'a> {
                Argument::Array(Format::of::<T>(), $data(self))
            }
        }
    )*};
}

fn read<T: Element>(slice: &[T]) -> Data<'_> {
    Data::Read(cast_slice(slice))
}

fn written<T: Element>(slice: &mut [T]) -> Data<'_> {
    Data::Written(cast_slice_mut(slice))
}

bindable! {
    &GpuArray<T> => |array: Self| Data::OnGpu(array.raw().clone());
    &'a [T] => read;
    &'a Vec<T> => read;
    &'a [T; N], const N => read;
    &'a mut [T] => written;
    &'a mut Vec<T> => written;
    &'a mut [T; N], const N => written;
}

impl Argument<'_> {
    /// A literal such as `2` would otherwise pass for an `f32`.
    pub(super) fn uniform<U: NoUninit>(value: &U) -> Self {
        fn holds<U: 'static, T: Element>() -> Option<Format> {
            let vectors = [TypeId::of::<[T; 2]>(), TypeId::of::<[T; 3]>(), TypeId::of::<[T; 4]>()];
            let own = TypeId::of::<U>();
            (own == TypeId::of::<T>() || vectors.contains(&own)).then_some(Format::of::<T>())
        }
        let literals = [holds::<U, u32>(), holds::<U, i32>(), holds::<U, f32>(), holds::<U, f64>()];
        Self::Uniform(literals.into_iter().flatten().next(), bytemuck::bytes_of(value).into())
    }
}

/// How many threads a [`Kernel`](crate::Kernel) runs: a `usize`, or two or three of them for x, y and z.
/// This trait is sealed.
///
/// Each is rounded up to whole workgroups, so a kernel must check its index. There may be any number of
/// workgroups along an axis, and 65,535² in all.
#[allow(private_bounds)]
pub trait Threads: Sides {}

pub(super) trait Sides {
    fn sides(self) -> [usize; 3];
}

impl Threads for usize {}
impl Threads for [usize; 2] {}
impl Threads for [usize; 3] {}

impl Sides for usize {
    fn sides(self) -> [usize; 3] {
        [self, 1, 1]
    }
}

impl<const N: usize> Sides for [usize; N] {
    fn sides(self) -> [usize; 3] {
        std::array::from_fn(|axis| self.get(axis).copied().unwrap_or(1))
    }
}
