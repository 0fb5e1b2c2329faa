//! Which samples make each result.

use rankfold::{Edge, Element};

use crate::exact;

/// The samples of line `line` of an `[outer, len, inner]` array.
pub fn line<T: Element>(samples: &[T], [_, len, inner]: [usize; 3], line: usize) -> Vec<Option<T>> {
    (0..len).map(|step| Some(samples[(line / inner * len + step) * inner + line % inner])).collect()
}

/// A window of `size` whose first sample is `before` its result, down and across.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub size: [usize; 2],
    pub before: [usize; 2],
    pub edge: Edge,
}

impl Window {
    pub fn trailing(len: usize, edge: Edge) -> Self {
        Self { size: [1, len], before: [0, len - 1], edge }
    }

    pub fn centered(size: [usize; 2], edge: Edge) -> Self {
        Self { size, before: size.map(|side| side / 2), edge }
    }

    /// The window of result `index` of a `[height, width, channels]` array.
    pub fn at<T: Element>(
        self,
        samples: &[T],
        dimensions: [usize; 3],
        index: usize,
    ) -> Vec<Option<T>> {
        let [sides, before] =
            [(self.size, 1), (self.before, 0)].map(|([y, x], last)| vec![y, x, last]);
        Neighbourhood { sides, before, footprint: None, edge: self.edge }.at(
            samples,
            &dimensions,
            index,
        )
    }
}

/// A window with any number of axes.
#[derive(Clone, Debug)]
pub struct Neighbourhood {
    pub sides: Vec<usize>,
    pub before: Vec<usize>,
    pub footprint: Option<Vec<bool>>,
    pub edge: Edge,
}

impl Neighbourhood {
    pub fn centered(sides: &[usize], edge: Edge) -> Self {
        let before = sides.iter().map(|side| side / 2).collect();
        Self { sides: sides.to_vec(), before, footprint: None, edge }
    }

    pub fn size(&self) -> usize {
        (0..self.sides.iter().product()).filter(|&cell| self.covers(cell)).count()
    }

    fn covers(&self, cell: usize) -> bool {
        self.footprint.as_ref().is_none_or(|cells| cells[cell])
    }

    pub fn at<T: Element>(
        &self,
        samples: &[T],
        dimensions: &[usize],
        index: usize,
    ) -> Vec<Option<T>> {
        let mut cells = vec![Some(0)];
        for (axis, &len) in dimensions.iter().enumerate() {
            let centre = index / dimensions[axis + 1..].iter().product::<usize>() % len;
            let first = centre as i64 - self.before[axis] as i64;
            let steps = Vec::from_iter(
                (first..).take(self.sides[axis]).map(|at| position(self.edge, at, len as i64)),
            );
            let further =
                |cell: Option<usize>| steps.iter().map(move |&step| Some(cell? * len + step?));
            cells = cells.into_iter().flat_map(further).collect();
        }
        let fill = if let Edge::Constant(value) = self.edge {
            Some(exact::nearest(&exact::total(&[value]), 1))
        } else {
            None
        };
        let covered = cells.into_iter().enumerate().filter(|&(cell, _)| self.covers(cell));
        covered.map(|(_, at)| at.map_or(fill, |at| Some(samples[at]))).collect()
    }
}

fn position(edge: Edge, mut at: i64, len: i64) -> Option<usize> {
    while !(0..len).contains(&at) {
        at = match edge {
            Edge::Symmetric => {
                if at < 0 {
                    -1 - at
                } else {
                    2 * len - 1 - at
                }
            }
            Edge::Mirror if len > 1 => {
                if at < 0 {
                    -at
                } else {
                    2 * len - 2 - at
                }
            }
            Edge::Mirror | Edge::Nearest => at.clamp(0, len - 1),
            Edge::Wrap => at.rem_euclid(len),
            _ => return None,
        };
    }
    Some(at as usize)
}
