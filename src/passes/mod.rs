//! Steps that operations share. Each adds dispatches to a [`Work`](crate::plan::Work).

pub(crate) mod order;
mod words;

pub(crate) use words::{FILL, copy, fill, fill_elements, garbage_for, scan, sign};
