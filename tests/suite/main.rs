//! Every test that uses the crate from outside, in one binary so that it links once.

mod arrays;
#[cfg(feature = "cli")]
mod cli;
mod order;
mod sums;
mod support;
mod trim;
mod variants;
