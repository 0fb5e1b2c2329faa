//! Frames that say different things of their numbers are made to agree, or else get a notice.

use std::collections::BTreeMap;
use std::mem::take;

use anyhow::Result;
use indexmap::IndexMap;

use crate::formats::{BOTTOM_UP, Contents, Fact, Origin, TOP_DOWN};
use crate::input::Opened;
use crate::terminal;

/// A longer value of a fact would not help a reader.
const LONGEST_SHOWN: usize = 40;

/// What one frame says, and what is to be said of it.
pub struct Said {
    name: String,
    facts: BTreeMap<Fact, String>,
    notices: Vec<String>,
    pub is_eight_bit: bool,
}

impl Said {
    pub fn of(
        Opened { name, contents: Contents { origin, notices, .. }, .. }: &mut Opened,
    ) -> Self {
        Self {
            name: name.clone(),
            facts: take(&mut origin.facts),
            notices: take(notices),
            is_eight_bit: origin.eight_bit,
        }
    }
}

/// Turns a frame over if it and the first both state the order of their rows, and differ.
pub fn with_rows_as_in(first: &Origin, mut frame: Contents) -> Result<Contents> {
    let orders =
        [first, &frame.origin].map(|origin| origin.stated(Fact::Orientation).unwrap_or_default());
    let ([TOP_DOWN, BOTTOM_UP] | [BOTTOM_UP, TOP_DOWN], Some(axis)) =
        (orders, frame.origin.row_axis(frame.shape.len()))
    else {
        return Ok(frame);
    };
    let [wanted, own] = orders.map(String::from);
    frame.notices.push(format!(
        "its rows are {own}, so they are turned over to be {wanted} like the first frame's"
    ));
    frame.origin.facts.insert(Fact::Orientation, wanted);
    frame.map(|array| array.flipped(axis))
}

/// Says each thing once, since there may be thousands of frames.
pub fn say(frames: &[Said]) {
    let (mut firsts, mut disputed) = (BTreeMap::new(), BTreeMap::new());
    let mut notices = IndexMap::new();
    for Said { name, facts, notices: own, .. } in frames {
        own.iter().for_each(|notice| notices.entry(notice).or_insert((name, 0)).1 += 1);
        for (&fact, value) in facts {
            let first = *firsts.entry(fact).or_insert((name, value));
            if first.1 != value {
                disputed.entry(fact).or_insert([first, (name, value)]);
            }
        }
    }
    for (notice, (name, count)) in notices {
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        terminal::notice(format_args!("{name}{others}: {notice}"));
    }
    for (fact, [(first, one), (name, other)]) in disputed {
        let is_short = one.len().max(other.len()) <= LONGEST_SHOWN;
        let values = if is_short { format!(" ({one}; {other})") } else { String::new() };
        terminal::notice(format_args!(
            "{first} and {name} differ in {}{values}, but are stacked as they are",
            fact.name()
        ));
    }
}
