//! Reductions by index and by segment.

mod bad_input;
mod cases;
mod cost;
mod digest;
mod drive;
mod exact;
mod generate;
pub mod oracle;
mod properties;
mod streaming;
