//! The `--axis` flag of the commands that work along the last axis by default.

use anyhow::Result;

use crate::array::axis_of;
use crate::input::Input;
use crate::terminal;

#[derive(clap::Args)]
pub struct AxisFlag {
    /// The axis to work along, counted as in numpy; 0 goes down a table's columns [default: -1]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    axis: Option<isize>,
}

impl AxisFlag {
    /// Counted from 0.
    pub fn of(&self, input: &Input) -> Result<usize> {
        // Named columns are seldom meant to be mixed.
        if self.axis.is_none() && input.origin.column_names.len() > 1 {
            terminal::notice(format_args!(
                "{}: working across each row; give --axis 0 to go down the columns, or --column for one",
                input.name
            ));
        }
        axis_of(&input.array.shape, self.axis.unwrap_or(-1))
    }
}
