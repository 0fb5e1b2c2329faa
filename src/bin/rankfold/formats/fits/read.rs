//! Finds the first image of a file, in the primary unit or an extension.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::header::{BLOCK, Card, Header};
use super::zero_of;
use crate::array::{Dtype, Kind, element_count};
use crate::formats::raw::{Coding, Raw, Scaling};
use crate::formats::{Body, Contents, Pixels};

/// These describe the stored data, and would be false of a result. So would each NAXISn.
const NOT_CARRIED: &[&str] = &[
    "SIMPLE", "XTENSION", "BITPIX", "EXTEND", "NEXTEND", "PCOUNT", "GCOUNT", "GROUPS", "INHERIT",
    "BSCALE", "BZERO", "BLANK", "DATAMIN", "DATAMAX", "CHECKSUM", "DATASUM",
];

pub fn open(path: &Path) -> Result<Contents> {
    let mut file = File::open(path)?;
    let file_len = file.metadata()?.len();
    let mut header = Header::read(&mut file, "SIMPLE")?;
    let mut primary = None;
    loop {
        let (shape, start) = (header.shape()?, file.stream_position()?);
        ensure!(
            header.text("ZIMAGE") != Some("T"),
            "its image is tile-compressed; unpack it first, with funpack"
        );
        let is_image = matches!(header.text("XTENSION"), None | Some("IMAGE"));
        if is_image && !shape.is_empty() && !shape.contains(&0) {
            let coding = coding(&header)?;
            let raw = Raw::new(path, start, &shape, coding)?;
            let mut contents = Contents::new(shape, Body::Raw(raw), Pixels::Grey);
            contents.origin.eight_bit = header.text("BITPIX") == Some("8");
            contents.origin.scaled =
                coding.scaling.and(Some(coding)).filter(|_| coding.dtype.kind() != Kind::Float);
            contents.origin.cards = carried(primary, header);
            return Ok(contents);
        }
        let next = data_bytes(&header, &shape)?.and_then(|bytes| start.checked_add(bytes));
        let Some(next) = next.filter(|&next| next < file_len) else { bail!("it holds no image") };
        file.seek(SeekFrom::Start(next))?;
        let extension = Header::read(&mut file, "XTENSION").context("it holds no image")?;
        primary.get_or_insert(std::mem::replace(&mut header, extension));
    }
}

/// With padding. `None` if no file could be so long.
fn data_bytes(header: &Header, shape: &[usize]) -> Result<Option<u64>> {
    let size = header.required::<i8>("BITPIX")?.unsigned_abs() / 8;
    let heap: u64 = header.number("PCOUNT")?.unwrap_or(0);
    let len = if shape.is_empty() { Some(0) } else { element_count(shape) };
    Ok(len.and_then(|len| {
        heap.checked_add(len as u64)?
            .checked_mul(size.into())?
            .checked_next_multiple_of(BLOCK as u64)
    }))
}

fn coding(header: &Header) -> Result<Coding> {
    let (stored, opposite) = match header.required::<i64>("BITPIX")? {
        8 => (Dtype::U8, Some(Dtype::I8)),
        16 => (Dtype::I16, Some(Dtype::U16)),
        32 => (Dtype::I32, Some(Dtype::U32)),
        64 => (Dtype::I64, Some(Dtype::U64)),
        -32 => (Dtype::F32, None),
        -64 => (Dtype::F64, None),
        other => bail!("its header has BITPIX = {other}, but it must be 8, 16, 32, 64, -32 or -64"),
    };
    let scale: f64 = header.number("BSCALE")?.unwrap_or(1.0);
    let zero: f64 = header.number("BZERO")?.unwrap_or(0.0);
    ensure!(
        scale.is_finite() && zero.is_finite(),
        "its header has BSCALE = {scale} and BZERO = {zero}"
    );
    let blank = if stored.kind() == Kind::Float { None } else { header.number("BLANK")? };

    let plain = Coding::plain(stored, true);
    let unscaled = scale == 1.0 && blank.is_none();
    Ok(match opposite.filter(|&dtype| zero_of(dtype).is_some_and(|own| own as f64 == zero)) {
        Some(dtype) if unscaled => Coding { dtype, flipped: true, ..plain },
        _ if unscaled && zero == 0.0 => plain,
        _ => Coding { scaling: Some(Scaling { scale, zero, blank }), ..plain },
    })
}

/// The image's own cards, after those of the primary unit that it does not override.
fn carried(primary: Option<Header>, image: Header) -> Vec<Card> {
    let own: HashSet<_> =
        image.cards.iter().filter(|card| card.has_value()).map(Card::keyword).collect();
    let mut cards = primary.map_or(Vec::new(), |primary| primary.cards);
    let mut overridden = false;
    cards.retain(|card| {
        // A long string goes on in CONTINUE cards, which share its fate.
        if card.keyword() != "CONTINUE" {
            overridden = own.contains(card.keyword());
        }
        !overridden
    });
    cards.extend(image.cards);
    cards.retain(|card| {
        !(NOT_CARRIED.contains(&card.keyword()) || card.keyword().starts_with("NAXIS"))
    });
    cards
}
