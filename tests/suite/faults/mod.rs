//! What goes wrong around a call: the device, memory, futures, threads and encoders.

mod loss;
mod memory;
mod sharing;
