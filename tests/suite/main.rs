//! Every test that uses the crate from outside, in one binary so that it links once.

mod arrays;
#[cfg(feature = "cli")]
mod cli;
mod devices;
mod differential;
mod exact;
mod faults;
mod hard;
mod indices;
mod order;
mod released;
mod rewritten;
mod sums;
mod support;
mod tour;
mod trim;
mod variants;
