//! Trimmed statistics.

mod bad_input;
mod bands;
mod calls;
mod clipping;
mod known_cases;
pub mod oracle;
mod samples;
mod segments;
mod stacks;
mod windows;
