//! numpy's `.npy` files, in either byte order and in C or Fortran order.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use npyz::{
    AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder,
};

use super::raw::{Coding, Raw, Source};
use super::{Body, Contents, Fact, Origin, Pixels};
use crate::array::{Array, Dtype, Exact, Kind, with_values};

/// numpy's own limit. An array of numbers needs far less.
const LONGEST_HEADER: usize = 10_000;
const NOT_PLAIN: &str = "it holds records, not plain numbers";
/// numpy's NaT.
pub const NO_TIME: Exact = Exact::Integer(i64::MIN as i128);

pub fn open(source: &Source) -> Result<Contents> {
    let mut start = Vec::new();
    source.open()?.take(2 * LONGEST_HEADER as u64).read_to_end(&mut start)?;
    prepare_header(&mut start)?;
    let mut rest = &start[..];
    let header = NpyHeader::from_reader(&mut rest).ok().context("it has no valid .npy header")?;
    let DType::Plain(element) = header.dtype() else { bail!(NOT_PLAIN) };
    let is_time = matches!(element.type_char(), TypeChar::DateTime | TypeChar::TimeDelta);
    let dtype = match (element.type_char(), element.size_field() as usize) {
        _ if is_time => Some(Dtype::I64),
        (TypeChar::Bool, 1) => Some(Dtype::Bool),
        (TypeChar::Uint, size) => Dtype::number(Kind::Unsigned, size),
        (TypeChar::Int, size) => Dtype::number(Kind::Signed, size),
        (TypeChar::Float, size) => Dtype::number(Kind::Float, size),
        _ => None,
    };
    let dtype = dtype.with_context(|| {
        format!(
            "its type is {element}, but it must be bool, a time, or an integer or float of up to 64 bits"
        )
    })?;
    let shape =
        header.shape().iter().map(|&len| usize::try_from(len)).collect::<Result<Vec<_>, _>>()?;
    let coding = Coding::plain(dtype, element.endianness() == Endianness::Big);
    let raw = Raw::new(source, (start.len() - rest.len()) as u64, &shape, coding)?;
    let body = if header.order() == Order::Fortran && !shape.contains(&0) {
        Body::Loaded(with_values!(raw.read_all()?, |values| row_major(&values, &shape).into()))
    } else {
        Body::Raw(raw)
    };
    let mut contents = Contents::new(shape, body, Pixels::Unstated);
    if !is_time {
        return Ok(contents);
    }
    contents.origin.state(Fact::Unit, element.time_units());
    contents.origin.time = Some(element);
    contents.map(|times| match times.gaps(Some(NO_TIME)) {
        gaps if gaps.contains(&true) => times.without(&gaps),
        _ => times,
    })
}

/// The parser allocates whatever length the file claims for its header, and its time doubles with
/// each nested bracket. It also knows neither `=f4` nor Python 2's `3L`.
fn prepare_header(start: &mut [u8]) -> Result<()> {
    let (len, rest) = match start {
        [0x93, b'N', b'U', b'M', b'P', b'Y', after @ ..] => match after {
            [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return Ok(()),
        },
        _ => return Ok(()),
    };
    ensure!(
        len as usize <= LONGEST_HEADER,
        "its header claims {len} bytes, but at most {LONGEST_HEADER} are allowed"
    );
    let (mut brackets, mut previous, mut may_have_unit) = (0, 0, true);
    for byte in rest.iter_mut().take(len as usize) {
        match (previous, *byte) {
            (b'0'..=b'9', b'L') => *byte = b' ',
            (b'\'', b'=') => *byte = Endianness::of_machine().to_str().as_bytes()[0],
            (b'[', b'0'..=b'9') => bail!(
                "its times count in steps of several units; numpy's astype can give them a plain unit"
            ),
            // The unit of a time.
            (b'8', b'[') if std::mem::take(&mut may_have_unit) => {}
            (_, b'{' | b'[' | b'(') => brackets += 1,
            _ => {}
        }
        previous = *byte;
    }
    ensure!(brackets <= 2, NOT_PLAIN);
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

pub fn write(out: impl Write, array: &Array, origin: &Origin) -> Result<()> {
    let shape: Vec<u64> = array.shape.iter().map(|&len| len as u64).collect();
    with_values!(&array.data, |values| write_values(out, &shape, values, origin))
}

fn write_values<T: AutoSerialize + Copy>(
    out: impl Write,
    shape: &[u64],
    values: &[T],
    origin: &Origin,
) -> Result<()> {
    let dtype = origin.time.clone().map_or_else(T::default_dtype, DType::Plain);
    let mut writer = WriteOptions::new().dtype(dtype).shape(shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    Ok(writer.finish()?)
}
