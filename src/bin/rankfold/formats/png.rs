//! PNG pictures of 8 or 16 bits, grey or colour. Alpha is one more channel.

use std::fs::File;
use std::io::{BufReader, Write};

use anyhow::{Context, Result, bail, ensure};
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Info, Transformations};

use super::picture::{self, Picture};
use super::raw::Coding;
use super::{Contents, Fact, Origin, Pixels};
use crate::array::{Array, Dtype};

/// No deflate stream grows by more than this.
pub const DEFLATE_RATIO: u64 = 1032;

/// The start of EXIF data with one entry, up to the value of that, which is the orientation.
const EXIF: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01";

pub fn read(file: File, mask: Option<&str>) -> Result<Contents> {
    let file_len = file.metadata()?.len();
    let mut decoder = Decoder::new(BufReader::new(file));
    let info = decoder.read_header_info().context("it has no valid PNG header")?;
    let (width, height) = info.size();
    let claimed = u128::from(width) * u128::from(height) * info.bits_per_pixel() as u128 / 8;
    ensure!(
        claimed <= u128::from(file_len) * u128::from(DEFLATE_RATIO),
        "it claims {width} x {height} pixels, more than its {file_len} bytes can hold"
    );
    // Not always, since this would also turn a transparent colour into a channel.
    if info.color_type == ColorType::Indexed || (info.bit_depth as u8) < 8 {
        decoder.set_transformations(Transformations::EXPAND);
    }
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let damaged = "it is cut short or damaged";
    let mut reader = decoder.read_info().context(damaged)?;
    let (colour, depth) = reader.output_color_type();
    let dtype = if depth == BitDepth::Sixteen { Dtype::U16 } else { Dtype::U8 };
    let bytes = reader.output_buffer_size().context("it does not fit in memory")?;
    let mut data = dtype.zeros(bytes / dtype.size())?;
    reader.next_frame(data.bytes_mut()).context(damaged)?;
    let (info, size, channels) = (reader.info(), dtype.size(), colour.samples());
    let (bytes, pixel) = (data.bytes(), size * channels);
    let hidden: Vec<_> = match (channels, &info.trns) {
        (2 | 4, _) => picture::transparent(bytes, pixel, pixel - size..pixel).collect(),
        (_, Some(transparent)) => bytes.chunks(pixel).map(|own| own == &transparent[..]).collect(),
        _ => Vec::new(),
    };
    Coding::plain(dtype, true).decode(data.bytes_mut());

    let orientation = info.exif_metadata.as_deref().and_then(orientation);
    let mut contents =
        Picture { outer: &[], height, width, channels }.contents(data, 8 * size, orientation);
    let size =
        info.pixel_dims.map(|size| format!("{} x {} to a {:?}", size.xppu, size.yppu, size.unit));
    contents.origin.state(Fact::PixelSize, size);
    contents.origin.pixel_size = info.pixel_dims;
    if info.is_animated() {
        contents.notices.push("only the first picture of the animation is read".into());
    }
    picture::masked(contents, &hidden, mask)
}

/// The first entry with that tag, in either byte order, is the picture's own.
fn orientation(exif: &[u8]) -> Option<u16> {
    exif.windows(10).find_map(|entry| match *entry {
        [1, 0x12, 0, 3, 0, 0, 0, 1, 0, code] | [0x12, 1, 3, 0, 1, 0, 0, 0, code, 0] => {
            Some(code.into())
        }
        _ => None,
    })
}

/// The array is `u8` or `u16`.
pub fn write(out: impl Write, mut array: Array, origin: &Origin) -> Result<()> {
    let mut pixels = origin.pixels;
    // This is how FITS holds colour.
    if let ([3, _, _], Pixels::Grey) = (&array.shape[..], pixels) {
        (array, pixels) = (picture::interleaved(array), Pixels::Channels);
    }
    let Picture { outer, height, width, channels } = Picture::of(&array.shape, pixels)?;
    let mut info = Info::with_size(width, height);
    info.pixel_dims = origin.pixel_size;
    info.exif_metadata =
        origin.orientation.map(|code| [EXIF, &code.to_be_bytes(), &[0; 6]].concat().into());
    let mut encoder = Encoder::with_info(out, info)?;
    encoder.set_color(match (outer.iter().product(), channels) {
        (1, 1) => ColorType::Grayscale,
        (1, 2) => ColorType::GrayscaleAlpha,
        (1, 3) => ColorType::Rgb,
        (1, 4) => ColorType::Rgba,
        _ => bail!(
            "PNG holds one picture of up to 4 channels, but the shape is {:?}; use .tif, .fits or .npy",
            array.shape
        ),
    });
    let dtype = array.data.dtype();
    encoder.set_depth(if dtype == Dtype::U16 { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    Coding::plain(dtype, true).encode(array.data.bytes_mut());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(array.data.bytes())?;
    Ok(writer.finish()?)
}
