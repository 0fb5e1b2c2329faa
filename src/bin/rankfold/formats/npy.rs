//! numpy's `.npy` files, in either byte order and in C or Fortran order.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use npyz::{
    AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder,
};

use super::raw::{Coding, Raw};
use super::{Body, Contents, Pixels};
use crate::array::{Array, Dtype, Kind, with_values};

/// numpy's own limit. An array of numbers needs far less.
const LONGEST_HEADER: usize = 10_000;
const NOT_PLAIN: &str = "it holds records, not plain numbers";

pub fn open(path: &Path) -> Result<Contents> {
    let mut reader = BufReader::with_capacity(2 * LONGEST_HEADER, File::open(path)?);
    check_header(reader.fill_buf()?)?;
    let header = NpyHeader::from_reader(&mut reader).ok().context("it has no valid .npy header")?;
    let DType::Plain(element) = header.dtype() else { bail!(NOT_PLAIN) };
    let dtype = match (element.type_char(), element.size_field() as usize) {
        (TypeChar::Bool, 1) => Some(Dtype::Bool),
        (TypeChar::Uint, size) => Dtype::number(Kind::Unsigned, size),
        (TypeChar::Int, size) => Dtype::number(Kind::Signed, size),
        (TypeChar::Float, size) => Dtype::number(Kind::Float, size),
        _ => None,
    };
    let dtype = dtype.with_context(|| {
        format!(
            "its type is {element}, but it must be bool, or an integer or float of up to 64 bits"
        )
    })?;
    let shape =
        header.shape().iter().map(|&len| usize::try_from(len)).collect::<Result<Vec<_>, _>>()?;
    let coding = Coding::plain(dtype, element.endianness() == Endianness::Big);
    let raw = Raw::new(path, reader.stream_position()?, &shape, coding)?;
    let body = if header.order() == Order::Fortran && !shape.contains(&0) {
        Body::Loaded(with_values!(raw.read_all()?, |values| row_major(&values, &shape).into()))
    } else {
        Body::Raw(raw)
    };
    Ok(Contents::new(shape, body, Pixels::Unstated))
}

/// The parser allocates whatever length the file claims for its header, and its time doubles with
/// each nested bracket.
fn check_header(start: &[u8]) -> Result<()> {
    let (len, rest) = match start.strip_prefix(b"\x93NUMPY") {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return Ok(()),
    };
    ensure!(
        len as usize <= LONGEST_HEADER,
        "its header claims {len} bytes, but at most {LONGEST_HEADER} are allowed"
    );
    let brackets = rest.iter().take(len as usize).filter(|byte| b"{[(".contains(byte));
    ensure!(brackets.count() <= 2, NOT_PLAIN);
    Ok(())
}

/// From the order in which the first axis varies fastest.
fn row_major<T: Copy>(values: &[T], shape: &[usize]) -> Vec<T> {
    fn append<T: Copy>(out: &mut Vec<T>, values: &[T], shape: &[usize], stride: usize) {
        match shape {
            [] => out.push(values[0]),
            [len] => out.extend(values.iter().step_by(stride).take(*len)),
            [len, inner @ ..] => {
                (0..*len).for_each(|at| append(out, &values[at * stride..], inner, stride * len))
            }
        }
    }
    let mut out = Vec::with_capacity(values.len());
    append(&mut out, values, shape, 1);
    out
}

pub fn write(out: impl Write, array: &Array) -> Result<()> {
    let shape: Vec<u64> = array.shape.iter().map(|&len| len as u64).collect();
    with_values!(&array.data, |values| write_values(out, &shape, values))
}

fn write_values<T: AutoSerialize + Copy>(
    out: impl Write,
    shape: &[u64],
    values: &[T],
) -> Result<()> {
    let mut writer = WriteOptions::new().default_dtype().shape(shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    Ok(writer.finish()?)
}
