//! What a reduction of any type should give, on the bits of its values.

use crate::exact::{Layout, Total};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Sum,
    Mean,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Count,
}

/// The reductions, by the name of their marker types.
pub fn op_of<R>() -> Op {
    let all = [Op::Sum, Op::Mean, Op::Min, Op::Max, Op::ArgMin, Op::ArgMax, Op::Count];
    let name = std::any::type_name::<R>().rsplit(':').next().unwrap();
    all.into_iter().find(|op| format!("{op:?}") == name).unwrap()
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub op: Op,
    pub value: Layout,
    pub result: Layout,
    pub skips_nan: bool,
    /// What `overwrite` was given.
    pub empty: Option<u64>,
}

impl Rules {
    pub fn of<T: rankfold::Element, R, O: rankfold::Element>() -> Self {
        let (value, result) = (Layout::of::<T>(), Layout::of::<O>());
        Self { op: op_of::<R>(), value, result, skips_nan: false, empty: None }
    }

    fn of_nothing(self) -> u64 {
        let infinite = |sign| self.result.nearest(&Total::Infinite(sign), 1);
        self.empty.unwrap_or(match self.op {
            Op::Sum | Op::Count => 0,
            Op::Mean => self.result.nan(),
            Op::Max => infinite(num_bigint::Sign::Minus),
            Op::Min => infinite(num_bigint::Sign::Plus),
            Op::ArgMin | Op::ArgMax => self.result.all(),
        })
    }

    /// The first of the most extreme, of which NaN is the most of all.
    fn winner(self, layout: Layout, terms: &[(u32, u64)]) -> (u32, u64) {
        let sign = if matches!(self.op, Op::Min | Op::ArgMin) { 1 } else { -1 };
        let key = |&(_, bits): &(u32, u64)| {
            if layout.is_nan(bits) { i128::MIN } else { sign * layout.rank(bits) }
        };
        let (position, bits) = terms.iter().copied().min_by_key(key).unwrap();
        (position, if layout.is_nan(bits) { layout.nan() } else { bits })
    }

    /// Each term comes with its position.
    fn reduce(self, old: Option<u64>, mut terms: Vec<(u32, u64)>) -> u64 {
        let Self { op, value, result, .. } = self;
        terms.retain(|&(_, bits)| !(self.skips_nan && value.is_nan(bits)));
        let old = old
            .filter(|_| self.empty.is_none() && !matches!(op, Op::Mean | Op::ArgMin | Op::ArgMax));
        if terms.is_empty() {
            return old.unwrap_or_else(|| self.of_nothing());
        }
        let total = || value.total(terms.iter().map(|&(_, bits)| bits));
        match op {
            Op::Count => (old.unwrap_or(0) + terms.len() as u64) & result.all(),
            Op::Sum if !value.is_float() => {
                terms.iter().fold(old.unwrap_or(0), |sum, &(_, bits)| {
                    sum.wrapping_add(value.rank(bits) as u64)
                }) & result.all()
            }
            Op::Sum => match total() {
                total if total == Total::ZERO => old.unwrap_or(0),
                total => result.nearest(&(total + result.total(old)), 1),
            },
            Op::Mean => result.nearest(&total(), terms.len() as u64),
            Op::ArgMin | Op::ArgMax => self.winner(value, &terms).0.into(),
            Op::Min | Op::Max => {
                let best = self.winner(value, &terms).1;
                let best = match best {
                    _ if value == result => best,
                    minus_zero if value.is_float() && minus_zero == value.sign() => result.sign(),
                    _ => result.nearest(&value.total([best]), 1),
                };
                self.winner(result, &[(0, best), (0, old.unwrap_or(best))]).1
            }
        }
    }

    /// Leaves out updates whose indices are past the end.
    pub fn by_index(self, old: &[u64], indices: &[u32], values: &[u64], width: usize) -> Vec<u64> {
        let mut terms = vec![Vec::new(); old.len()];
        for (position, (&index, row)) in (0..).zip(indices.iter().zip(values.chunks(width))) {
            let columns = terms.iter_mut().skip((index as usize).saturating_mul(width));
            columns.zip(row).for_each(|(column, &value)| column.push((position, value)));
        }
        old.iter().zip(terms).map(|(&old, terms)| self.reduce(Some(old), terms)).collect()
    }

    pub fn by_segment(self, offsets: &[u32], values: &[u64], width: usize) -> Vec<u64> {
        let column = |ends: &[u32], column: usize| {
            let terms = (ends[0]..ends[1])
                .map(|row| (row - ends[0], values[row as usize * width + column]));
            self.reduce(None, terms.collect())
        };
        offsets.windows(2).flat_map(|ends| (0..width).map(move |at| column(ends, at))).collect()
    }
}
