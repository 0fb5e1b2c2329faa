use super::long::{LongSet, Turn};
use super::*;
use crate::plan::agreement::Agreement;
use crate::shader::{Kernel, TrimKernel};
use crate::trim::{Clip, Statistic, Trim};

#[test]
fn every_variant_is_given_what_it_declares() {
    let mut agreement = Agreement::default();
    let (median, mean) = (Statistic::Median, Trim::counts(1, 1).into());
    let clipped = Clip::sigma(3.0).rounds(usize::MAX).into();
    for request_of in [
        Request::new::<f32, f32>,
        Request::new::<u8, u8>,
        Request::new::<i16, i16>,
        Request::new::<f64, f64>,
    ] {
        let mut check = |gather, statistic, dimensions: [usize; 3], given: Option<EachFrame>| {
            let mut task = Task::new(request_of(statistic), gather, Edge::Wrap);
            if let Some(which) = given {
                let ones = std::iter::repeat_n(1.0, dimensions[1]);
                task.each_frame[which as usize] = Some(Ok(which.summary(ones)));
            }
            let route = Route::recorded(true, None);
            agreement.check(|work: &mut Work| task.plan(work, task.axes(&dimensions)?, route));
        };
        for depth in TrimKernel::STACK_SLOTS.into_iter().chain([200, 2000, 20_000]) {
            check(Gather::Stack, median, [3, depth, 1], None);
            check(Gather::Stack, median, [3, depth, 1], Some(EachFrame::Scale));
            check(Gather::Stack, Statistic::Mad, [3, depth, 1], None);
            check(Gather::Stack, clipped, [3, depth, 1], None);
            check(Gather::Stack, mean, [3, depth, 1], Some(EachFrame::Weights));
        }
        for window in TrimKernel::WINDOW_SLOTS.into_iter().chain([100, 9000]) {
            for (statistic, len) in
                [(median, 20_000), (mean, 20_000), (Statistic::Mad, 20_000), (mean, 4)]
            {
                check(Gather::Rolling { window, centered: true }, statistic, [99, len, 1], None);
            }
        }
        for side in TrimKernel::PACKED_SIDES {
            check(Gather::Image { height: side, width: side }, median, [99, 99, 1], None);
        }
        for sets in [Sets::Segments, Sets::Groups] {
            let task = SetTask {
                request: request_of(clipped),
                sets,
                samples: 9000,
                count: 9,
                counted: false,
            };
            agreement.check(|work: &mut Work| task.plan(work));
        }
        let set = LongSet { request: request_of(clipped), len: 90_000, calibrated: [true, false] };
        let turn = Turn { is_first: true, is_last: false, most_rounds: 1 };
        agreement.check(|work: &mut Work| {
            set.tally(work, set.passes(work.profile.clone())?[0], 9000, true)
        });
        agreement.check(|work: &mut Work| set.sort_chunk(work, 9000, true));
        agreement.check(|work: &mut Work| set.sort_ranks(work, 81_920..90_000));
        agreement.check(|work: &mut Work| set.judge(work, Some(turn), [1, 256], 400));
    }
    agreement.assert_complete(|kernel| matches!(kernel, Kernel::Trim(_)));
}
