//! Decodes a page's strips or tiles, each as a little TIFF of its own: one strip of plain samples.
//!
//! Given the page itself, the decoder drops bands past RGB, refuses palettes and masks, passes over
//! the order of bits, and fails on many padded tiles of LZW.

use std::io::{Cursor, Read, Seek, SeekFrom};

use anyhow::{Result, ensure};
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::{ByteOrder, CompressionMethod, PhotometricInterpretation as Colours, Tag};

use super::Decoder;
use super::page::{Page, colours, compression, number};

/// The offset and the length of each chunk.
pub fn places(decoder: &mut Decoder) -> Result<Vec<(u64, u64)>> {
    let (offsets, lens) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let (offsets, lens) = (decoder.get_tag_u64_vec(offsets)?, decoder.get_tag_u64_vec(lens)?);
    ensure!(
        !offsets.contains(&0) && !lens.contains(&0),
        "some of its strips or tiles were never written"
    );
    Ok(offsets.into_iter().zip(lens).collect())
}

/// Fills `bytes` with the interleaved samples of the page at which the decoder is.
pub fn decode(page: Page, decoder: &mut Decoder, bytes: &mut [u8]) -> Result<()> {
    let chunks = Chunks::of(page, decoder)?;
    let (width, height) = (page.width as usize, page.height as usize);
    let (pixel, part) = (page.dtype.size() * page.channels, page.dtype.size() * chunks.channels);
    let corners = (0..pixel).step_by(part).flat_map(|plane| {
        let tops = (0..height).step_by(chunks.height);
        tops.flat_map(move |top| {
            (0..width).step_by(chunks.width).map(move |left| (plane, top, left))
        })
    });
    let mut chunk = Vec::new();
    for ((plane, top, left), place) in corners.zip(places(decoder)?) {
        let rows = chunks.height.min(height - top);
        let band = &mut bytes[top * width * pixel..][..rows * width * pixel];
        if (chunks.width, part) == (width, pixel) {
            chunks.decode(decoder, place, band)?;
            continue;
        }
        chunk.resize(rows * chunks.width * part, 0);
        chunks.decode(decoder, place, &mut chunk)?;
        for (row, own) in band.chunks_mut(width * pixel).zip(chunk.chunks(chunks.width * part)) {
            let row = &mut row[left * pixel..];
            if part == pixel {
                row.iter_mut().zip(own).for_each(|(to, from)| *to = *from);
            } else {
                let pairs = row.chunks_mut(pixel).zip(own.chunks(part));
                pairs.for_each(|(to, from)| to[plane..][..part].copy_from_slice(from));
            }
        }
    }
    if colours(decoder)? == Colours::YCbCr {
        bytes.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb(*pixel));
    }
    Ok(())
}

/// What all chunks of a page are like.
struct Chunks {
    page: Page,
    width: usize,
    height: usize,
    /// One, where each has a plane of its own.
    channels: usize,
    compression: CompressionMethod,
    /// The tags that say how the samples are coded.
    coding: [(Tag, usize); 4],
    has_reversed_bits: bool,
    /// Those that all chunks of JPEG share, without their end.
    tables: Vec<u8>,
}

impl Chunks {
    fn of(page: Page, decoder: &mut Decoder) -> Result<Self> {
        let ((width, height), compression) = (decoder.chunk_dimensions(), compression(decoder)?);
        let is_jpeg = compression == CompressionMethod::ModernJPEG;
        let tables = decoder.find_tag(Tag::JPEGTables)?.filter(|_| is_jpeg);
        let mut tables = tables.map_or(Ok(Vec::new()), |tables| tables.into_u8_vec())?;
        tables.truncate(tables.len().saturating_sub(2));
        let meaning = (Tag::PhotometricInterpretation, usize::from(!page.is_inverted(decoder)?));
        let mut copied = |tag| number(decoder, tag, 1).map(|value| (tag, value.into()));
        Ok(Self {
            coding: [
                meaning,
                copied(Tag::Compression)?,
                copied(Tag::Predictor)?,
                copied(Tag::SampleFormat)?,
            ],
            channels: if number(decoder, Tag::PlanarConfiguration, 1)? == 2 {
                1
            } else {
                page.channels
            },
            has_reversed_bits: number(decoder, Tag::FillOrder, 1)? == 2 && !is_jpeg,
            page,
            width: width as usize,
            height: height as usize,
            compression,
            tables,
        })
    }

