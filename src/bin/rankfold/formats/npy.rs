//! numpy's `.npy` files, in either byte order and in C or Fortran order.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use half::f16;
use npyz::{
    AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder,
};

use crate::array::{Array, Data, element_count, with_values};

/// numpy's own limit. An array of numbers needs far less.
const LONGEST_HEADER: u32 = 10_000;

pub fn read(path: &Path) -> Result<Array> {
    let file = File::open(path)?;
    let file_len = file.metadata()?.len();
    let mut reader = BufReader::new(file);
    check_header_len(reader.fill_buf()?)?;
    let header = NpyHeader::from_reader(&mut reader).context("it has no valid .npy header")?;
    let DType::Plain(element) = header.dtype() else {
        bail!("it holds records, not plain numbers");
    };
    let shape =
        header.shape().iter().map(|&len| usize::try_from(len)).collect::<Result<Vec<_>, _>>()?;
    let body = Body {
        bytes: file_len.saturating_sub(reader.stream_position()?),
        reader,
        shape: &shape,
        swapped: element.endianness() != Endianness::of_machine(),
        fortran: header.order() == Order::Fortran,
    };
    let data = match (element.type_char(), element.size_field()) {
        (TypeChar::Bool, 1) => {
            Data::Bool(body.read::<u8>()?.into_iter().map(|byte| byte != 0).collect())
        }
        (TypeChar::Uint, 1) => Data::U8(body.read()?),
        (TypeChar::Uint, 2) => Data::U16(body.read()?),
        (TypeChar::Uint, 4) => Data::U32(body.read()?),
        (TypeChar::Uint, 8) => Data::U64(body.read()?),
        (TypeChar::Int, 1) => Data::I8(body.read()?),
        (TypeChar::Int, 2) => Data::I16(body.read()?),
        (TypeChar::Int, 4) => Data::I32(body.read()?),
        (TypeChar::Int, 8) => Data::I64(body.read()?),
        (TypeChar::Float, 2) => Data::F16(body.read::<f16>()?),
        (TypeChar::Float, 4) => Data::F32(body.read()?),
        (TypeChar::Float, 8) => Data::F64(body.read()?),
        _ => bail!(
            "its type is {element}, but it must be bool, or an integer or float of up to 64 bits"
        ),
    };
    Ok(Array::new(shape, data))
}

/// The parser allocates whatever length the file claims for its header.
fn check_header_len(start: &[u8]) -> Result<()> {
    let len = match start.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ..]) => u32::from_le_bytes([a, b, 0, 0]),
        Some(&[_, _, a, b, c, d, ..]) => u32::from_le_bytes([a, b, c, d]),
        _ => 0,
    };
    ensure!(
        len <= LONGEST_HEADER,
        "its header claims {len} bytes, but at most {LONGEST_HEADER} are allowed"
    );
    Ok(())
}

/// What follows the header.
struct Body<'a> {
    reader: BufReader<File>,
    bytes: u64,
    shape: &'a [usize],
    swapped: bool,
    fortran: bool,
}

impl Body<'_> {
    fn read<T: Pod>(mut self) -> Result<Vec<T>> {
        let Self { shape, bytes, .. } = self;
        let len =
            element_count(shape).with_context(|| format!("its shape {shape:?} is too large"))?;
        let needed = len as u128 * size_of::<T>() as u128;
        ensure!(
            needed <= bytes.into(),
            "its shape {shape:?} needs {needed} bytes of data, but it holds {bytes}"
        );
        let mut values = bytemuck::try_zeroed_vec(len).ok().context("it does not fit in memory")?;
        let raw: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        self.reader.read_exact(raw)?;
        if self.swapped && size_of::<T>() > 1 {
            raw.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        Ok(if self.fortran && len > 0 { row_major(&values, shape) } else { values })
    }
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
