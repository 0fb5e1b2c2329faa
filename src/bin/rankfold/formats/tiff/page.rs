//! What the pixels of one page are like.

use anyhow::{Context, Result, bail, ensure};
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, PhotometricInterpretation as Colours, SampleFormat, Tag};

use super::{Decoder, WAY_OUT};
use crate::array::{Dtype, Kind};
use crate::formats::picture::Picture;
use crate::formats::png::DEFLATE_RATIO;

const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

#[derive(Clone, Copy, PartialEq)]
pub struct Page {
    pub height: u32,
    pub width: u32,
    pub channels: usize,
    /// Of a stored sample. Packed ones have fewer than their type.
    pub bits: usize,
    pub dtype: Dtype,
}

/// The first number of a tag, which some have for each channel.
pub fn number(decoder: &mut Decoder, tag: Tag, default: u16) -> Result<u16> {
    Ok(decoder
        .find_tag_unsigned_vec(tag)?
        .and_then(|numbers| numbers.first().copied())
        .unwrap_or(default))
}

pub fn compression(decoder: &mut Decoder) -> Result<CompressionMethod> {
    number(decoder, Tag::Compression, 1).map(CompressionMethod::from_u16_exhaustive)
}

pub fn colours(decoder: &mut Decoder) -> Result<Colours> {
    Colours::from_u16(number(decoder, Tag::PhotometricInterpretation, 1)?)
        .context("its colours are unknown")
}

impl Page {
    pub fn of(decoder: &mut Decoder) -> Result<Self> {
        let (width, height) = decoder.dimensions()?;
        ensure!(number(decoder, IMAGE_DEPTH, 1)? <= 1, "it is a volume (ImageDepth); {WAY_OUT}");
        let kind = match SampleFormat::from_u16_exhaustive(number(decoder, Tag::SampleFormat, 1)?) {
            SampleFormat::Uint => Kind::Unsigned,
            SampleFormat::Int => Kind::Signed,
            SampleFormat::IEEEFP => Kind::Float,
            other => bail!("its samples are {other:?}, not integers or floats"),
        };
        let bits = usize::from(number(decoder, Tag::BitsPerSample, 1)?);
        let channels = number(decoder, Tag::SamplesPerPixel, 1)?.into();
        let is_jpeg = compression(decoder)? == CompressionMethod::ModernJPEG;
        let may_be_packed =
            bits < 16 && kind == Kind::Unsigned && number(decoder, Tag::Predictor, 1)? == 1;
        let is_read = if is_jpeg { bits == 8 } else { bits.is_multiple_of(8) || may_be_packed };
        let dtype = Dtype::number(kind, bits.div_ceil(8)).filter(|_| is_read);
        let dtype = dtype
            .with_context(|| format!("its samples of {bits} bits are of a rare kind; {WAY_OUT}"))?;
        match colours(decoder)? {
            Colours::BlackIsZero
            | Colours::RGB
            | Colours::RGBPalette
            | Colours::TransparencyMask => {}
            Colours::YCbCr if is_jpeg && channels == 3 => {}
            Colours::WhiteIsZero => ensure!(
                kind == Kind::Unsigned && channels == 1,
                "its zero is white, which only one channel of unsigned samples may have; {WAY_OUT}"
            ),
            other => bail!("its colours are {other:?}, not grey or RGB; {WAY_OUT}"),
        }
        Ok(Self { height, width, channels, bits, dtype })
    }

    /// Packed samples are not, since tifffile saves a mask of bools with white for zero.
    pub fn is_inverted(self, decoder: &mut Decoder) -> Result<bool> {
        Ok(colours(decoder)? == Colours::WhiteIsZero && self.bits.is_multiple_of(8))
    }

    pub fn pixels(self) -> usize {
        self.height as usize * self.width as usize
    }

    pub fn picture(self, outer: &[usize]) -> Picture<'_> {
        Picture { outer, height: self.height, width: self.width, channels: self.channels }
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
            other => {
                bail!("its compression is {other:?}, not LZW, Deflate, PackBits or JPEG; {WAY_OUT}")
            }
        };
        let (width, height) = match decoder.get_chunk_type() {
            ChunkType::Strip => (0, 0),
            ChunkType::Tile => decoder.chunk_dimensions(),
        };
        let pixels = u128::from(self.height.max(height)) * u128::from(self.width.max(width));
        Ok(pixels * (self.channels * self.bits) as u128 / u128::from(8 * ratio))
    }
}

impl std::fmt::Display for Page {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} of {}", self.picture(&[]).shape().0, self.dtype.name())?;
        if self.bits.is_multiple_of(8) {
            Ok(())
        } else {
            write!(formatter, " in {} bits", self.bits)
        }
    }
}
