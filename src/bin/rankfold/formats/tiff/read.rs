//! Checks that the pages are alike and fit in the file, and then reads them.

use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::Tag;

use super::description::Description;
use super::page::{Decoder, Page};
use crate::formats::picture::Picture;
use crate::formats::{Body, Contents};

pub fn read(file: File) -> Result<Contents> {
    let file_len = file.metadata()?.len();
    let mut limits = Limits::default();
    // The pixels, and each strip, are checked against the file's length instead.
    (limits.intermediate_buffer_size, limits.ifd_value_size) = (usize::MAX, 64 << 20);
    let decoder = Decoder::new(BufReader::new(file)).context("it has no valid TIFF header")?;
    let mut decoder = decoder.with_limits(limits);
    let Description { promised_pages, notices } = Description::of(&mut decoder);
    let (page, indices) = survey(&mut decoder, file_len)?;
    ensure!(
        promised_pages <= indices.len(),
        "it describes a stack of more pictures than it has pages; save it with a page for each"
    );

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
    Ok(Contents { notices, ..Contents::new(shape, Body::Loaded(data), pixels) })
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
            let end = end_of_chunks(decoder).with_context(|| format!("page {number}"))?;
            least_len += page.least_bytes(decoder)?;
            ensure!(
                least_len <= file_len.into() && end <= file_len,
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
    let (offsets, lens) = (decoder.get_tag_u64_vec(offsets)?, decoder.get_tag_u64_vec(lens)?);
    // The decoder would take the file's first bytes for pixels.
    ensure!(
        !offsets.contains(&0) && !lens.contains(&0),
        "some of its strips or tiles were never written"
    );
    let chunks = offsets.into_iter().zip(lens);
    Ok(chunks.map(|(offset, len)| offset.saturating_add(len)).max().unwrap_or(0))
}
