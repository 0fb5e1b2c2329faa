//! The choice among the methods of reducing by index. All give the same bits.

use super::cells::{Cells, Chunk, Gate};
use super::grouping::{Grouping, Sizes};
use super::ranges::Ranges;
use super::{Given, MOST_BOUND_VALUES, MOST_TERMS, Task, declare_report, groups};
use crate::element::Format;
use crate::error::{Error, Result};
use crate::passes::Updates;
use crate::plan::{Profile, Work};
use crate::shader::SumKernel;
use crate::shader::sum::F32_WORDS;
use crate::sum::tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Direct,
    Digits,
    Sorted,
}

impl Method {
    fn choose(profile: &Profile, task: Task, is_plain: bool) -> Self {
        let knob = |knob| profile.get(knob);
        let cell_words = Cells::words(task, task.results());
        let small = knob(tuning::SMALL_WORDS);
        let tiny = task.updates <= knob(tuning::DIRECT_UPDATES)
            && task.results() <= knob(tuning::DIRECT_RESULTS);
        // Cells must not take much longer than the updates do, nor pass the promised scratch: four
        // times the arguments, less what allocation may round up.
        let argument_bytes = 4 * task.updates as u64
            + task.values() as u64 * task.reducer.value.map_or(4, |value| value.bytes) as u64
            + task.results() as u64 * task.reducer.result.bytes as u64;
        let affordable = cell_words / task.reducer.words().max(F32_WORDS) <= task.values()
            && cell_words as u64 <= argument_bytes - argument_bytes / 32;
        let dense = cell_words <= small || affordable;
        let narrow = task.width < knob(tuning::SORTED_WIDTH) || task.values() <= small;
        let [direct, digits] = match knob(tuning::METHOD) {
            0 => [tiny, dense && narrow],
            forced => [forced == 1, forced <= 2],
        };
        let fits = cell_words <= profile.max_len(Format::U32) && task.values() <= MOST_BOUND_VALUES;
        // The direct method's first result also writes the report.
        if direct && is_plain && task.targets > 0 {
            Self::Direct
        } else if digits && fits {
            Self::Digits
        } else {
            Self::Sorted
        }
    }
}

pub(in crate::sum) fn plan(work: &mut Work, task: Task, given: Given) -> Result<()> {
    let Task { reducer, updates, targets, width } = task;
    let results = task.declare_results(work)?;
    let indices = work.input("indices", Format::U32, updates)?;
    let value_rows = given.source_rows.unwrap_or(updates);
    let values = task.declare_values(work, value_rows.saturating_mul(width), indices)?;
    let terms = updates as u64 * width as u64;
    if terms > MOST_TERMS {
        let what = "the number of updates times their width".into();
        return Err(Error::TooLarge { what, actual: terms, limit: MOST_TERMS });
    }
    let sources = given.source_rows.map(|_| work.input("sources", Format::U32, updates));
    let sources = sources.transpose()?.zip(given.source_rows);
    let named = Updates { indices, sources, count: work.count(given.count) };
    let report = declare_report(work, given.report)?;
    match Method::choose(&work.profile, task, named.is_plain()) {
        Method::Direct => {
            let direct = work.dispatch(SumKernel::Direct(reducer.total()), groups(task.results()));
            reducer
                .write(direct, results)
                .effort(updates)
                .bind("indices", indices)
                .bind("values", values)
                .bind("report", report)
                .set("width", width)
                .set("target_count", targets)
                .set("updates", updates);
        }
        Method::Digits => {
            let chunk = Chunk { first_value: 0, updates: named, len: task.values(), values };
            let in_cells = |work: &mut Work, gate| {
                let totals = work.scratch(Cells::words(task, task.results()));
                let cells = Cells::new(task, 0..task.results(), totals).behind(gate);
                cells.clear(work, report);
                reducer.rounds().for_each(|round| cells.add(work, &chunk, round, report));
                cells.finish(work, results);
            };
            match Ranges::of(&work.profile, task).filter(|_| named.is_plain()) {
                Some(ranges) => ranges.add_or(work, &chunk, [results, report], in_cells),
                None => in_cells(work, Gate::OPEN),
            }
        }
        Method::Sorted => {
            let sizes = Sizes { updates, targets };
            sizes.check_fits(&work.profile)?;
            let grouping = Grouping::new(sizes, sizes.words().map(|words| work.scratch(words)));
            grouping.sort(work, named, report);
            grouping.of_sources(work, named).reduce(work, task, values, results);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::codes::Op;
    use crate::sum::plan::Reducer;

    #[test]
    fn each_shape_of_work_gets_its_method() {
        let profile = Profile::with_limits(&wgpu::Limits::default());
        let shapes = [
            (128, 1 << 15, 1, Method::Direct),
            (129, 9, 1, Method::Digits),
            (9, (1 << 15) + 1, 1, Method::Digits),
            (1 << 24, 1 << 20, 1, Method::Digits),
            (1 << 20, 1 << 20, 1, Method::Digits),
            (1 << 20, 1 << 21, 1, Method::Sorted),
            (1 << 24, 1 << 22, 1, Method::Sorted),
            (1000, 30_000_000, 1, Method::Sorted),
            (1 << 19, 1 << 10, 7, Method::Digits),
            (1 << 19, 1 << 10, 8, Method::Sorted),
        ];
        for (updates, targets, width, method) in shapes {
            let task = Task {
                reducer: Reducer::new(Op::Sum, Some(Format::F32), Format::F32),
                updates,
                targets,
                width,
            };
            assert_eq!(Method::choose(&profile, task, true), method, "{task:?}");
            let work =
                Work::plan(profile.clone(), |work: &mut Work| plan(work, task, Given::REPORT));
            let dispatches = work.unwrap().kernels().count();
            assert_eq!(dispatches == 1, method == Method::Direct, "{task:?}");
        }
    }
}
