//! `rankfold._native`: the library's operations on flat bytes. The Python half gives them shapes and meanings.

#![deny(unsafe_code)]

#[macro_use]
mod arrays;

mod failure;
mod gpu;
mod order;
mod statistics;
mod sums;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrays::Buffer;
    #[pymodule_export]
    use crate::gpu::{adapters, close, is_forked, open, release_memory, set_memory_budget};
    #[pymodule_export]
    use crate::order::{argsort, rank, sort, top_k};
    #[pymodule_export]
    use crate::statistics::{Statistic, groups, stacks, windows};
    #[pymodule_export]
    use crate::sums::{bounds, count, merge_totals, reduce, round_totals, totals};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
