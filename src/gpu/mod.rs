//! The device: its memory, its compiled kernels, and the recording of planned work.

mod adapter;
mod array;
mod background;
mod commands;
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
mod versions;
mod watchers;

pub use adapter::{Options, Rewriting};
pub use array::GpuArray;
pub(crate) use array::{Arguments, RawArray};
pub(crate) use commands::{Command, Commands, Grid};
pub use context::Context;
pub(crate) use copier::Recoding;
pub(crate) use launch::{SLOT_BYTES, Span, bind_group};
pub(crate) use lock::lock;
pub(crate) use pipelines::{layout_of, pipeline_of};
#[cfg(not(target_family = "wasm"))]
pub(crate) use poller::block_on;
pub(crate) use queue::Submission;
pub(crate) use recorder::Recording;
pub(crate) use timeline::Timeline;
pub use timing::Timing;
