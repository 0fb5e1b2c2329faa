//! The blocks, one element at a time.

use rankfold::Element;

use crate::exact::{Layout, bits_of};

/// The sums, and the total of each row.
pub fn prefix_sums(
    values: &[u32],
    row_len: Option<usize>,
    inclusive: bool,
) -> (Vec<u32>, Vec<u32>) {
    let (mut sums, mut totals) = (Vec::new(), Vec::new());
    for row in row_len.map_or(vec![values], |len| values.chunks(len).collect()) {
        let mut sum = 0u32;
        for &value in row {
            sums.push(sum.wrapping_add(if inclusive { value } else { 0 }));
            sum = sum.wrapping_add(value);
        }
        totals.push(sum);
    }
    (sums, totals)
}

pub fn flagged<T: Element>(flags: &[T]) -> Vec<u32> {
    let layout = Layout::of::<T>();
    let sign = if layout.is_float() { layout.sign() } else { 0 };
    (0..).zip(flags).filter(|&(_, &flag)| bits_of(flag) & !sign != 0).map(|(at, _)| at).collect()
}

/// Rows with no index, or a bad one, stay as they are in `old`.
pub fn gathered<T: Copy>(old: &[T], values: &[T], indices: &[u32], width: usize) -> Vec<T> {
    let mut results = old.to_vec();
    for (result, &index) in results.chunks_mut(width).zip(indices) {
        values.chunks(width).nth(index as usize).inspect(|row| result.copy_from_slice(row));
    }
    results
}

pub fn offsets<K: Element>(keys: &[K], shift: u32, segments: usize) -> Vec<u32> {
    let mut offsets = vec![0; segments + 1];
    for &key in keys {
        let next = (bits_of(key) >> shift).min(segments as u64) as usize + 1;
        offsets.get_mut(next).into_iter().for_each(|len| *len += 1);
    }
    prefix_sums(&offsets, None, true).0
}
