//! Work too large to hold at once. The totals of a band of results stay on the GPU while the updates
//! pass through in chunks, so each result is still rounded only once.

use std::ops::Range;

use super::{CHUNK_WORDS, Indices, budget_words, ranges};
use crate::error::Result;
use crate::gpu::{Context, GpuArray, Job, Work};
use crate::sum::Skipped;
use crate::sum::rule::Rule;
use crate::sum::work::cells::{Cells, Chunk, rows_of};
use crate::sum::work::{REPORT_WORDS, Task};

struct Stream<'host> {
    gpu: &'host Context,
    job: Job<'host>,
    task: Task,
    /// The totals and the counts of the current band.
    cells: [GpuArray<u32>; 2],
    report: GpuArray<u32>,
    indices: GpuArray<u32>,
    values: GpuArray<u32>,
    results: GpuArray<u32>,
}

/// Without `indices`, every update goes to target 0.
pub(super) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    indices: Option<Indices<'_>>,
    values: &[u32],
) -> Result<Skipped> {
    let mut stream = Stream::new(gpu, task)?;
    let band_len = stream.results.len();
    let chunks: Vec<_> = ranges(task.values(), stream.indices.len()).collect();
    // The lowest and highest index of each chunk spare later bands the chunks that miss them.
    let mut reaches = Vec::new();
    if let Some(Indices { indices, .. }) = indices.filter(|_| band_len < results.len()) {
        reaches.extend(chunks.iter().map(|chunk| reach(&indices[rows_of(chunk, task.width)])));
    }

    let mut skipped = Skipped::default();
    let mut rest = results;
    for band in ranges(task.results().max(1), band_len) {
        let band = band.start..band.end.min(task.results());
        let first_band = band.start == 0;
        let rows = rows_of(&band, task.width);
        stream.clear(&band)?;
        for (at, chunk) in chunks.iter().enumerate() {
            let misses = |&(low, high): &(usize, usize)| high < rows.start || low >= rows.end;
            if first_band || !reaches.get(at).is_some_and(misses) {
                stream.add(&band, chunk, indices.map(|given| given.indices), values).await?;
            }
        }
        // The first band has seen every index, and no result is written yet.
        if let Some(indices) = indices.filter(|_| first_band) {
            skipped = indices.review(&mut stream.job, &stream.report, task.targets).await?;
        }
        let destination;
        (destination, rest) = rest.split_at_mut(band.len());
        stream.finish(&band, destination).await?;
    }
    stream.job.finish().await?;
    Ok(skipped)
}

fn reach(indices: &[u32]) -> (usize, usize) {
    let (low, high) =
        indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
    (low as usize, high as usize)
}

impl<'host> Stream<'host> {
    fn new(gpu: &'host Context, task: Task) -> Result<Self> {
        let budget = budget_words(gpu);
        let binding = gpu.profile().max_len::<u32>();
        let chunk_len = CHUNK_WORDS.min(budget / 16).min(binding).min(task.values()).max(1);
        // Beside its total, a result has its own word and at most one count.
        let total_words = task.rule.total().words();
        let affordable = (budget - 2 * chunk_len) / (total_words + 2);
        let band_len = affordable.min(binding / total_words).min(task.results()).max(1);

        let mut job = Job::new(gpu);
        let [totals, counts] = Cells::words(task, band_len);
        Ok(Self {
            cells: [job.array(totals)?, job.array(counts)?],
            report: job.array(REPORT_WORDS)?,
            indices: job.array(chunk_len)?,
            values: job.array(if task.rule.has(Rule::COUNT) { 0 } else { chunk_len })?,
            results: job.array(band_len)?,
            gpu,
            job,
            task,
        })
    }

    /// Work whose first arguments are the cells of `band`.
    fn work_on(&self, band: &Range<usize>) -> (Work, Cells) {
        let mut work = Work::new();
        let cells = Cells::new(self.task, band.clone(), |words| work.output::<u32>("cells", words));
        (work, cells)
    }

    fn submit(&mut self, work: &Work, band: &Range<usize>, others: &[GpuArray<u32>]) -> Result<()> {
        let [totals, counts] = Cells::words(self.task, band.len());
        let cells = [self.cells[0].slice(..totals)?, self.cells[1].slice(..counts)?];
        let arguments: Vec<_> = cells.iter().chain(others).map(GpuArray::raw).collect();
        self.job.submit(work, &arguments)
    }

    fn clear(&mut self, band: &Range<usize>) -> Result<()> {
        let (mut work, cells) = self.work_on(band);
        let report = work.output::<u32>("report", REPORT_WORDS);
        cells.clear(&mut work, report);
        let report = self.report.clone();
        self.submit(&work, band, &[report])
    }

    async fn add(
        &mut self,
        band: &Range<usize>,
        chunk: &Range<usize>,
        indices: Option<&[u32]>,
        values: &[u32],
    ) -> Result<()> {
        let rows = rows_of(chunk, self.task.width);
        let (mut work, cells) = self.work_on(band);
        let report = work.output::<u32>("report", REPORT_WORDS);
        let index_region = work.output::<u32>("indices", rows.len());
        let mut arrays = vec![self.report.clone(), self.indices.slice(..rows.len())?];
        match indices {
            Some(indices) => self.job.upload(&arrays[1], &indices[rows]).await?,
            None => crate::passes::fill(&mut work, index_region, 0),
        }
        let mut value_region = index_region;
        if !self.task.rule.has(Rule::COUNT) {
            value_region = work.input::<u32>("values", chunk.len());
            arrays.push(self.values.slice(..chunk.len())?);
            self.job.upload(&arrays[2], &values[chunk.clone()]).await?;
        }
        let chunk = Chunk { first_value: chunk.start, indices: index_region, values: value_region };
        cells.add(&mut work, &self.gpu.profile(), &chunk, report);
        self.submit(&work, band, &arrays)
    }

    async fn finish(&mut self, band: &Range<usize>, destination: &'host mut [u32]) -> Result<()> {
        let results = self.results.slice(..band.len())?;
        if !self.task.rule.has(Rule::FRESH) {
            self.job.upload(&results, destination).await?;
        }
        let (mut work, cells) = self.work_on(band);
        let region = work.output::<u32>("results", band.len());
        cells.finish(&mut work, region);
        self.submit(&work, band, std::slice::from_ref(&results))?;
        self.job.download(&results, destination).await
    }
}
