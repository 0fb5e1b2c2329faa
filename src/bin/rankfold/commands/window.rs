//! The flags that shape a filter's window and lay it along an array's axes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::array::axis_of;
use crate::formats::{Fact, Pixels};
use crate::input::{Input, ReadFlags};
use crate::terminal;

/// The last axis of a .npy file is unlikely to be channels if it is longer.
const MOST_CHANNELS: usize = 4;

#[derive(clap::Args)]
pub struct WindowFlags {
    /// The window's sides, or one for all; their product may be up to 65535
    #[arg(long, value_name = "[[Dx]Hx]W", value_parser = sides, required_unless_present = "footprint", required_if_eq_any(ROUND.map(|name| ("footprint", name))))]
    size: Option<Sides>,
    /// The axis of each side, counted as in numpy [default: the picture's, and its pages for DxHxW]
    #[arg(long, value_name = "A[,A...]", value_delimiter = ',', allow_hyphen_values = true)]
    axes: Vec<isize>,
    /// Take only the disk or ball that fits the window, or the cells that are not 0 in a file
    #[arg(long, value_name = "disk|FILE")]
    footprint: Option<PathBuf>,
}

const ROUND: [&str; 2] = ["disk", "ball"];

/// Under this name, clap takes the list for one value.
type Sides = Vec<usize>;

fn sides(text: &str) -> Result<Sides, std::num::ParseIntError> {
    text.split(['x', 'X']).map(|side| side.trim().parse()).collect()
}

pub struct Window {
    /// One for each axis of the array.
    pub sides: Vec<usize>,
    pub is_round: bool,
    pub footprint: Option<Vec<bool>>,
}

impl WindowFlags {
    pub fn over(&self, input: &Input, reading: &ReadFlags) -> Result<Window> {
        let is_round = ROUND.iter().any(|name| self.footprint.as_deref() == Some(Path::new(name)));
        let file = self.footprint.as_deref().filter(|_| !is_round);
        let file = file.map(|path| reading.read_whole(path)).transpose()?;
        let listed = self.size.as_ref().or(file.as_ref().map(|file| &file.array.shape));
        let listed = listed.map_or(&[][..], Vec::as_slice);

        let axes = self.axes_of(input, listed.len())?;
        let along = match *listed {
            [side] if self.size.is_some() => vec![side; axes.len()],
            _ => listed.to_vec(),
        };
        ensure!(
            along.len() == axes.len(),
            "the window has the sides {listed:?}, but it slides along the axes {axes:?}; give --axes one for each side"
        );
        let mut sides = vec![1; input.array.shape.len()];
        axes.iter().zip(&along).for_each(|(&axis, &side)| sides[axis] = side);
        let footprint = file.map(|file| cells(&file, &along, &axes)).transpose()?;
        Ok(Window { sides, is_round, footprint })
    }

    /// Counted from 0, for a window that is given so many sides.
    fn axes_of(&self, input: &Input, sides: usize) -> Result<Vec<usize>> {
        if self.axes.is_empty() {
            return usual_axes(input, sides > 2);
        }
        let mut axes = Vec::new();
        for &axis in &self.axes {
            let axis = axis_of(&input.array.shape, axis)?;
            ensure!(!axes.contains(&axis), "--axes names axis {axis} twice");
            axes.push(axis);
        }
        Ok(axes)
    }
}

/// The height and the width, and for a volume the axis of the slices, or else the one before them.
fn usual_axes(Input { name, array, origin, .. }: &Input, is_volume: bool) -> Result<Vec<usize>> {
    let (shape, wanted) = (&array.shape, 2 + usize::from(is_volume));
    let end = match (origin.pixels, shape.len()) {
        (Pixels::Channels, len @ 3..) => len - 1,
        (Pixels::Unstated, 3) if !is_volume => {
            if shape[2] > MOST_CHANNELS {
                terminal::notice(format_args!(
                    "{name}: the last axis of {shape:?} is taken for channels; give --axes 1,2 for a series of pictures"
                ));
            }
            2
        }
        (Pixels::Unstated, 4..) => 0,
        (_, len) => len,
    };
    let Some(start) = end.checked_sub(wanted) else {
        let usual = match is_volume {
            true => "a volume has three axes, besides a picture's channels",
            false => "a picture has two axes, or three with channels",
        };
        bail!("{name} has shape {shape:?}, but {usual}; name others with --axes");
    };
    let mut axes = Vec::from_iter(start..end);
    let pages = &origin.page_axes;
    if let Some(depth) =
        pages.find('Z').or(pages.rfind(|letter| letter != 'C')).filter(|_| is_volume)
    {
        axes[0] = depth;
    } else if is_volume && pages == "C" {
        terminal::notice(format_args!(
            "{name}: its pages are channels, but are taken for the depth"
        ));
    }
    Ok(axes)
}

/// For a window that has `side(axis)` samples along each axis.
pub fn notice_mosaic(Input { name, array, origin, .. }: &Input, side: impl Fn(usize) -> usize) {
    if let (Some(pattern), Some(rows)) =
        (origin.stated(Fact::Mosaic), origin.row_axis(array.shape.len()))
        && side(rows).max(side(rows + 1)) > 1
    {
        terminal::notice(format_args!(
            "{name}: it is a Bayer mosaic (BAYERPAT {pattern}), so a window mixes its colours; filter --footprint can take every other pixel"
        ));
    }
}

fn cells(Input { name, array, .. }: &Input, sides: &[usize], axes: &[usize]) -> Result<Vec<bool>> {
    ensure!(array.shape == sides, "{name} has shape {:?}, but --size is {sides:?}", array.shape);
    ensure!(axes.is_sorted(), "with a footprint from a file, --axes must be in rising order");
    ensure!(!array.data.has_nan(), "{name} has a missing cell; write 0 to leave one out");
    Ok(array.data.clone().cast())
}
