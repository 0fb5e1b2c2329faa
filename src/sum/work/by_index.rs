//! The choice among three methods of reducing by index. All give the same bits.

use super::cells::{Cells, Chunk};
use super::grouping::{Grouping, Layout};
use super::{Task, declare_report, groups};
use crate::error::Result;
use crate::gpu::{Profile, Work};
use crate::shader::{SumKernel, Total};
use crate::sum::tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Scan,
    Digits,
    Sorted,
}

impl Method {
    fn choose(profile: &Profile, task: Task) -> Self {
        let knob = |knob| profile.get(knob) as usize;
        let [cell_words, count_words] = Cells::words(task, task.results());
        let small = knob(tuning::SUM_SMALL_WORDS);
        let tiny = task.updates <= knob(tuning::SUM_SCAN_UPDATES)
            && task.results() <= knob(tuning::SUM_SCAN_RESULTS);
        // Cells must not take much longer than the updates do, nor pass the promised scratch: four
        // times the arguments, less what allocation may round up.
        let argument_words = (task.updates + task.values() + task.results()) as u64;
        let affordable = cell_words / Total::FloatDigits.words() <= task.values()
            && (cell_words + count_words) as u64 <= 4 * argument_words - argument_words / 8;
        let dense = cell_words <= small || affordable;
        let narrow = task.width < knob(tuning::SUM_SORTED_WIDTH) || task.values() <= small;
        let [scan, digits] = match knob(tuning::SUM_METHOD) {
            0 => [tiny, dense && narrow],
            forced => [forced == 1, forced <= 2],
        };
        // The scan's first result also writes the report.
        if scan && task.targets > 0 {
            Self::Scan
        } else if digits && cell_words <= profile.max_len::<u32>() {
            Self::Digits
        } else {
            Self::Sorted
        }
    }
}

/// Arguments: results, indices, values (unless counting), and the report if it is wanted.
pub(in crate::sum) fn plan(profile: &Profile, task: Task, reporting: bool) -> Result<Work> {
    task.check_fits(profile)?;
    profile.check_fits::<u32>("indices", task.updates)?;
    let Task { rule, updates, targets, width } = task;
    let mut work = Work::new();
    let results = work.output::<u32>("results", task.results());
    let indices = work.input::<u32>("indices", updates);
    let values = task.declare_values(&mut work, indices);
    let report = declare_report(&mut work, reporting);
    match Method::choose(profile, task) {
        Method::Scan => {
            work.dispatch(SumKernel::Scan(rule.total()), groups(task.results()))
                .bind("indices", indices)
                .bind("values", values)
                .bind("results", results)
                .bind("report", report)
                .set("rule", rule)
                .set("width", width)
                .set("target_count", targets)
                .set("updates", updates);
        }
        Method::Digits => {
            let cells = Cells::new(task, 0..task.results(), |words| work.scratch::<u32>(words));
            cells.clear(&mut work, report);
            cells.add(&mut work, profile, &Chunk { first_value: 0, indices, values }, report);
            cells.finish(&mut work, results);
        }
        Method::Sorted => {
            let layout = Layout { updates, targets };
            layout.check_fits(profile)?;
            let grouping = Grouping::new(layout, |words| work.scratch::<u32>(words));
            grouping.sort(&mut work, profile, indices, report);
            grouping.reduce(&mut work, profile, task, values, results);
        }
    }
    Ok(work)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sum::rule::Rule;

    #[test]
    fn each_shape_of_work_gets_its_method() {
        let profile = Profile::with_limits(&wgpu::Limits::default());
        let shapes = [
            (128, 1 << 15, 1, Method::Scan),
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
            let task = Task { rule: Rule::FLOAT, updates, targets, width };
            assert_eq!(Method::choose(&profile, task), method, "{task:?}");
            let dispatches = plan(&profile, task, true).unwrap().kernels().count();
            assert_eq!(dispatches == 1, method == Method::Scan, "{task:?}");
        }
    }
}
