//! A statistic as the kernels take it.

use crate::plan::Dispatch;
use crate::trim::statistic::Recipe;

#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct Rule {
    pub recipe: Recipe,
    pub min_count: usize,
    /// The samples in a stack or window with none missing; 0 where that varies.
    pub full: usize,
}

impl Rule {
    /// Gives what `wgsl/trim/parts/rule.wgsl` declares.
    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let saturated = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let Recipe { trim, finish, .. } = self.recipe;
        let [low, high] = trim.fractions.map(fixed_point);
        let (full_low, full_kept) = match self.recipe.low_and_kept(self.full) {
            (low, kept) if kept > 0 && self.full >= self.min_count => (low, kept),
            _ => (0, 0),
        };
        dispatch
            .set("rule.min_count", saturated(self.min_count))
            .set("rule.low_count", saturated(trim.counts[0]))
            .set("rule.high_count", saturated(trim.counts[1]))
            .set("rule.low_fraction_0", low[0])
            .set("rule.low_fraction_1", low[1])
            .set("rule.low_fraction_2", low[2])
            .set("rule.high_fraction_0", high[0])
            .set("rule.high_fraction_1", high[1])
            .set("rule.high_fraction_2", high[2])
            .set("rule.finish", finish)
            .set("rule.full", self.full)
            .set("rule.full_low", full_low)
            .set("rule.full_kept", full_kept)
    }
}

/// 96 bits hold every fraction that can cut one of 2^32 samples.
fn fixed_point(fraction: f64) -> [u32; 3] {
    let bits = (fraction * (1u128 << 96) as f64) as u128;
    [0, 32, 64].map(|shift| (bits >> shift) as u32)
}
