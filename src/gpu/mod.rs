//! The device: its memory, its compiled kernels, and the recording of planned work.

mod adapter;
mod array;
mod background;
mod context;
pub(crate) mod copier;
pub(crate) mod faults;
mod launch;
mod lock;
pub(crate) mod memory;
mod pipelines;
mod poller;
mod queue;
mod recorder;
mod timeline;
mod timing;
mod turns;
mod watchers;

pub use adapter::{Options, Rewriting};
pub use array::GpuArray;
pub(crate) use array::{Arguments, RawArray};
pub use context::Context;
pub(crate) use copier::Recoding;
pub(crate) use lock::lock;
#[cfg(not(target_family = "wasm"))]
pub(crate) use poller::block_on;
pub(crate) use queue::Submission;
pub(crate) use recorder::Recording;
pub(crate) use timeline::Timeline;
pub use timing::Timing;
