//! Steps that operations share. Each adds dispatches to a [`Work`](crate::gpu::Work).

pub(crate) mod order;
mod words;

pub(crate) use words::{copy, fill, scan};
