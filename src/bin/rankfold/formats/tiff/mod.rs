//! TIFF and BigTIFF: one page or many, of any channels and number type.

mod carried;
mod chunks;
mod description;
mod page;
mod read;
mod write;

pub use carried::Carried;
pub use read::read;
pub use write::write;

type Decoder = tiff::decoder::Decoder<std::io::BufReader<std::fs::File>>;

/// For a refusal of a form that is valid but rare.
const WAY_OUT: &str = "Python's tifffile can read it, and save it as .npy";
