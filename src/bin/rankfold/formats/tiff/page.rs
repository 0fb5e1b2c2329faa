//! One page, in strips or tiles, interleaved or planar.

use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, bail, ensure};
use tiff::ColorType;
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

use crate::array::{Dtype, Kind};
use crate::formats::picture::Picture;
use crate::formats::png::DEFLATE_RATIO;

pub type Decoder = tiff::decoder::Decoder<BufReader<File>>;

#[derive(Clone, Copy, PartialEq)]
pub struct Page {
    pub height: u32,
    pub width: u32,
    pub channels: usize,
    pub dtype: Dtype,
}

fn compression(decoder: &mut Decoder) -> Result<CompressionMethod> {
    let code = decoder.find_tag_unsigned(Tag::Compression)?;
    Ok(code.map_or(CompressionMethod::None, CompressionMethod::from_u16_exhaustive))
}

impl Page {
    pub fn of(decoder: &mut Decoder) -> Result<Self> {
        let (width, height) = decoder.dimensions()?;
        let meaning = PhotometricInterpretation::from_u16(
            decoder.get_tag_unsigned(Tag::PhotometricInterpretation)?,
        );
        ensure!(
            meaning != Some(PhotometricInterpretation::RGBPalette),
            "it has a palette; save it as grey or RGB"
        );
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
        ensure!(
            kind == Kind::Unsigned || meaning != Some(PhotometricInterpretation::WhiteIsZero),
            "its zero is white, which only unsigned samples may have"
        );
        let channels = colour.num_samples().into();
        // The decoder drops such a channel, but garbles the others in these two layouts.
        let has_unnamed = decoder.find_tag_unsigned(Tag::SamplesPerPixel)? > Some(channels);
        let is_plain = decoder.get_chunk_type() == ChunkType::Strip
            && decoder.find_tag_unsigned(Tag::Predictor)?.unwrap_or(1u16) == 1;
        ensure!(
            !has_unnamed || is_plain,
            "it has a channel besides colour and alpha; save it without that, or uncompressed in strips"
        );
        Ok(Self { height, width, channels, dtype })
    }

    /// The fewest bytes into which its compression could pack this page, or one of its tiles.
    pub fn least_bytes(self, decoder: &mut Decoder) -> Result<u128> {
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

    pub fn decode(self, decoder: &mut Decoder, bytes: &mut [u8]) -> Result<()> {
        if decoder.image_buffer_layout()?.planes > 1 {
            self.decode_planes(decoder, bytes)?;
        } else {
            decoder.read_image_bytes(bytes)?;
        }
        if decoder.colortype()? == ColorType::YCbCr(8) {
            bytes.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb(*pixel));
        }
        Ok(())
    }

    /// Chunk by chunk, since the decoder forgets that the bottom tiles of later planes are padded.
    fn decode_planes(self, decoder: &mut Decoder, bytes: &mut [u8]) -> Result<()> {
        let (chunk_width, chunk_height) = decoder.chunk_dimensions();
        let (size, pixel_size) = (self.dtype.size(), self.dtype.size() * self.channels);
        let (mut index, mut chunk) = (0, Vec::new());
        for channel in 0..self.channels {
            for top in (0..self.height as usize).step_by(chunk_height as usize) {
                for left in (0..self.width as usize).step_by(chunk_width as usize) {
                    let (width, height) = decoder.chunk_data_dimensions(index);
                    chunk.resize(width as usize * height as usize * size, 0);
                    decoder.read_chunk_bytes(index, &mut chunk)?;
                    let rows = bytes.chunks_mut(self.width as usize * pixel_size).skip(top);
                    for (row, samples) in rows.zip(chunk.chunks(width as usize * size)) {
                        let pixels = row[left * pixel_size..].chunks_mut(pixel_size);
                        for (pixel, sample) in pixels.zip(samples.chunks(size)) {
                            pixel[channel * size..][..size].copy_from_slice(sample);
                        }
                    }
                    index += 1;
                }
            }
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
