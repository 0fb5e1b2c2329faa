//! The operations that are timed. The release has only their 32-bit forms.

#[cfg(released_library)]
pub use rankfold::{ImageFilter, Rolling, Sample as Timed, SegmentStatistic, Stack};
#[cfg(not(released_library))]
pub use rankfold::{
    ImageFilterOf as ImageFilter, RollingOf as Rolling, SegmentStatisticOf as SegmentStatistic,
    StackOf as Stack, Value as Timed, Value,
};

pub type Mean<T> = <T as Value>::Mean;

#[cfg(released_library)]
pub trait Value {
    type Mean;
}

#[cfg(released_library)]
impl<T> Value for T {
    type Mean = f32;
}
