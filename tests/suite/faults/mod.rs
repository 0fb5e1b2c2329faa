//! What goes wrong around a call: the device, memory, futures, threads and encoders.

mod compiling;
mod growth;
mod interruption;
mod loss;
mod memory;
mod messages;
mod sharing;
mod watching;

pub use messages::assert_says;
