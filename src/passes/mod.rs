//! Steps that operations share. Each adds dispatches to a [`Work`](crate::plan::Work).

mod gather;
mod grouping;
pub(crate) mod order;
mod scan;
mod words;

pub(crate) use gather::Gathering;
pub(crate) use grouping::{Grouped, Updates};
pub(crate) use scan::{Scan, compact, scan};
pub(crate) use words::{FILL, copy, copy_elements, fill, fill_counted, fill_elements};
pub(crate) use words::{garbage_for, sign, through_scratch};
