//! What programs written for a release rely on. A release adds to these tests; nothing edits them.

mod inference;
#[macro_use]
mod tables;
mod signatures;
