//! Calls on slices: moving data to the GPU and back, within the memory budget.

mod budget;
mod job;
mod overwrite;
mod pieces;
pub(crate) mod segments;
#[cfg(not(target_family = "wasm"))]
mod timing;
mod transfers;
mod trial;
pub mod tuning;

pub(crate) use budget::Budget;
pub(crate) use job::Job;
pub(crate) use overwrite::overwrite;
pub(crate) use transfers::zeroed;
pub(crate) use trial::plan_after_trial;
