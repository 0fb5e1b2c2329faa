//! Reads every page, in strips or tiles, interleaved or planar.

use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, bail, ensure};
use tiff::ColorType;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::{CompressionMethod, SampleFormat, Tag};

use crate::array::{Data, Dtype, Kind};
use crate::formats::picture::{self, Picture};
use crate::formats::png::DEFLATE_RATIO;
use crate::formats::{Body, Contents};

type Decoder = tiff::decoder::Decoder<BufReader<File>>;

#[derive(Clone, Copy, PartialEq)]
struct Page {
    height: u32,
    width: u32,
    channels: usize,
    dtype: Dtype,
}

pub fn read(file: File) -> Result<Contents> {
    let file_len = file.metadata()?.len();
    let mut limits = Limits::default();
    // The pixels, and each strip, are checked against the file's length instead.
    (limits.intermediate_buffer_size, limits.ifd_value_size) = (usize::MAX, 64 << 20);
    let decoder = Decoder::new(BufReader::new(file)).context("it has no valid TIFF header")?;
    let mut decoder = decoder.with_limits(limits);
    let promised = imagej_pages(&mut decoder);
    let (page, indices) = survey(&mut decoder, file_len)?;
    if let Some(promised) = promised.filter(|&promised| promised > indices.len()) {
        bail!(
            "it is an ImageJ stack of {promised} pictures, but only {} are stored as pages",
            indices.len()
        );
    }

    let Page { height, width, channels, dtype } = page;
    let page_len = height as usize * width as usize * channels;
    let mut data = dtype.zeros(page_len * indices.len())?;
    for (&index, bytes) in indices.iter().zip(data.bytes_mut().chunks_mut(page_len * dtype.size()))
    {
        decoder.seek_to_image(index)?;
        page.decode(&mut decoder, bytes)
            .with_context(|| format!("page {} cannot be decoded", index + 1))?;
    }
    let (shape, pixels) = Picture { pages: indices.len(), height, width, channels }.shape();
    Ok(Contents::new(shape, Body::Loaded(data), pixels))
}

/// What the pages are like, and which of them are not thumbnails.
fn survey(decoder: &mut Decoder, file_len: u64) -> Result<(Page, Vec<usize>)> {
    let (mut pages, mut least_len) = (Vec::<(usize, Page)>::new(), 0);
    for index in 0.. {
        let number = index + 1;
        let reduced = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0) & 1 == 1;
        if !reduced {
            let page = Page::of(decoder).with_context(|| format!("page {number}"))?;
            if let Some((_, first)) = pages.first() {
                ensure!(page == *first, "page {number} is {page}, but the first is {first}");
            }
            least_len += page.least_bytes(decoder)?;
            ensure!(
                least_len <= file_len.into() && end_of_chunks(decoder)? <= file_len,
                "page {number} claims {page}, more than the file's {file_len} bytes hold"
            );
            pages.push((index, page));
        }
        if !decoder.more_images() {
            break;
        }
        decoder
            .next_image()
            .with_context(|| format!("it is cut short or damaged after page {number}"))?;
    }
    let &(_, page) = pages.first().context("it holds only thumbnails")?;
    Ok((page, pages.into_iter().map(|(index, _)| index).collect()))
}

fn end_of_chunks(decoder: &mut Decoder) -> Result<u64> {
    let (offsets, lens) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let chunks = decoder.get_tag_u64_vec(offsets)?.into_iter().zip(decoder.get_tag_u64_vec(lens)?);
    Ok(chunks.map(|(offset, len)| offset.saturating_add(len)).max().unwrap_or(0))
}

/// ImageJ gives a very large stack a single page, and states the true number in its description.
fn imagej_pages(decoder: &mut Decoder) -> Option<usize> {
    let description = decoder.get_tag_ascii_string(Tag::ImageDescription).ok()?;
    let mut lines = description.strip_prefix("ImageJ=")?.lines();
    let pictures: usize = lines.find_map(|line| line.strip_prefix("images="))?.parse().ok()?;
    matches!(decoder.colortype(), Ok(ColorType::Gray(_))).then_some(pictures)
}

