//! Tries the radix sort with ballots before it is trusted: such sorts lose keys on some phones.

use super::{Lines, Order, Sorting, radix};
use crate::error::{Error, Result};
use crate::gpu::{Context, Job, Profile, Work};
use crate::shader::Kernel;
use crate::shader::sort::SortKernel;

const TRIAL_LEN: usize = 50_021;

/// Plans work, first running the check if the work has a radix sort and this is the first need.
pub(crate) async fn plan_checked(
    gpu: &Context,
    plan: impl Fn(&Profile) -> Result<Work>,
) -> Result<Work> {
    let profile = gpu.profile();
    let work = plan(&profile)?;
    let has_radix = work
        .kernels()
        .any(|kernel| matches!(kernel, Kernel::Sort(SortKernel::RadixScatter { .. })));
    if !has_radix || radix::ballots(&profile).is_none() || gpu.subgroup_sorts_work().get().is_some()
    {
        return Ok(work);
    }
    let passed = match ballots_sort_correctly(gpu).await {
        // A driver that cannot compile the kernel has failed the check, not the caller's sort.
        Err(Error::Refused { .. }) => false,
        outcome => outcome?,
    };
    gpu.subgroup_sorts_work().get_or_init(|| passed);
    plan(&gpu.profile())
}

async fn ballots_sort_correctly(gpu: &Context) -> Result<bool> {
    // Between them, the four digits have all values, two, sixteen, and long runs.
    let key = |at: u32| {
        at.wrapping_mul(0x9e37_79b9).rotate_left(11) & 0x000f_01ff | (at / 1000 * 37) << 24
    };
    let keys: Vec<u32> = (0..TRIAL_LEN as u32).map(key).collect();
    let mut work = Work::new();
    let (input, output) =
        (work.input::<u32>("keys", TRIAL_LEN), work.output::<u32>("positions", TRIAL_LEN));
    let trusting = Profile { subgroup_sorts_checked: true, ..gpu.profile() };
    let sorting = Sorting::argsort(Order::unsigned(32), Lines::Rows(TRIAL_LEN), input, output, 0);
    radix::rows(&mut work, &trusting, sorting, TRIAL_LEN);

    let mut job = Job::new(gpu);
    let (input, output) = (job.uploaded(&keys).await?, job.array::<u32>(TRIAL_LEN)?);
    job.submit(&work, &[input.raw(), output.raw()])?;
    let positions = job.read(&output).await?;
    let ranked = |position: u32| Some((keys.get(position as usize)?, position));
    Ok(ranked(positions[0]).is_some()
        && positions.windows(2).all(|pair| ranked(pair[0]) < ranked(pair[1])))
}
