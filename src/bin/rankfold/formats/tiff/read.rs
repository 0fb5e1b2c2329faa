//! Checks that the pages are alike and fit in the file, and then reads them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, bail, ensure};
use tiff::decoder::Limits;
use tiff::tags::{PhotometricInterpretation as Colours, Tag};
use tiff::{TiffError, TiffFormatError};

use super::description::{Description, UNNAMED, unnamed};
use super::page::{Page, colours, number};
use super::{Decoder, WAY_OUT, carried, chunks};
use crate::array::Exact;
use crate::formats::{Contents, Fact, picture};

/// Bits of `NewSubfileType`.
const REDUCED: u32 = 1;
const MASK: u32 = 4;
/// No pyramid has more thumbnails, and a damaged file may point to millions.
const MOST_LEVELS: usize = 64;

/// A page that is no thumbnail and no mask.
struct Found {
    index: usize,
    orientation: Option<u16>,
    mask: Option<(usize, Page)>,
}

pub fn read(file: File, mask: Option<&str>) -> Result<Contents> {
    let file_len = file.metadata()?.len();
    let mut limits = Limits::default();
    limits.ifd_value_size = 64 << 20;
    let decoder = match Decoder::new(BufReader::new(file)) {
        Err(TiffError::FormatError(TiffFormatError::InconsistentSizesEncountered)) => {
            bail!("it is damaged, or a volume (ImageDepth), in which case {WAY_OUT}")
        }
        decoder => decoder.context("it has no valid TIFF header")?,
    };
    let decoder = &mut decoder.with_limits(limits);
    let description =
        Description(decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default());
    let (page, found) = survey(decoder, file_len)?;
    ensure!(
        !description.hides_pictures(page, found.len(), file_len),
        "it describes a stack of more pictures than it has pages; {WAY_OUT}"
    );

    let (size, page_len) = (page.dtype.size(), page.pixels() * page.channels);
    let mut data = page.dtype.zeros(page_len * found.len())?;
    let (mut remarks, orientation) = (BTreeSet::new(), found[0].orientation);
    for (found, bytes) in found.iter().zip(data.bytes_mut().chunks_mut(page_len * size)) {
        decode(decoder, found.index, page, bytes)?;
        remarks.extend(match colours(decoder)? {
            _ if page.is_inverted(decoder)? => {
                Some("its zero is white, so its samples are inverted")
            }
            Colours::WhiteIsZero => Some("its zero is white, but its stored values are read"),
            Colours::RGBPalette if !description.is_imagej() => {
                Some("its stored values are read, not the colours of its palette")
            }
            _ => None,
        });
        if found.orientation.unwrap_or(1) != orientation.unwrap_or(1) {
            remarks.insert("its pages differ in orientation, but are read as they are stored");
        }
        if has_further_images(decoder).unwrap_or(true) {
            remarks.insert("the further images in its SubIFDs are not read");
        }
    }
    decoder.seek_to_image(found[0].index)?;
    let extra: Vec<u16> = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    let alpha = extra
        .iter()
        .rev()
        .position(|meaning| matches!(meaning, 1 | 2))
        .map(|after| (page.channels - after) * size);
    let transparent =
        |end| picture::transparent(data.bytes(), page.channels * size, end - size..end);
    let mut hidden = Vec::from_iter(alpha.into_iter().flat_map(transparent));

    let axes = description.axes(page, found.len());
    let (letters, outer): (String, Vec<_>) =
        axes.clone().unwrap_or(unnamed(found.len())).into_iter().unzip();
    let mut contents = page.picture(&outer).contents(data, page.bits, orientation);
    carried::read(decoder, page, &description, &mut contents)?;
    let later = Vec::from_iter(found[1..].iter().map(|page| page.index));
    carried::compare(decoder, &later, &mut contents)?;
    let Contents { origin, notices, .. } = &mut contents;
    origin.state(Fact::Axes, Some(&letters).filter(|letters| !letters.contains(UNNAMED)));
    origin.page_axes = letters;
    if axes.is_none() {
        remarks.insert(
            "its pages are not those of the axes that it describes, so they are read as one axis",
        );
    }
    notices.extend(remarks.into_iter().map(String::from));

    for (at, (index, mask)) in
        found.iter().enumerate().filter_map(|(at, page)| Some((at, page.mask?)))
    {
        let mut marks = mask.dtype.zeros(mask.pixels() * mask.channels)?;
        decode(decoder, index, mask, marks.bytes_mut())?;
        hidden.resize(page.pixels() * found.len(), false);
        let pairs =
            hidden[at * page.pixels()..].iter_mut().zip(marks.exact().step_by(mask.channels));
        pairs.for_each(|(is_hidden, mark)| *is_hidden |= mark == Exact::Integer(0));
    }
    picture::masked(contents, &hidden, mask)
}

fn decode(decoder: &mut Decoder, index: usize, page: Page, bytes: &mut [u8]) -> Result<()> {
    decoder.seek_to_image(index)?;
    chunks::decode(page, decoder, bytes)
        .with_context(|| format!("page {} cannot be decoded", index + 1))
}

/// Whether any of the page's SubIFDs is no thumbnail.
fn has_further_images(decoder: &mut Decoder) -> Result<bool> {
    let Some(pointers) = decoder.find_tag(Tag::SubIfd)? else { return Ok(false) };
    for pointer in pointers.into_ifd_vec()?.into_iter().take(MOST_LEVELS) {
        let tags = decoder.read_directory(pointer)?;
        let role = decoder.read_directory_tags(&tags).find_tag_unsigned(Tag::NewSubfileType)?;
        if role.unwrap_or(0) & REDUCED == 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What the pages are like, and where they are.
fn survey(decoder: &mut Decoder, file_len: u64) -> Result<(Page, Vec<Found>)> {
    let (mut first, mut found, mut least_len) = (None, Vec::<Found>::new(), 0);
    for index in 0.. {
        let (place, role) =
            (index + 1, decoder.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0));
        if role & REDUCED == 0 {
            let page = Page::of(decoder).with_context(|| format!("page {place}"))?;
            let chunks = chunks::places(decoder).with_context(|| format!("page {place}"))?;
            least_len += page.least_bytes(decoder)?;
            ensure!(
                least_len <= file_len.into()
                    && chunks.iter().all(|&(offset, len)| offset.saturating_add(len) <= file_len),
                "page {place} claims {page}, more than the file's {file_len} bytes hold"
            );
            let first = *first.get_or_insert(page);
            let is_mask = role & MASK != 0 || colours(decoder)? == Colours::TransparencyMask;
            match found.last_mut() {
                Some(last)
                    if is_mask && (page.height, page.width) == (first.height, first.width) =>
                {
                    last.mask = Some((index, page))
                }
                _ => {
                    ensure!(page == first, "page {place} is {page}, but the first is {first}");
                    let orientation = number(decoder, Tag::Orientation, 0)
                        .ok()
                        .filter(|code| (1..=8).contains(code));
                    found.push(Found { index, orientation, mask: None });
                }
            }
        }
        if !decoder.more_images() {
            break;
        }
        decoder
            .next_image()
            .with_context(|| format!("it is cut short or damaged after page {place}"))?;
    }
    Ok((first.context("it holds only thumbnails")?, found))
}
