//! The only layer that drives wgpu. Operations describe [`Work`]; this layer records and runs it.

mod adapter;
mod array;
mod context;
mod faults;
mod host_copy;
mod job;
mod memory;
mod overwrite;
mod params;
mod pipelines;
mod poller;
mod profile;
mod recorder;
mod staging;
mod timeline;
#[cfg(not(target_family = "wasm"))]
mod timing;
mod work;

pub use adapter::Options;
pub use array::GpuArray;
pub(crate) use array::RawArray;
pub use context::Context;
pub(crate) use job::Job;
pub use memory::MemoryUse;
pub(crate) use overwrite::{Replacement, overwrite};
pub use profile::Knob;
pub(crate) use profile::Profile;
#[cfg(not(target_family = "wasm"))]
pub use timing::Timing;
pub(crate) use work::{Dispatch, Region, Work};
pub(crate) mod tuning;
