//! A call's slices, as bytes.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::element::Element;
use crate::error::{Result, check_len};
use crate::host::Job;
use crate::host::segments::Rows;
use crate::trim::request::Request;

/// The arguments that have a row for each sample.
#[derive(Clone)]
pub(in crate::trim) struct Samples<'a> {
    len: usize,
    pub arrays: Vec<Rows<&'a [u8]>>,
}

impl<'a> Samples<'a> {
    pub(in crate::trim) fn new<T: Element>(
        samples: &'a [T],
        mask: Option<&'a [bool]>,
    ) -> Result<Self> {
        let mut this =
            Self::none(samples.len()).with("samples", cast_slice(samples), size_of::<T>());
        if let Some(mask) = mask {
            check_len("mask", mask.len(), samples.len())?;
            this = this.with("mask", cast_slice(mask), 1);
        }
        Ok(this)
    }

    pub(super) fn none(len: usize) -> Self {
        Self { len, arrays: Vec::new() }
    }

    pub(super) fn with(mut self, name: &'static str, bytes: &'a [u8], row_bytes: usize) -> Self {
        self.arrays.push(Rows { name, bytes, row_bytes });
        self
    }

    pub(in crate::trim) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.arrays.iter().any(|rows| rows.name == name)
    }

    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        let slice = |rows: &Rows<&'a [u8]>| Rows { bytes: rows.of(&range), ..*rows };
        Self { len: range.len(), arrays: self.arrays.iter().map(slice).collect() }
    }

    /// Uploads these runs of each array, end to end.
    pub(super) async fn upload<R: Iterator<Item = Range<usize>>>(
        &self,
        job: &mut Job<'_>,
        runs: impl Fn() -> R,
    ) -> Result<()> {
        for rows in &self.arrays {
            job.upload_pieces(rows.name, runs().map(|run| rows.of(&run))).await?;
        }
        Ok(())
    }

    pub(super) async fn upload_all(&self, job: &mut Job<'_>) -> Result<()> {
        self.upload(job, || std::iter::once(0..self.len)).await
    }
}

/// The results and any counts of so many sets.
pub(in crate::trim) struct Outputs<'a> {
    pub len: usize,
    results: &'a mut [u8],
    result_bytes: usize,
    pub counts: Option<&'a mut [u32]>,
}

/// Those of one set: the bytes of each measure, and the count.
pub(super) type Answer = (Vec<u8>, u32);

impl<'a> Outputs<'a> {
    pub(in crate::trim) fn new<O: Element>(
        request: &Request,
        len: usize,
        results: &'a mut [O],
        counts: Option<&'a mut [u32]>,
    ) -> Result<Self> {
        check_len("results", results.len(), len.saturating_mul(request.measures.len))?;
        counts.as_ref().map_or(Ok(()), |counts| check_len("counts", counts.len(), len))?;
        Ok(Self { len, results: cast_slice_mut(results), result_bytes: size_of::<O>(), counts })
    }

    /// Each plane of results, and then any counts, for these sets.
    pub(super) fn rows(&mut self, sets: Range<usize>) -> Vec<Rows<&mut [u8]>> {
        let planes = self.results.chunks_mut((self.len * self.result_bytes).max(1));
        let planes = planes.map(|bytes| ("results", bytes, self.result_bytes));
        let counts = self.counts.as_deref_mut().map(|counts| ("counts", cast_slice_mut(counts), 4));
        let arrays = planes.chain(counts).map(|(name, bytes, row_bytes)| Rows {
            name,
            bytes: &mut bytes[sets.start * row_bytes..sets.end * row_bytes],
            row_bytes,
        });
        arrays.collect()
    }

    pub(super) fn put(&mut self, set: usize, (results, count): Answer) {
        let count = count.to_ne_bytes();
        let values = results.chunks(self.result_bytes).chain([&count[..]]);
        for (rows, value) in self.rows(set..set + 1).into_iter().zip(values) {
            rows.bytes.copy_from_slice(value);
        }
    }
}
