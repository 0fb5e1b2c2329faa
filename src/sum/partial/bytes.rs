//! The stored form of partial totals, which docs/sums.md describes. Version 1 must always be read.

use super::bad;
use super::planes::Planes;
use crate::element::Format;
use crate::error::Result;

const MAGIC: &[u8; 8] = b"RFTOTALS";
const VERSION: u32 = 1;
const HEADER_BYTES: u128 = 36;
const CHECKSUM_BYTES: usize = 4;

fn name_of(format: Format) -> String {
    format!("{:<4}", format.to_string())
}

/// Whether totals of this type can have a digit of this weight.
fn is_digit(weight: i32, format: Format) -> bool {
    let (weights, phase) = (format.weights(), if format.is_float() { 3 } else { 0 });
    weight.rem_euclid(32) == phase && (weights.start - 31..=weights.end + 65).contains(&weight)
}

pub(super) fn write(planes: &Planes, format: Format) -> Vec<u8> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], name_of(format).as_bytes()].concat();
    for size in [planes.counts.len() / planes.width, planes.width] {
        bytes.extend((size as u64).to_le_bytes());
    }
    bytes.extend((planes.digits.len() as u32).to_le_bytes());
    for (weight, digits) in &planes.digits {
        bytes.extend([weight].into_iter().chain(digits).flat_map(|word| word.to_le_bytes()));
    }
    bytes.extend(planes.counts.iter().flat_map(|count| count.to_le_bytes()));
    bytes.extend(&planes.infinities);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) =
            self.0.split_first_chunk().ok_or_else(|| bad("the bytes are cut short"))?;
        self.0 = rest;
        Ok(*first)
    }
}

pub(super) fn read(bytes: &[u8], format: Format) -> Result<Planes> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(bad("the bytes do not come from `PartialTotals::to_bytes`"));
    }
    let mut reader = Reader(bytes.get(MAGIC.len()..).unwrap_or_default());
    let version = u32::from_le_bytes(reader.take()?);
    if version > VERSION {
        return Err(bad(format!(
            "the bytes have version {version}, but this release reads up to {VERSION}; upgrade rankfold"
        )));
    }
    let name: [u8; 4] = reader.take()?;
    let [targets, width] = [reader.take()?, reader.take()?].map(u64::from_le_bytes);
    let digits = u32::from_le_bytes(reader.take()?);

    // Nothing is allocated on the word of a header alone.
    let len = u128::from(targets).saturating_mul(width.into()).min(1 << 64);
    let needed =
        HEADER_BYTES + u128::from(digits) * 4 * (len + 1) + 9 * len + CHECKSUM_BYTES as u128;
    if needed != bytes.len() as u128 {
        let fault = if needed > bytes.len() as u128 { "cut short" } else { "too long" };
        let found = bytes.len();
        return Err(bad(format!(
            "the bytes are {fault}: there are {found}, and their header says {needed}"
        )));
    }
    let (body, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if crc32fast::hash(body).to_le_bytes() != checksum {
        return Err(bad("the bytes are damaged: their checksum is wrong"));
    }
    if name != name_of(format).as_bytes() {
        let name = String::from_utf8_lossy(&name);
        return Err(bad(format!("the bytes hold totals of {}, not of {format}", name.trim_end())));
    }

    let damaged = || bad("the bytes are damaged: they hold what no totals can");
    let width = usize::try_from(width)
        .ok()
        .filter(|&width| width > 0 && version > 0)
        .ok_or_else(damaged)?;
    let mut planes = Planes::new(targets as usize, width)?;
    for _ in 0..digits {
        let weight = i32::from_le_bytes(reader.take()?);
        if !is_digit(weight, format) || planes.digits.range(weight..).next().is_some() {
            return Err(damaged());
        }
        let plane = (0..len).map(|_| reader.take().map(i32::from_le_bytes));
        planes.set_digits(weight, 0, &plane.collect::<Result<Vec<_>>>()?)?;
    }
    for count in &mut planes.counts {
        *count = u64::from_le_bytes(reader.take()?);
    }
    planes.infinities.copy_from_slice(&reader.0[..len as usize]);
    let most = if format.is_float() { 3 } else { 0 };
    if planes.infinities.iter().any(|&seen| seen > most) { Err(damaged()) } else { Ok(planes) }
}
