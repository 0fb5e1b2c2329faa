//! Reducing slices whose updates name their values. Any update may need any row, so all go to the GPU whole.

use super::{Indices, upload_operands};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::Context;
use crate::host::{IndexSlice, Part};
use crate::plan::Work;
use crate::sum::Skipped;
use crate::sum::plan::{Given, Task, by_index};

pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    indices: Indices<'_>,
    (sources, rows): (IndexSlice<'_>, usize),
    values: &[u8],
) -> Result<Skipped> {
    let given = Given { source_rows: Some(rows), ..Given::REPORT };
    let mut job =
        Call::new(gpu, |work: &mut Work| by_index::plan(work, task, given)).start().await?;
    upload_operands(&mut job, task, results, values).await?;
    job.upload_indices("indices", indices.indices).await?;
    job.upload_indices("sources", sources).await?;
    job.submit(Part::whole(task.updates)).await?;
    let skipped = job.skipped().await?;
    if let Some(position) = skipped.first.filter(|_| !indices.skip_bad)
        && sources.slice(position..position + 1).bad(rows)?.0 > 0
    {
        return Err(sources.no_such_row("sources", position, rows));
    }
    indices.permit(skipped, task.targets)?;
    job.download("results", results).await?;
    job.finish().await.map(|()| skipped)
}
