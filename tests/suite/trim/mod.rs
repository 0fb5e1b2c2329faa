//! Trimmed statistics.

pub mod any_type;
mod bad_input;
mod bands;
pub mod calls;
mod clipping;
mod known_cases;
pub mod oracle;
pub mod random;
pub mod samples;
mod segments;
mod stacks;
mod windows;
