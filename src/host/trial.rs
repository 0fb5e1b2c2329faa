//! Tries the radix sort with ballots before it is trusted: such sorts lose keys on some phones.

use super::job::Job;
use crate::element::Format;
use crate::error::{Error, Result};
use crate::gpu::{Arguments, Context};
use crate::passes::order::{self, Lines, Order, Sorting};
use crate::plan::{Plan, Profile, Work};

const TRIAL_LEN: usize = 50_021;

/// Plans work, first running the trial if the work could use ballots and this is the first need.
pub(crate) async fn plan_after_trial(gpu: &Context, plan: impl Plan) -> Result<Work> {
    let work = Work::plan(gpu.profile(), &plan)?;
    if !order::could_use_ballots(&work) || gpu.shared.subgroup_sorts_work.get().is_some() {
        return Ok(work);
    }
    let passed = match ballots_sort_correctly(gpu).await {
        // A driver that cannot compile the kernel has failed the trial, not the caller's sort.
        Err(Error::Refused { .. }) => false,
        outcome => outcome?,
    };
    gpu.shared.subgroup_sorts_work.get_or_init(|| passed);
    Work::plan(gpu.profile(), plan)
}

async fn ballots_sort_correctly(gpu: &Context) -> Result<bool> {
    // Between them, the four digits have all values, two, sixteen, and long runs.
    let key = |at: u32| {
        at.wrapping_mul(0x9e37_79b9).rotate_left(11) & 0x000f_01ff | (at / 1000 * 37) << 24
    };
    let keys: Vec<u32> = (0..TRIAL_LEN as u32).map(key).collect();
    let mut job = Job::new(gpu, Arguments::default());
    job.load(Work::plan(
        Profile { subgroup_sorts_checked: true, ..gpu.profile() },
        |work: &mut Work| {
            let keys = work.input("keys", Format::U32, TRIAL_LEN)?;
            let positions = work.output("positions", Format::U32, TRIAL_LEN)?;
            order::sort(
                work,
                Sorting::argsort(Order::unsigned(32), Lines::Rows(TRIAL_LEN), keys, positions, 0),
            );
            Ok(())
        },
    )?)?;
    job.upload("keys", &keys).await?;
    job.submit().await?;
    let positions = job.read("positions").await?;
    let ranked = |position: u32| Some((keys.get(position as usize)?, position));
    Ok(ranked(positions[0]).is_some()
        && positions.windows(2).all(|pair| ranked(pair[0]) < ranked(pair[1])))
}
