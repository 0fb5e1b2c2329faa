//! Reductions by index whose updates also name their values.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::by_index::{ByIndex, Indexing};
use super::options::Options;
use super::plan::Reducer;
use super::{Skipped, host};
use crate::call::Call;
use crate::element::Element;
use crate::error::{Result, check_len};
use crate::gpu::GpuArray;
use crate::host::{IndexSlice, IndexType};
use crate::plan::Plan;
use crate::shape::rows;

/// `results[indices[k]] += values[sources[k]]`, or the like for another reduction, with no array of
/// messages in between. `with_sources` makes one, with the options that were set before it.
///
/// An update whose source is past the end is as bad as one whose index is. The position of a minimum
/// or a maximum is its row of `values`.
///
/// ```
/// use rankfold::{Context, IndexSumOf};
///
/// let (to, from) = ([0, 0, 2], [1, 2, 1]);
/// let mut sums = [0.0; 3];
/// let along_edges = IndexSumOf::<f32>::new(&Context::new()?).with_sources();
/// along_edges.run(&mut sums, &to, &from, &[1.0, 10.0, 100.0])?;
/// assert_eq!(sums, [110.0, 0.0, 10.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WithSources<T, O> {
    reducer: Reducer,
    options: Options,
    indexing: Indexing,
    types: PhantomData<fn(T, O)>,
}

impl<T: Element, O: Element> WithSources<T, O> {
    pub(super) fn new(reducer: Reducer, options: Options, indexing: Indexing) -> Self {
        Self { reducer, options, indexing, types: PhantomData }
    }

    preparation!("these numbers of rows", updates: usize, targets: usize);

    with_blocking!(
        /// Joins rows of `values` to `results`, which are unchanged if the input is refused. Each slice
        /// must fit a binding.
        #[blocking(run)]
        pub async fn run_async<I: IndexType>(
            &self,
            results: &mut [O],
            indices: &[I],
            sources: &[I],
            values: &[T],
        ) -> Result<Skipped> {
            check_len("sources", sources.len(), indices.len())?;
            let [targets, source_rows] = self.rows(results.len(), values.len())?;
            let task = self.options.task(self.reducer, indices.len(), targets);
            let task = self.by_index().counted(task).await?;
            let indices = self.indexing.among(&indices[..task.updates]);
            let sources = (IndexSlice::new(&sources[..task.updates]), source_rows);
            let (results, values) = (cast_slice_mut(results), cast_slice(values));
            host::sourced::reduce(&self.options.gpu, task, results, indices, sources, values).await
        }
    );

    /// Records the reduction into `encoder`. Bad updates are skipped, and told to any `report_into`.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &GpuArray<O>,
        indices: &GpuArray<u32>,
        sources: &GpuArray<u32>,
        values: &GpuArray<T>,
    ) -> Result<()> {
        let [targets, source_rows] = self.rows(results.len(), values.len())?;
        let call = self.by_index().call(indices.len(), targets, Some(source_rows));
        let call = call.with("results", results).with("values", values);
        call.with("indices", indices).with("sources", sources).record(encoder)
    }

    fn rows(&self, results: usize, values: usize) -> Result<[usize; 2]> {
        let width = self.options.width;
        Ok([rows("results", results, width)?, rows("values", values, width)?])
    }

    fn by_index(&self) -> ByIndex<'_> {
        ByIndex { options: &self.options, indexing: &self.indexing, reducer: self.reducer }
    }

    /// The number of values changes neither kernels nor scratch.
    fn call(&self, updates: usize, targets: usize) -> Call<'_, impl Plan> {
        self.by_index().call(updates, targets, Some(0))
    }
}
