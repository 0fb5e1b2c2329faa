//! The rules of order, written as plainly as possible.

use std::cmp::Ordering;

use rankfold::{Key, Shape, Ties};

pub trait TestKey: Key + PartialOrd {
    fn is_missing(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

impl<K: Key + PartialOrd> TestKey for K {}

#[derive(Clone, Copy, Debug, Default)]
pub struct Direction {
    pub descending: bool,
    pub nan_first: bool,
}

impl Direction {
    pub const UP: Self = Self { descending: false, nan_first: false };
    pub const DOWN: Self = Self { descending: true, nan_first: false };

    /// All four in turn.
    pub fn nth(turn: usize) -> Self {
        Self { descending: turn & 1 != 0, nan_first: turn & 2 != 0 }
    }

    fn compare<K: TestKey>(self, a: K, b: K) -> Ordering {
        match a.partial_cmp(&b) {
            Some(order) if self.descending => order.reverse(),
            Some(order) => order,
            None if self.nan_first => b.is_missing().cmp(&a.is_missing()),
            None => a.is_missing().cmp(&b.is_missing()),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Layout {
    Whole,
    Rows(usize),
    Along(Shape),
    Segments(Vec<u32>),
    GpuSegments(Vec<u32>),
    Counted(u32),
}

impl Layout {
    /// Where the elements of each line are.
    pub fn lines(&self, len: usize) -> Vec<Vec<usize>> {
        match self {
            Self::Whole => vec![(0..len).collect()],
            Self::Counted(count) => vec![(0..len.min(*count as usize)).collect()],
            Self::Rows(row) => Self::Along(Shape::rows(len / row.max(&1), *row)).lines(len),
            Self::Along(shape) => {
                let (len, inner) = (shape.axis_len(), shape.inner());
                let line = |line| {
                    (0..len).map(|at| (line / inner * len + at) * inner + line % inner).collect()
                };
                (0..shape.lines()).map(line).collect()
            }
            Self::Segments(offsets) | Self::GpuSegments(offsets) => offsets
                .windows(2)
                .map(|pair| (pair[0] as usize..pair[1] as usize).collect())
                .collect(),
        }
    }
}

pub struct Sorted {
    /// Within each line, and 0 outside the lines.
    pub positions: Vec<u32>,
    /// Where in the array each element comes from.
    pub sources: Vec<u32>,
}

pub fn sorted<K: TestKey>(keys: &[K], layout: &Layout, direction: Direction) -> Sorted {
    let mut sorted =
        Sorted { positions: vec![0; keys.len()], sources: (0..keys.len() as u32).collect() };
    for line in layout.lines(keys.len()) {
        let mut order: Vec<usize> = (0..line.len()).collect();
        order.sort_by(|&a, &b| direction.compare(keys[line[a]], keys[line[b]]));
        for (&at, position) in line.iter().zip(order) {
            (sorted.positions[at], sorted.sources[at]) = (position as u32, line[position] as u32);
        }
    }
    sorted
}

pub fn gathered<K: Copy>(keys: &[K], sources: &[u32]) -> Vec<K> {
    sources.iter().map(|&source| keys[source as usize]).collect()
}

pub fn ranks<K: TestKey>(keys: &[K], layout: &Layout, descending: bool, ties: Ties) -> Vec<f64> {
    let mut ranks = vec![f64::NAN; keys.len()];
    for mut line in layout.lines(keys.len()) {
        line.retain(|&at| !keys[at].is_missing());
        line.sort_by(|&a, &b| Direction { descending, nan_first: false }.compare(keys[a], keys[b]));
        let mut before = 0;
        for (distinct, run) in line.chunk_by(|&a, &b| keys[a] == keys[b]).enumerate() {
            for (nth, &at) in run.iter().enumerate() {
                ranks[at] = match ties {
                    Ties::Min => (before + 1) as f64,
                    Ties::Max => (before + run.len()) as f64,
                    Ties::Dense => (distinct + 1) as f64,
                    Ties::Ordinal => (before + nth + 1) as f64,
                    _ => before as f64 + (run.len() + 1) as f64 / 2.0,
                };
            }
            before += run.len();
        }
    }
    ranks
}
