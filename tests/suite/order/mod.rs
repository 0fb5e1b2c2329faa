//! Sorts, ranks and top-k.

mod cases;
mod dropping;
mod errors;
mod inputs;
mod layouts;
pub mod oracle;
mod ranks;
mod recording;
mod runner;
mod sizes;
mod top_k;
