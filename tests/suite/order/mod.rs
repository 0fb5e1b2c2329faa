//! Sorts, ranks and top-k.

mod cases;
mod dropping;
mod errors;
pub mod inputs;
mod layouts;
pub mod oracle;
pub mod random;
mod ranks;
mod recording;
pub mod runner;
mod short_keys;
mod sizes;
pub mod spreads;
mod top_k;