fn compression(decoder: &mut Decoder) -> Result<CompressionMethod> {
    let code = decoder.find_tag_unsigned(Tag::Compression)?;
    Ok(code.map_or(CompressionMethod::None, CompressionMethod::from_u16_exhaustive))
}

impl Page {
    fn of(decoder: &mut Decoder) -> Result<Self> {
        let (width, height) = decoder.dimensions()?;
        let colour = decoder.colortype()?;
        let kind = match decoder.image_buffer_layout()?.sample_format {
            SampleFormat::Uint => Kind::Unsigned,
            SampleFormat::Int => Kind::Signed,
            SampleFormat::IEEEFP => Kind::Float,
            other => bail!("its samples are {other:?}, not integers or floats"),
        };
        let bits = usize::from(colour.bit_depth());
        let dtype = Dtype::number(kind, bits / 8).filter(|_| bits.is_multiple_of(8));
        let dtype = dtype.with_context(|| {
            format!("its samples have {bits} bits, but must have 8, 16, 32 or 64")
        })?;
        let grey_or_rgb = match colour {
            ColorType::Gray(_)
            | ColorType::Multiband { .. }
            | ColorType::RGB(_)
            | ColorType::RGBA(_) => true,
            ColorType::YCbCr(8) => compression(decoder)? == CompressionMethod::ModernJPEG,
            _ => false,
        };
        ensure!(grey_or_rgb, "its colours are {colour:?}, but must be grey or RGB");
        Ok(Self { height, width, channels: colour.num_samples().into(), dtype })
    }

    /// The fewest bytes into which its compression could pack this page, or one of its tiles.
    fn least_bytes(self, decoder: &mut Decoder) -> Result<u128> {
        let ratio = match compression(decoder)? {
            CompressionMethod::None => 1,
            CompressionMethod::PackBits => 64,
            CompressionMethod::Deflate
            | CompressionMethod::OldDeflate
            | CompressionMethod::ModernJPEG => DEFLATE_RATIO,
            CompressionMethod::LZW => 4096,
            other => bail!(
                "its compression is {other:?}, but must be none, LZW, Deflate, PackBits or JPEG"
            ),
        };
        let (width, height) = match decoder.get_chunk_type() {
            ChunkType::Strip => (0, 0),
            ChunkType::Tile => decoder.chunk_dimensions(),
        };
        let pixels = u128::from(self.height.max(height)) * u128::from(self.width.max(width));
        Ok(pixels * (self.channels * self.dtype.size()) as u128 / u128::from(ratio))
    }

    fn decode(self, decoder: &mut Decoder, bytes: &mut [u8]) -> Result<()> {
        let layout = decoder.image_buffer_layout()?;
        if layout.planes > 1 {
            ensure!(layout.planes >= self.channels, "it has too few planes");
            let mut planes: Data = self.dtype.zeros(bytes.len() / self.dtype.size())?;
            decoder.read_image_bytes(planes.bytes_mut())?;
            bytes.copy_from_slice(picture::transposed(&planes, self.channels).bytes());
        } else {
            decoder.read_image_bytes(bytes)?;
        }
        if decoder.colortype()? == ColorType::YCbCr(8) {
            bytes.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb(*pixel));
        }
        Ok(())
    }
}

/// From JPEG's full-range YCbCr, which the decoder leaves as it is.
fn rgb(pixel: [u8; 3]) -> [u8; 3] {
    let [luma, blue, red] = pixel.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|shift| (luma + shift).round() as u8)
}

impl std::fmt::Display for Page {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { height, width, channels, dtype } = *self;
        write!(
            formatter,
            "{:?} of {}",
            Picture { pages: 1, height, width, channels }.shape().0,
            dtype.name()
        )
    }
}
