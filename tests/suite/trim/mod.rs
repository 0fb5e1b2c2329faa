//! Robust statistics.

pub mod any_type;
mod bad_input;
mod bands;
pub mod calls;
mod clipping;
mod filters;
mod groups;
mod known_cases;
mod long_sets;
pub mod oracle;
mod quantiles;
pub mod random;
pub mod samples;
mod segments;
mod stacks;
mod weights;
mod windows;
