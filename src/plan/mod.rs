//! Plans as plain data. Nothing here knows a device.

#[cfg(test)]
pub(crate) mod agreement;
mod dispatch;
mod ladder;
mod pace;
mod profile;
mod region;
mod work;

pub(crate) use dispatch::{Dispatch, Slice};
pub(crate) use ladder::Ladder;
pub(crate) use pace::{Aim, Efforts, Pace};
pub use profile::Knob;
pub(crate) use profile::{Profile, knobs};
pub(crate) use region::{Region, Storage};
pub(crate) use work::{Argument, Plan, Work, allocation_size};