    /// Fills `samples` with the first rows of the chunk at this place.
    fn decode(
        &self,
        decoder: &mut Decoder,
        (offset, len): (u64, u64),
        samples: &mut [u8],
    ) -> Result<()> {
        let (Page { bits, dtype, .. }, row) = (self.page, self.width * self.channels);
        let (rows, row_bytes) = (samples.len() / (row * dtype.size()), (row * bits).div_ceil(8));
        // Samples of odd bits are decoded as bytes.
        let is_packed = !bits.is_multiple_of(8);
        let (width, channels, whole_bits) =
            if is_packed { (row_bytes, 1, 8) } else { (self.width, self.channels, bits) };
        let len = match self.compression {
            // Old programs write wrong lengths for these.
            CompressionMethod::None => (rows * row_bytes) as u64,
            _ => len,
        };
        let sizes = [
            (Tag::ImageWidth, width),
            (Tag::ImageLength, rows),
            (Tag::SamplesPerPixel, channels),
            (Tag::BitsPerSample, whole_bits),
            (Tag::StripByteCounts, self.tables.len() + len as usize),
        ];
        let mut little = header(&[&sizes[..], &self.coding].concat(), decoder.byte_order());
        little.extend(&self.tables);
        // After the tables, a JPEG needs no mark of its start.
        let (start, skipped) = (little.len(), len.min(self.tables.len().min(2) as u64));
        little.reserve_exact(len as usize);
        decoder.inner().seek(SeekFrom::Start(offset + skipped))?;
        decoder.inner().take(len - skipped).read_to_end(&mut little)?;
        if self.has_reversed_bits {
            little[start..].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let mut little =
            tiff::decoder::Decoder::new(Cursor::new(little))?.with_limits(Limits::unlimited());
        if !is_packed {
            return Ok(little.read_image_bytes(samples)?);
        }
        let mut packed = vec![0; rows * row_bytes];
        little.read_image_bytes(&mut packed)?;
        for (to, from) in samples.chunks_mut(row * dtype.size()).zip(packed.chunks(row_bytes)) {
            for (at, sample) in to.chunks_mut(dtype.size()).enumerate() {
                let bit = |at: usize| u16::from(from[at / 8] >> (7 - at % 8) & 1);
                let value = (at * bits..(at + 1) * bits).fold(0, |value, at| value << 1 | bit(at));
                match sample {
                    [byte] => *byte = value as u8,
                    _ => sample.copy_from_slice(&value.to_ne_bytes()),
                }
            }
        }
        Ok(())
    }
}

/// Of a BigTIFF with these tags, whose one strip follows.
fn header(tags: &[(Tag, usize)], order: ByteOrder) -> Vec<u8> {
    const LONG8: usize = 16;
    let is_big = order == ByteOrder::BigEndian;
    let mut header = Vec::from(if is_big { *b"MM" } else { *b"II" });
    let mut put = |value: usize, size: usize| {
        let bytes = (value as u64).to_le_bytes().into_iter().take(size);
        if is_big { header.extend(bytes.rev()) } else { header.extend(bytes) }
    };
    let entries = tags.len() + 1;
    let own = [(Tag::StripOffsets, 32 + 20 * entries)];
    [(43, 2), (8, 2), (0, 2), (16, 8), (entries, 8)]
        .into_iter()
        .for_each(|(value, size)| put(value, size));
    for &(tag, value) in tags.iter().chain(&own) {
        [(tag.to_u16().into(), 2), (LONG8, 2), (1, 8), (value, 8)]
            .into_iter()
            .for_each(|(value, size)| put(value, size));
    }
    put(0, 8);
    header
}

/// From JPEG's full-range YCbCr, which the decoder leaves as it is.
fn rgb(pixel: [u8; 3]) -> [u8; 3] {
    let [luma, blue, red] = pixel.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|shift| (luma + shift).round() as u8)
}
