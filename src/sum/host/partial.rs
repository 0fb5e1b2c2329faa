//! Streams a batch of updates, and brings back its totals as they are, unrounded.

use std::ops::Range;

use bytemuck::cast_slice;

use super::stream::{Stream, Targets};
use super::{Indices, ranges};
use crate::error::Result;
use crate::gpu::{Arguments, Context};
use crate::host::{Job, Part};
use crate::plan::Work;
use crate::shader::sum::MANY_CELLS;
use crate::sum::Skipped;
use crate::sum::partial::planes::Planes;
use crate::sum::plan::Task;
use crate::sum::plan::stream::Band;

/// The words of a small band that are read at a time.
const READ_WORDS: usize = 1 << 16;

/// The task is a mean of any type, whose cells have every digit and a count.
pub(in crate::sum) async fn totals(
    gpu: &Context,
    task: Task,
    indices: Indices<'_>,
    values: &[u8],
) -> Result<(Planes, Skipped)> {
    task.check_countable()?;
    let mut planes = Planes::new(task.targets, task.width)?;
    let mut stream = Stream::new(gpu, task, Targets::Indices(indices), values)?;
    let mut job = Job::new(gpu, Arguments::default());
    for at in 0..stream.bands.len() {
        let part = Part::whole(task.updates).share(at..at + 1, stream.bands.len());
        stream.fill(&mut job, at, part).await?;
        read_band(&mut job, &stream.bands[at], part.share(1..1, 1), &mut planes).await?;
    }
    job.finish().await.map(|()| (planes, stream.skipped))
}

async fn read_band(job: &mut Job<'_>, band: &Band, part: Part, planes: &mut Planes) -> Result<()> {
    let (reducer, cells) = (band.task.reducer, band.results.clone());
    let (digits, words, len) = (reducer.digits().len(), reducer.words(), cells.len());
    let reached = match len {
        0 => return Ok(()),
        MANY_CELLS.. => read(job, band, words * len..words * len + 1, part).await?[0],
        _ => u32::MAX,
    };
    let is_reached = |word: usize| reached >> (word / reducer.total().words_a_bit()) & 1 == 1;
    for some in ranges(words, READ_WORDS.div_ceil(len)).filter(|some| some.clone().any(is_reached))
    {
        let exported = read(job, band, some.start * len..some.end * len, part).await?;
        for (word, plane) in some.zip(exported.chunks(len)) {
            if word < digits {
                planes.set_digits(reducer.weight_of(word), cells.start, cast_slice(plane))?;
            } else if word == digits {
                planes.infinities[cells.clone()]
                    .iter_mut()
                    .zip(plane)
                    .for_each(|(to, &seen)| *to = seen as u8);
            } else {
                planes.counts[cells.clone()]
                    .iter_mut()
                    .zip(plane)
                    .for_each(|(to, &count)| *to = count.into());
            }
        }
    }
    Ok(())
}

async fn read(job: &mut Job<'_>, band: &Band, words: Range<usize>, part: Part) -> Result<Vec<u32>> {
    job.plan(|work: &mut Work| band.export(work, words.clone()))?;
    job.submit(part).await?;
    job.read("exported").await
}
