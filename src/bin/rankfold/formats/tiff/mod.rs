//! TIFF and BigTIFF: one page or many, of any channels and number type.

mod description;
mod page;
mod read;
mod write;

pub use read::read;
pub use write::write;
