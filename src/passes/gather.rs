//! Copies rows by index.

use super::fill;
use crate::element::{Format, Kind};
use crate::plan::{Region, Work};
use crate::shader::PassKernel;

/// The row of `results` whose index names no row of `values` is left alone.
#[derive(Clone, Copy)]
pub(crate) struct Gathering {
    pub values: Region,
    pub indices: Region,
    pub results: Region,
    pub width: usize,
    /// Two words: the number of bad indices, and the position of the first.
    pub report: Option<Region>,
    pub count: Option<Region>,
}

impl Gathering {
    /// The same bytes as words. The rows must be whole words, and start on one.
    pub(crate) fn of_words(self) -> Self {
        let width = self.width * self.values.element_bytes / 4;
        Self { values: self.values.as_words(), results: self.results.as_words(), width, ..self }
    }

    pub(crate) fn add_to(self, work: &mut Work) {
        let Self { values, indices, results, width, report, count } = self;
        if let Some(report) = report {
            fill(work, report.slice(0, 1), 0);
            fill(work, report.slice(1, 1), u32::MAX);
        }
        let format = Format { kind: Kind::Unsigned, bytes: values.element_bytes };
        let any_type = format != Format::U32;
        work.dispatch(PassKernel::Gather { any_type }, results.len().div_ceil(PassKernel::TILE))
            .with(|it| if any_type { it.value_format(format).result_format(format) } else { it })
            .bind("values", values)
            .bind("indices", indices)
            .bind("results", results)
            .bind("report", report.unwrap_or(Region::EMPTY))
            .counted_by(count)
            .set("len", indices.len())
            .set("rows", values.len() / width)
            .set("width", width)
            .set("reporting", report.is_some());
    }
}
