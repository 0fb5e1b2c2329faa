//! Steps that operations share. Each adds dispatches to a [`Work`](crate::gpu::Work).

mod words;

pub(crate) use words::{copy, fill, scan};
