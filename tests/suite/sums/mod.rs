//! Reductions by index and by segment.

pub mod any_type;
mod bad_input;
mod cases;
mod cost;
mod digest;
pub mod drive;
pub mod generate;
pub mod oracle;
mod partial;
mod properties;
pub mod random;
pub mod rules;
pub mod sources;
mod streaming;
