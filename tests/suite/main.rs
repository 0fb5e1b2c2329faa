//! Every test that uses the crate from outside, in one binary so that it links once.

mod arrays;
mod blocks;
#[cfg(feature = "cli")]
mod cli;
mod devices;
mod differential;
mod exact;
mod faults;
mod hard;
mod indices;
mod kernels;
mod order;
mod pools;
mod released;
mod rewritten;
mod sums;
mod support;
mod tour;
mod trim;
mod variants;
