//! A statistic as the kernels take it.

use crate::plan::Dispatch;
use crate::trim::recipe::Recipe;
use crate::trim::{Center, Clip, Spread};

#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct Rule {
    pub recipe: Recipe,
    pub min_count: usize,
    /// The samples in a stack or window with none missing; 0 where that varies.
    pub full: usize,
}

fn saturated(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

/// The low and the high word.
pub(super) fn words(pair: u64) -> [u32; 2] {
    [pair as u32, (pair >> 32) as u32]
}

impl Rule {
    /// Gives what `wgsl/trim/parts/rule.wgsl` declares.
    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let Recipe { trim, quantile, finish, .. } = self.recipe;
        let (full_low, full_kept) = match self.recipe.low_and_kept(self.full) {
            (low, kept) if kept > 0 && self.full >= self.min_count => (low, kept),
            _ => (0, 0),
        };
        dispatch
            .set("rule.min_count", saturated(self.min_count))
            .set("rule.low_count", saturated(trim.counts[0]))
            .set("rule.high_count", saturated(trim.counts[1]))
            .set_list("rule.low_fraction", fixed_point(quantile.unwrap_or(trim.fractions[0])))
            .set_list("rule.high_fraction", fixed_point(trim.fractions[1]))
            .set("rule.finish", finish)
            .set("rule.full", self.full)
            .set("rule.full_low", full_low)
            .set("rule.full_kept", full_kept)
    }

    /// Gives what `wgsl/trim/parts/between.wgsl` declares.
    pub(super) fn set_quantile_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch.set_list("quantile", words(self.recipe.quantile.unwrap_or(0.0).abs().to_bits()))
    }

    fn clip(self) -> Clip {
        self.recipe.clip.unwrap_or(Clip::sigma(1.0).rounds(0))
    }

    /// Gives what `wgsl/trim/parts/clip.wgsl` declares.
    pub(super) fn set_clip_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let Clip { sigmas, center, spread, rounds, floor } = self.clip();
        dispatch
            .set_list("clip.sigmas", sigmas.into_iter().flat_map(|sigma| words(sigma.to_bits())))
            .set_list("clip.floor", words(floor.abs().to_bits()))
            .set("clip.rounds", saturated(rounds))
            .set("clip.around_mean", center == Center::Mean)
            .set("clip.by_mad", spread == Spread::Mad)
    }

    /// Gives what `wgsl/trim/parts/clip_estimate.wgsl` declares.
    pub(super) fn set_estimate_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let Clip { sigmas, floor, .. } = self.clip();
        let [low, high] = sigmas.map(|sigma| sigma.min(2f64.powi(80)));
        let floor = if floor > 0.0 { floor.max(2f64.powi(-110)) } else { 0.0 };
        dispatch.set_list("estimated", [low, high, floor].map(|x| (x as f32).to_bits()))
    }
}

/// 96 bits hold every fraction that can cut one of 2^32 samples. A smaller one stays above 0, and the
/// products with what stands for 1 round up to whole numbers.
fn fixed_point(fraction: f64) -> [u32; 3] {
    let bits = ((fraction * (1u128 << 96) as f64).ceil() as u128).min((1 << 96) - 1);
    [0, 32, 64].map(|shift| (bits >> shift) as u32)
}
