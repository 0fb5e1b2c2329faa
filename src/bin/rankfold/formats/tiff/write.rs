//! Writes uncompressed pages of one strip each.

use std::io::{Seek, Write};

use anyhow::Result;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

use crate::array::{Array, Data, Kind};
use crate::formats::Pixels;
use crate::formats::picture::Picture;

/// More than the tags of a page take.
const TAG_BYTES: u64 = 2048;
/// Meanings of an extra sample.
const UNSPECIFIED: u16 = 0;
const ALPHA: u16 = 2;

pub fn write(out: impl Write + Seek, array: &Array, pixels: Pixels) -> Result<()> {
    let picture = Picture::of(&array.shape, pixels)?;
    let bytes = array.data.bytes().len() as u64 + picture.pages as u64 * TAG_BYTES;
    if u32::try_from(bytes).is_ok() {
        write_pages(TiffEncoder::new(out)?, &picture, &array.data)
    } else {
        write_pages(TiffEncoder::new_big(out)?, &picture, &array.data)
    }
}

/// Tag by tag, since the encoder's typed images lack most pairs of a type and a number of channels.
fn write_pages<K: TiffKind>(
    mut encoder: TiffEncoder<impl Write + Seek, K>,
    &Picture { pages, height, width, channels }: &Picture,
    data: &Data,
) -> Result<()> {
    let format = match data.kind() {
        Kind::Unsigned => SampleFormat::Uint,
        Kind::Signed => SampleFormat::Int,
        Kind::Float => SampleFormat::IEEEFP,
    };
    let (colours, extra): (_, &[u16]) = match channels {
        1 => (PhotometricInterpretation::BlackIsZero, &[]),
        2 => (PhotometricInterpretation::BlackIsZero, &[ALPHA]),
        3 => (PhotometricInterpretation::RGB, &[]),
        4 => (PhotometricInterpretation::RGB, &[ALPHA]),
        _ => (PhotometricInterpretation::BlackIsZero, &vec![UNSPECIFIED; channels - 1]),
    };
    for bytes in data.bytes().chunks(data.bytes().len() / pages) {
        let mut page = encoder.image_directory()?;
        let offset = page.write_data(bytes)?;
        page.write_tag(Tag::ImageWidth, width)?;
        page.write_tag(Tag::ImageLength, height)?;
        page.write_tag(Tag::BitsPerSample, &vec![8 * data.dtype().size() as u16; channels][..])?;
        page.write_tag(Tag::SampleFormat, &vec![format.to_u16(); channels][..])?;
        page.write_tag(Tag::SamplesPerPixel, channels as u16)?;
        page.write_tag(Tag::PhotometricInterpretation, colours.to_u16())?;
        page.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;
        page.write_tag(Tag::RowsPerStrip, height)?;
        page.write_tag(Tag::StripOffsets, K::convert_offset(offset)?)?;
        page.write_tag(Tag::StripByteCounts, K::convert_offset(bytes.len() as u64)?)?;
        if !extra.is_empty() {
            page.write_tag(Tag::ExtraSamples, extra)?;
        }
        page.finish()?;
    }
    Ok(())
}
