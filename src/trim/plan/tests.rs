use super::long_segment::Pass;
use super::*;
use crate::plan::agreement::Agreement;
use crate::shader::codes::LongStep;
use crate::shader::{Kernel, TrimKernel};
use crate::trim::Statistic;

#[test]
fn every_variant_is_given_what_it_declares() {
    let mut agreement = Agreement::default();
    let (median, clipping) = (Statistic::Median.recipe(), Statistic::sigma_clip(3.0, 3.0).recipe());
    for types in [Types::of::<f32, f32>(), Types::of::<u8, u8>(), Types::of::<f64, f64>()] {
        let mut check = |gather, recipe, shape| {
            let (min_count, centered, calibration, constant) = Default::default();
            let task = Task {
                types,
                constant,
                gather,
                recipe,
                min_count,
                edge: Edge::Wrap,
                centered,
                calibration,
            };
            let route = Route { counted: true, vector_aligned: None, most_batch: usize::MAX };
            agreement
                .check(|work: &mut Work| task.plan(work, task.axes(&work.profile, shape)?, route));
        };
        for depth in TrimKernel::STACK_SLOTS.into_iter().chain([200, 2000, 20_000]) {
            check(Gather::Stack, median, Shape::rows(3, depth));
        }
        check(Gather::Stack, clipping, Shape::frames(9, 9));
        for window in TrimKernel::WINDOW_SLOTS.into_iter().chain([100, 9000]) {
            check(Gather::Rolling { window }, median, Shape::flat(20_000));
        }
        let segments = SegmentTask { types, recipe: median, min_count: None };
        agreement.check(|work: &mut Work| segments.plan(work, [9000, 9], false));
        let rule = Rule { recipe: median, min_count: 1, full: 0 };
        let pass = Pass { types, known: 0, rule, step: LongStep::Add, cuts: Default::default() };
        agreement.check(|work: &mut Work| pass.plan(work, 9000, true));
    }
    agreement.assert_complete(|kernel| matches!(kernel, Kernel::Trim(_)));
}
