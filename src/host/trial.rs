//! Tries each kernel with subgroups before it is trusted. Such sorts lose keys on some phones, and
//! Intel and Adreno choose the size of a subgroup for each pipeline, so none vouches for another.

use std::collections::HashMap;

use super::job::Job;
use super::progress::Part;
use crate::element::{Format, Kind};
use crate::error::{Error, Result};
use crate::gpu::{Arguments, Context};
use crate::passes::order::{Lines, Order, Payload, Sorting, radix_sort};
use crate::plan::{Plan, Profile, Work};
use crate::shader::sort::Ranking;
use crate::shader::{Kernel, SortKernel};

const TRIAL_LEN: usize = 50_021;

/// The keys of a sort in place whose every pass is one kernel, and whether it has a payload.
fn trial_of(kernel: Kernel) -> Option<(Format, bool)> {
    let Kernel::Sort(SortKernel::RadixScatter { wide, floats, payload, ranking }) = kernel else {
        return None;
    };
    let kind = if floats { Kind::Float } else { Kind::Unsigned };
    (ranking != Ranking::Splits)
        .then_some((Format { kind, bytes: if wide { 8 } else { 4 } }, payload))
}

/// Plans as if every untried kernel would pass.
pub(crate) fn plan_hopefully(gpu: &Context, plan: impl Plan) -> Result<Work> {
    Work::plan(Profile { trusts_untried: true, ..gpu.profile() }, plan)
}

/// Plans work, first trying any kernel of it that needs a trial.
pub(crate) async fn plan_after_trial(gpu: &Context, plan: impl Plan) -> Result<Work> {
    loop {
        let work = plan_hopefully(gpu, &plan)?;
        let mut untried = work.kernels().filter(|kernel| !work.profile.trials.contains_key(kernel));
        let trial = untried.find_map(|kernel| Some((kernel, trial_of(kernel)?)));
        drop(untried);
        let Some((kernel, (format, payload))) = trial else { return Ok(work) };
        let passed = match sorts_correctly(&gpu.without_progress(), kernel, format, payload).await {
            // A device that cannot compile or hold the trial has failed it, not the caller's sort.
            Err(Error::Refused { .. } | Error::TooLarge { .. }) => false,
            outcome => outcome?,
        };
        gpu.note_trial(kernel, passed);
    }
}

async fn sorts_correctly(
    gpu: &Context,
    kernel: Kernel,
    format: Format,
    payload: bool,
) -> Result<bool> {
    // Between them, the four digits of a word have all values, two, sixteen, and long runs. As a
    // float, a key is positive and finite, so that it sorts as its bits do.
    let word = |at: u32| {
        at.wrapping_mul(0x9e37_79b9).rotate_left(11) & 0x000f_01ff | (at / 1000 * 37 % 64) << 24
    };
    let key = |at: u32| {
        (u64::from(word(at / 3)) << 32 | u64::from(word(at))) & u64::MAX >> (64 - format.bits())
    };
    let mut order = Vec::from_iter(0..TRIAL_LEN as u32);
    let keys = |order: &[u32]| -> Vec<u8> {
        order.iter().flat_map(|&at| key(at).to_le_bytes().into_iter().take(format.bytes)).collect()
    };

    let trusting = Profile { trials: HashMap::from([(kernel, true)]).into(), ..gpu.profile() };
    let mut job = Job::new(gpu, Arguments::default());
    job.load(Work::plan(trusting, |work: &mut Work| {
        let keys = work.output("keys", format, TRIAL_LEN)?;
        let positions =
            payload.then(|| work.output("positions", Format::U32, TRIAL_LEN)).transpose()?;
        let payload =
            positions.map_or(Payload::None, |positions| Payload::Numbered { positions, origin: 0 });
        let sorting =
            Sorting::in_place(Order::rising(format), Lines::Rows(TRIAL_LEN), keys, payload);
        radix_sort(work, sorting, TRIAL_LEN);
        Ok(())
    })?)?;
    job.upload("keys", &keys(&order)).await?;
    job.submit(Part::whole(TRIAL_LEN)).await?;
    order.sort_by_cached_key(|&at| key(at));
    Ok(job.read::<u8>("keys").await? == keys(&order)
        && (!payload || job.read::<u32>("positions").await? == order))
}
