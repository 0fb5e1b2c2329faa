//! Writes an array as the primary unit, under the header of its input.

use std::io::Write;

use anyhow::Result;

use super::header::{BLOCK, Card};
use super::zero_of;
use crate::array::{Array, Kind};
use crate::formats::raw::Coding;
use crate::formats::{Fact, Format, Origin, Pixels, TOP_DOWN, picture};

pub fn write(mut out: impl Write, mut array: Array, origin: &Origin) -> Result<()> {
    // FITS viewers take colour as planes.
    if origin.pixels == Pixels::Channels && array.shape.len() == 3 {
        array = picture::planar(array);
    }
    let dtype = array.data.dtype();
    let shape = if array.shape.is_empty() { &[1][..] } else { &array.shape };
    let bits = 8 * dtype.size() as i32;
    let mut cards = vec![
        Card::with_value("SIMPLE", "T"),
        Card::with_value("BITPIX", if dtype.kind() == Kind::Float { -bits } else { bits }),
        Card::with_value("NAXIS", shape.len()),
    ];
    let axes = (1..).zip(shape.iter().rev());
    cards.extend(axes.map(|(axis, len)| Card::with_value(&format!("NAXIS{axis}"), len)));
    if let Some(zero) = zero_of(dtype) {
        cards.extend([Card::with_value("BSCALE", 1), Card::with_value("BZERO", zero)]);
    }
    if origin.binary != Some(Format::Fits) && origin.stated(Fact::Orientation) == Some(TOP_DOWN) {
        cards.push(Card::with_text("ROWORDER", TOP_DOWN));
    }
    cards.extend(origin.cards.iter().cloned());
    cards.push(Card::new(concat!("HISTORY Written by rankfold ", env!("CARGO_PKG_VERSION"))));
    cards.push(Card::new("END"));
    write_padded(&mut out, &Vec::from_iter(cards.iter().flat_map(|card| card.0)), b' ')?;

    let coding = Coding { flipped: zero_of(dtype).is_some(), ..Coding::plain(dtype, true) };
    coding.encode(array.data.bytes_mut());
    write_padded(&mut out, array.data.bytes(), 0)
}

fn write_padded(out: &mut impl Write, bytes: &[u8], padding: u8) -> Result<()> {
    out.write_all(bytes)?;
    Ok(out.write_all(&[padding; BLOCK][..bytes.len().next_multiple_of(BLOCK) - bytes.len()])?)
}
