//! The types that a GPU array can hold.

/// A number type that a [`GpuArray`](crate::GpuArray) can hold. This trait is sealed.
pub trait Element: bytemuck::Pod + std::fmt::Debug + Send + Sync + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {}
}

macro_rules! elements {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Element for $type {}
    )*};
}

elements!(u8, u16, i16, u32, i32, f32, u64, i64, f64);
