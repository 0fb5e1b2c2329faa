//! What a caller's kernel can be given.

use std::any::type_name;

use bytemuck::{NoUninit, cast_slice, cast_slice_mut};

use crate::element::{Element, Format};
use crate::error::{Error, Result};
use crate::gpu::{GpuArray, RawArray};
use crate::host::IndexType;

/// An array for [`KernelCall::bind`](crate::KernelCall::bind): a `&GpuArray<T>`, or a `&` or `&mut` to a
/// slice, an array or a `Vec` of `T`. This trait is sealed.
#[allow(private_bounds)]
pub trait Bindable<'a>: Binds<'a> {}

pub(super) trait Binds<'a> {
    fn argument(self) -> Argument<'a>;
}

pub(super) enum Argument<'a> {
    Array(Format, Data<'a>),
    /// The type is known of numbers and arrays of them.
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
        let innermost = type_name::<U>().trim_start_matches('[').split(';').next();
        let literals = [Format::U32, Format::of::<i32>(), Format::F32, Format::F64];
        let format = literals.into_iter().find(|it| innermost == Some(&it.to_string()));
        Self::Uniform(format, bytemuck::bytes_of(value).into())
    }
}

/// How many threads a [`Kernel`](crate::Kernel) runs: an integer, or an array of two or three for x, y and z.
/// This trait is sealed.
///
/// Exactly so many run, unless the kernel has a barrier or takes a built-in value other than
/// `global_invocation_id`. Such a kernel gets whole workgroups, and must check its index. There may be any
/// number of workgroups along an axis, and 65,535² in all.
#[allow(private_bounds)]
pub trait Threads: Sides {}

pub(super) trait Sides {
    fn sides(self) -> Result<[usize; 3]>;
}

impl<I: IndexType> Threads for I {}
impl<I: IndexType> Threads for [I; 2] {}
impl<I: IndexType> Threads for [I; 3] {}

impl<I: IndexType> Sides for I {
    fn sides(self) -> Result<[usize; 3]> {
        [self].sides()
    }
}

impl<I: IndexType, const N: usize> Sides for [I; N] {
    fn sides(self) -> Result<[usize; 3]> {
        let mut sides = [1; 3];
        for (side, threads) in sides.iter_mut().zip(self.map(I::exact_index)) {
            let refusal =
                |_| Error::invalid("the number of threads", threads, "from 0 to 2^32 - 1");
            *side = u32::try_from(threads).map_err(refusal)? as usize;
        }
        Ok(sides)
    }
}
