//! The device: its memory, its compiled kernels, and the recording of planned work.

mod adapter;
mod array;
mod context;
pub(crate) mod copier;
pub(crate) mod faults;
mod launch;
mod lock;
pub(crate) mod memory;
mod pipelines;
mod poller;
mod recorder;
mod timeline;
#[cfg(not(target_family = "wasm"))]
mod timing;

pub use adapter::Options;
pub use array::GpuArray;
pub(crate) use array::{Arguments, RawArray};
pub use context::Context;
pub(crate) use lock::lock;
pub(crate) use timeline::Timeline;
#[cfg(not(target_family = "wasm"))]
pub use timing::Timing;
