//! Reductions by index and by segment.

mod bad_input;
mod cases;
mod cost;
mod digest;
pub mod drive;
mod exact;
pub mod generate;
pub mod oracle;
mod properties;
pub mod random;
mod streaming;
