//! Exact totals as signed digits of 32 bits, in which a number has only one form.

use std::collections::BTreeMap;

use super::bad;
use crate::error::{Result, check_at_most};
use crate::host::zeroed;
use crate::shape::check_width;

/// Each array has an element for each total.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::sum) struct Planes {
    pub width: usize,
    /// By the power of two that they weigh. None is all zeros.
    pub digits: BTreeMap<i32, Vec<i32>>,
    /// 1 for a term of infinity, 2 for minus infinity, and 3 for both or a NaN.
    pub infinities: Vec<u8>,
    pub counts: Vec<u64>,
}

impl Planes {
    pub(in crate::sum) fn new(targets: usize, width: usize) -> Result<Self> {
        check_width(width)?;
        let len = targets.saturating_mul(width);
        check_at_most("the number of results", len, u32::MAX as usize)?;
        Ok(Self { width, digits: BTreeMap::new(), infinities: zeroed(len)?, counts: zeroed(len)? })
    }

    /// Sets the digits of one weight, from total `first`.
    pub(in crate::sum) fn set_digits(
        &mut self,
        weight: i32,
        first: usize,
        digits: &[i32],
    ) -> Result<()> {
        if digits.iter().any(|&digit| digit != 0) {
            let mut plane =
                self.digits.remove(&weight).map_or_else(|| zeroed(self.counts.len()), Ok)?;
            plane[first..][..digits.len()].copy_from_slice(digits);
            self.digits.insert(weight, plane);
        }
        Ok(())
    }

    /// `other` has the same size. After an error, nothing has changed.
    pub(in crate::sum) fn merge(&mut self, other: &Self) -> Result<()> {
        if self.counts.iter().zip(&other.counts).any(|(own, &more)| own.checked_add(more).is_none())
        {
            return Err(bad("a count would pass 2^64 - 1"));
        }
        let mut weights = Vec::from_iter(self.digits.keys().chain(other.digits.keys()).copied());
        weights.sort_by_key(|&weight| std::cmp::Reverse(weight));
        weights.dedup();
        let (mut merged, mut carries) = (BTreeMap::new(), zeroed::<i8>(self.counts.len())?);
        while let Some(weight) = weights.pop() {
            let terms = Vec::from_iter(
                [&*self, other].into_iter().filter_map(|side| side.digits.get(&weight)),
            );
            let mut plane = zeroed::<i32>(carries.len())?;
            for (at, (digit, carry)) in plane.iter_mut().zip(&mut carries).enumerate() {
                let sum =
                    terms.iter().fold(i64::from(*carry), |sum, term| sum + i64::from(term[at]));
                *digit = sum as i32;
                *carry = ((sum - i64::from(*digit)) >> 32) as i8;
            }
            merged.extend(plane.iter().any(|&digit| digit != 0).then_some((weight, plane)));
            if weights.last() != Some(&(weight + 32)) && carries.iter().any(|&carry| carry != 0) {
                weights.push(weight + 32);
            }
        }
        self.digits = merged;
        self.infinities.iter_mut().zip(&other.infinities).for_each(|(own, more)| *own |= more);
        self.counts.iter_mut().zip(&other.counts).for_each(|(own, more)| *own += more);
        Ok(())
    }
}
