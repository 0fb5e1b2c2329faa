//! Writes uncompressed pages of one strip each.

use std::io::{Seek, Write};

use anyhow::Result;
use tiff::Directory;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

use super::description::describe;
use crate::array::{Array, Kind};
use crate::formats::Origin;
use crate::formats::picture::Picture;

/// More than the tags of a page take, besides those that are carried.
const TAG_BYTES: usize = 2048;
/// Meanings of an extra sample.
const UNSPECIFIED: u16 = 0;
const ALPHA: u16 = 2;

pub fn write(out: impl Write + Seek, array: &Array, origin: &Origin) -> Result<()> {
    let picture = Picture::of(&array.shape, origin.pixels)?;
    let tag_bytes = TAG_BYTES + origin.tiff.tags.iter().map(|tag| tag.2.len()).sum::<usize>();
    let bytes = array.data.bytes().len() as u64
        + picture.outer.iter().product::<usize>() as u64 * tag_bytes as u64;
    if u32::try_from(bytes).is_ok() {
        write_pages(TiffEncoder::new(out)?, &picture, array, origin)
    } else {
        write_pages(TiffEncoder::new_big(out)?, &picture, array, origin)
    }
}

/// Tag by tag, since the encoder's typed images lack most pairs of a type and a number of channels.
fn write_pages<K: TiffKind>(
    mut encoder: TiffEncoder<impl Write + Seek, K>,
    &Picture { outer, height, width, channels }: &Picture,
    Array { shape, data, .. }: &Array,
    origin: &Origin,
) -> Result<()> {
    let format = match data.kind() {
        Kind::Unsigned => SampleFormat::Uint,
        Kind::Signed => SampleFormat::Int,
        Kind::Float => SampleFormat::IEEEFP,
    };
    let (carried, pages) = (&origin.tiff, outer.iter().product::<usize>());
    let (is_rgb, mut extra) = match channels {
        _ if carried.page.is_some_and(|page| page.channels == channels) => {
            (carried.is_rgb, carried.extra_samples.clone())
        }
        2..=4 => (channels > 2, vec![ALPHA]),
        _ => (false, Vec::new()),
    };
    extra.resize(channels - if is_rgb { 3 } else { 1 }, UNSPECIFIED);
    let colours = if is_rgb {
        PhotometricInterpretation::RGB
    } else {
        PhotometricInterpretation::BlackIsZero
    };
    let is_in_place = carried.page.is_some_and(|page| (page.height, page.width) == (height, width));
    let mut description = describe(shape, outer.len(), &origin.page_axes, &carried.calibration);

    let (page_bytes, mut start) = ((data.bytes().len() / pages) as u64, 0);
    for at in 0..pages as u64 {
        let mut page = encoder.image_directory()?;
        if at == 0 {
            // ImageJ takes the pages of a stack to follow one another.
            start = page.write_data(data.bytes())?;
        }
        if let Some(description) = description.take() {
            page.write_tag(Tag::ImageDescription, description.as_str())?;
        }
        for (tag, kind, value) in carried.tags.iter().filter(|_| is_in_place) {
            let mut entry = Directory::empty();
            entry.extend([(*tag, page.write_entry_bytes(*kind, value)?)]);
            page.extend_from(&entry);
        }
        if let Some(code) = origin.orientation {
            page.write_tag(Tag::Orientation, code)?;
        }
        if let Some(value) = origin.no_data {
            page.write_tag(Tag::GdalNodata, value.to_string().to_lowercase().as_str())?;
        }
        page.write_tag(Tag::ImageWidth, width)?;
        page.write_tag(Tag::ImageLength, height)?;
        page.write_tag(Tag::BitsPerSample, &vec![8 * data.dtype().size() as u16; channels][..])?;
        page.write_tag(Tag::SampleFormat, &vec![format.to_u16(); channels][..])?;
        page.write_tag(Tag::SamplesPerPixel, channels as u16)?;
        page.write_tag(Tag::PhotometricInterpretation, colours.to_u16())?;
        page.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;
        page.write_tag(Tag::RowsPerStrip, height)?;
        page.write_tag(Tag::StripOffsets, K::convert_offset(start + at * page_bytes)?)?;
        page.write_tag(Tag::StripByteCounts, K::convert_offset(page_bytes)?)?;
        if !extra.is_empty() {
            page.write_tag(Tag::ExtraSamples, &extra[..])?;
        }
        page.finish()?;
    }
    Ok(())
}
