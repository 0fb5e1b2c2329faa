//! The shape of a window with any number of axes, of which up to three are longer than 1.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result, check_at_least, check_at_most, check_len};

/// The most cells in a window's box: 255 x 255, or 40 x 40 x 40.
pub(super) const LARGEST_WINDOW: usize = 65_535;

#[derive(Clone, Debug)]
pub(super) struct Window {
    pub sides: Vec<usize>,
    pub origins: Option<Vec<isize>>,
    /// A builder cannot fail, so its error waits here for the call.
    pub footprint: Option<Result<Footprint>>,
}

/// The cells of a window's box that count. Its axes are the box's long ones, after as many of 1 as make three.
#[derive(Clone, Debug)]
pub(super) struct Footprint {
    pub cells: Arc<[bool]>,
    pub count: usize,
    /// The vectors of its table that list the spans along each axis, and the table's length in words.
    pub spans: [Range<usize>; 3],
    pub words: usize,
}

impl Window {
    pub(super) fn check(&self) -> Result<()> {
        for &side in &self.sides {
            check_at_least("a side of the window", side, 1)?;
            check_at_most("a side of the window", side, LARGEST_WINDOW)?;
        }
        let long_sides = self.sides.iter().filter(|&&side| side > 1).count();
        check_at_most("the number of sides of the window that are longer than 1", long_sides, 3)?;
        check_at_most("the product of the window's sides", self.cells(), LARGEST_WINDOW)?;
        let Some(origins) = &self.origins else { return Ok(()) };
        check_len("origin", origins.len(), self.sides.len())?;
        for (axis, (&origin, &side)) in origins.iter().zip(&self.sides).enumerate() {
            let (least, most) = (-(side as isize / 2), (side as isize - 1) / 2);
            if !(least..=most).contains(&origin) {
                let allowed = format!("from {least} to {most} for a side of {side}");
                return Err(Error::invalid(format!("origin[{axis}]"), origin, allowed));
            }
        }
        Ok(())
    }

    pub(super) fn cells(&self) -> usize {
        self.sides.iter().fold(1, |cells, &side| side.saturating_mul(cells))
    }

    /// How far before its result the window begins.
    pub(super) fn before(&self, axis: usize) -> usize {
        let origin = self.origins.as_ref().map_or(0, |origins| origins[axis]);
        (self.sides[axis] / 2).saturating_add_signed(origin)
    }

    /// The window has been checked.
    fn long_sides(&self) -> [usize; 3] {
        let mut long = self.sides.iter().rev().copied().filter(|&side| side > 1);
        let [last, middle, first] = [(); 3].map(|()| long.next().unwrap_or(1));
        [first, middle, last]
    }

    /// The cells whose centres lie in the ellipsoid that reaches the last cell of each odd side, or the end of
    /// an even one.
    pub(super) fn round_cells(&self) -> Result<Vec<bool>> {
        self.check()?;
        let sides = self.long_sides();
        let squares = sides.map(|side| (side & !1).max(1).pow(2) as u64);
        let whole: u64 = squares.iter().product();
        let is_inside = |cell: [usize; 3]| {
            let offset = |axis: usize| (2 * cell[axis] + 1).abs_diff(sides[axis]) as u64;
            (0..3).map(|axis| offset(axis).pow(2) * (whole / squares[axis])).sum::<u64>() <= whole
        };
        Ok((0..self.cells()).map(|index| is_inside(cell_at(index, sides))).collect())
    }

    /// With the table that `wgsl/trim/parts/members.wgsl` reads.
    pub(super) fn footprint_of(&self, cells: &[bool]) -> Result<(Footprint, Vec<u32>)> {
        self.check()?;
        check_len("footprint", cells.len(), self.cells())?;
        let count = cells.iter().filter(|&&cell| cell).count();
        check_at_least("the number of cells in the footprint", count, 1)?;
        let bits = |word: &[bool]| word.iter().rfold(0, |bits, &bit| bits << 1 | u32::from(bit));
        let mut table = Vec::from_iter(cells.chunks(32).map(bits));
        table.resize(table.len().next_multiple_of(4), 0);

        let sides = self.long_sides();
        let spans = [0, 1, 2].map(|axis| {
            let (first, step) = (table.len() / 4, sides[axis + 1..].iter().product::<usize>());
            for index in (0..cells.len()).filter(|&index| cells[index]) {
                let cell = cell_at(index, sides);
                if cell[axis] == 0 || !cells[index - step] {
                    let along = cells[index..].iter().step_by(step).take(sides[axis] - cell[axis]);
                    let len = along.take_while(|&&cell| cell).count();
                    table.extend([cell[0], cell[1], cell[2], len].map(|word| word as u32));
                }
            }
            first..table.len() / 4
        });
        Ok((Footprint { cells: cells.into(), count, spans, words: table.len() }, table))
    }
}

fn cell_at(index: usize, [_, height, width]: [usize; 3]) -> [usize; 3] {
    [index / width / height, index / width % height, index % width]
}
