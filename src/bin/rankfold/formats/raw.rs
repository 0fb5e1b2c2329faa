//! Numbers that lie uncompressed in a file, so that any run of them can be read by itself.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::array::{Data, Dtype, Exact, Scalar, element_count};
use crate::integers::notice_lost_digits;

pub struct Raw {
    source: Source,
    /// In bytes.
    start: u64,
    len: usize,
    coding: Coding,
}

#[derive(Clone)]
pub enum Source {
    /// Opened for each read, so that any number of files stays under the limit on open ones.
    Path(PathBuf),
    Shared(Arc<Mutex<File>>),
}

impl Source {
    /// At its start.
    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::Path(path) => File::open(path),
            Self::Shared(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner).try_clone()?;
                file.rewind().map(|()| file)
            }
        }
    }
}

/// How a value is stored.
#[derive(Clone, Copy)]
pub struct Coding {
    pub dtype: Dtype,
    pub big_endian: bool,
    /// The top bit is inverted, which is how FITS stores an integer of the other signedness.
    pub flipped: bool,
    pub scaling: Option<Scaling>,
}

/// A stored `x` stands for `x * scale + zero`, or for NaN if it is `blank`.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub scale: f64,
    pub zero: f64,
    pub blank: Option<i128>,
}

impl Coding {
    pub fn plain(dtype: Dtype, big_endian: bool) -> Self {
        Self { dtype, big_endian, flipped: false, scaling: None }
    }

    /// The sample that `value` names, if a stored integer is scaled to it. They may differ in the last
    /// digits, as 3 * 0.1 does from 0.3.
    pub fn scaled_sample(self, value: Exact) -> Option<Exact> {
        let (scaling, wide) = (self.scaling?, f64::nearest(value));
        let steps = (wide - scaling.zero) / scaling.scale;
        let stored = self.dtype.nearest(Exact::Float(steps.round()));
        let sample = self.dtype.mean().nearest(Scaling { blank: None, ..scaling }.of()(stored));
        let is_near = (steps - f64::nearest(stored)).abs() < 1e-6;
        (is_near || sample == self.dtype.mean().nearest(value)).then_some(sample)
    }

    /// Turns stored words into this machine's. The bytes must be aligned for the type.
    pub fn decode(self, bytes: &mut [u8]) {
        self.rewrite(bytes, true);
    }

    /// The reverse of [`decode`](Self::decode).
    pub fn encode(self, bytes: &mut [u8]) {
        self.rewrite(bytes, false);
    }

    fn rewrite(self, bytes: &mut [u8], decoding: bool) {
        let swapped = self.big_endian != cfg!(target_endian = "big") && self.dtype.size() > 1;
        if bytes.is_empty() || !(swapped || self.flipped) {
            return;
        }
        macro_rules! rewrite {
            ($word:ty) => {{
                let top = <$word>::from(self.flipped).rotate_right(1);
                let mask = if swapped && !decoding { top.swap_bytes() } else { top };
                for word in bytemuck::cast_slice_mut::<u8, $word>(bytes) {
                    *word = if swapped { word.swap_bytes() } else { *word } ^ mask;
                }
            }};
        }
        match self.dtype.size() {
            1 => rewrite!(u8),
            2 => rewrite!(u16),
            4 => rewrite!(u32),
            _ => rewrite!(u64),
        }
    }
}

impl Scaling {
    /// From a stored value to the one that it stands for.
    fn of(self) -> impl Fn(Exact) -> Exact + Copy {
        // Unsigned 64-bit values lie far from their zero, so it is added exactly.
        let shift = (self.scale == 1.0 && self.zero.abs() <= u64::MAX as f64)
            .then(|| Exact::Float(self.zero).whole())
            .flatten();
        move |value| match (value, shift) {
            (Exact::Integer(integer), _) if Some(integer) == self.blank => Exact::Float(f64::NAN),
            (Exact::Integer(integer), Some(shift)) => Exact::Integer(integer + shift),
            _ => Exact::Float(f64::nearest(value) * self.scale + self.zero),
        }
    }

    fn apply<T: Scalar>(self, stored: &Data) -> Vec<T> {
        let scaled = self.of();
        if stored.dtype() == Dtype::I64 {
            notice_lost_digits(stored.exact().map(scaled));
        }
        stored.exact().map(scaled).map(T::nearest).collect()
    }
}

impl Raw {
    /// The array at byte `start` of a file. It is an error if the file is too short for it.
    pub fn new(source: &Source, start: u64, shape: &[usize], coding: Coding) -> Result<Self> {
        let len =
            element_count(shape).with_context(|| format!("its shape {shape:?} is too large"))?;
        let needed = len as u128 * coding.dtype.size() as u128;
        let held = source.open()?.metadata()?.len().saturating_sub(start);
        ensure!(
            needed <= held.into(),
            "its shape {shape:?} needs {needed} bytes of data, but it holds {held}"
        );
        Ok(Self { source: source.clone(), start, len, coding })
    }

    /// Moves `data` out of memory, to the end of `file`.
    pub fn spill(data: &Data, file: &Arc<Mutex<File>>) -> Result<Self> {
        let mut locked = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = locked.seek(SeekFrom::End(0))?;
        locked.write_all(data.bytes())?;
        let coding = Coding::plain(data.dtype(), cfg!(target_endian = "big"));
        Ok(Self { source: Source::Shared(file.clone()), start, len: data.len(), coding })
    }

    /// Scaled values are `f32` unless the stored type has more digits.
    pub fn dtype(&self) -> Dtype {
        let stored = self.coding.dtype;
        if self.coding.scaling.is_some() { stored.mean() } else { stored }
    }

    pub fn read_all(&self) -> Result<Data> {
        self.read(0..self.len)
    }

    pub fn read(&self, run: Range<usize>) -> Result<Data> {
        let Coding { dtype, scaling, .. } = self.coding;
        let mut stored = if dtype == Dtype::Bool { Dtype::U8 } else { dtype }.zeros(run.len())?;
        self.read_into(run.start, stored.bytes_mut())?;
        Ok(match scaling {
            None => stored.cast_to(dtype),
            Some(scaling) if self.dtype() == Dtype::F32 => Data::F32(scaling.apply(&stored)),
            Some(scaling) => Data::F64(scaling.apply(&stored)),
        })
    }

    /// Whether [`read_into`](Self::read_into) can give values of this type.
    pub fn stores(&self, dtype: Dtype) -> bool {
        self.coding.dtype == dtype && self.coding.scaling.is_none()
    }

    /// The bytes must be aligned for the type.
    pub fn read_into(&self, first: usize, bytes: &mut [u8]) -> Result<()> {
        let mut read = |mut file: &File| {
            file.seek(SeekFrom::Start(
                self.start + first as u64 * self.coding.dtype.size() as u64,
            ))?;
            file.read_exact(bytes)
        };
        match &self.source {
            Source::Path(path) => read(&File::open(path)?)?,
            Source::Shared(file) => read(&file.lock().unwrap_or_else(PoisonError::into_inner))?,
        }
        self.coding.decode(bytes);
        Ok(())
    }
}
