//! Steps that operations share. Each adds dispatches to a [`Work`](crate::plan::Work).

mod grouping;
pub(crate) mod order;
mod words;

pub(crate) use grouping::Grouped;
pub(crate) use words::{FILL, copy, fill, fill_elements, garbage_for, scan, sign};
