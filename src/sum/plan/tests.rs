use super::*;
use crate::plan::agreement::Agreement;
use crate::shader::Kernel;
use crate::shader::codes::{Code, Op};

#[test]
fn every_variant_is_given_what_it_declares() {
    let mut agreement = Agreement::default();
    let formats = [Format::U32, Format::F32, Format::F64];
    for (&op, format) in Op::ALL.iter().flat_map(|op| formats.map(|format| (op, format))) {
        let shapes =
            [(9, 9, 1), (9000, 9, 1), (9000, 1 << 22, 1), (90_000, 90_000, 64), (1 << 23, 9000, 1)];
        for (updates, targets, width) in shapes {
            let task =
                Task { reducer: Reducer::new(op, Some(format), format), updates, targets, width };
            for given in [Given::REPORT, Given { report: false, count: true, source_rows: Some(7) }]
            {
                agreement.check(|work: &mut Work| by_index::plan(work, task, given));
            }
            agreement.check(|work: &mut Work| by_segment::plan(work, task));
        }
    }
    agreement.assert_complete(|kernel| matches!(kernel, Kernel::Sum(_)));
}
