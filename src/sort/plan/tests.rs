use super::*;
use crate::plan::agreement::Agreement;
use crate::shader::Kernel;
use crate::shader::codes::TieRank;
use crate::shape::Shape;

#[test]
fn every_variant_is_given_what_it_declares() {
    let mut agreement = Agreement::default();
    for format in [Format::of::<u8>(), Format::U32, Format::F32, Format::of::<u64>(), Format::F64] {
        for len in [20, 1000, 3000, 9000, 1 << 21] {
            let strided = Layout::Along(Shape::frames(len / 2, 2));
            for layout in [Layout::Whole, strided, Layout::Counted, Layout::segments_on_gpu(9)] {
                // An odd number of passes needs a move.
                let order = Order { bits: 24, ..Order::rising(format) };
                let task = Task { order, layout, origin: 0, by_ranks: false };
                agreement.check(|work: &mut Work| task.sort(work, len, false));
                agreement.check(|work: &mut Work| task.sort(work, len, true));
                agreement.check(|work: &mut Work| task.argsort(work, len));
                agreement.check(|work: &mut Work| task.ranks(work, len, TieRank::Dense));
                agreement.check(|work: &mut Work| task.top_k(work, len, 5));
            }
        }
    }
    for format in [Format::U32, Format::of::<u64>()] {
        for len in [1 << 23, 1 << 26] {
            let order = Order::rising(format);
            let task = Task { order, layout: Layout::Whole, origin: 0, by_ranks: false };
            agreement.check(|work: &mut Work| task.sort(work, len, false));
            agreement.check(|work: &mut Work| task.sort(work, len, true));
            agreement.check(|work: &mut Work| task.argsort(work, len));
        }
    }
    agreement.assert_complete(|kernel| matches!(kernel, Kernel::Sort(_) | Kernel::Distribution(_)));
}
