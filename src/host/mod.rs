//! Calls on slices: moving data to the GPU and back, within the memory budget.

mod arrays;
mod budget;
mod indices;
mod job;
mod overwrite;
mod pieces;
mod progress;
mod receipts;
pub(crate) mod segments;
mod stopwatch;
mod transfers;
mod trial;
pub mod tuning;

pub(crate) use budget::Budget;
pub(crate) use indices::{IndexSlice, widening};
pub use indices::{IndexType, Skipped};
pub(crate) use job::Job;
pub(crate) use overwrite::overwrite;
pub(crate) use progress::Part;
pub(crate) use transfers::zeroed;
pub(crate) use trial::{plan_after_trial, plan_hopefully};
