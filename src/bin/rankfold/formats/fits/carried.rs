//! The cards that a result takes over from its input, and how they are kept true of it.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::header::{Card, Header};

/// These describe the stored data, and would be false of a result. So would each NAXISn.
const NOT_CARRIED: &[&str] = &[
    "SIMPLE", "XTENSION", "BITPIX", "EXTEND", "NEXTEND", "PCOUNT", "GCOUNT", "GROUPS", "INHERIT",
    "BSCALE", "BZERO", "BLANK", "DATAMIN", "DATAMAX", "CHECKSUM", "DATASUM",
];

/// These are followed by the number of an axis, and perhaps the letter of a system of coordinates.
const OF_ONE_AXIS: &[&str] = &[
    "CTYPE", "CUNIT", "CRVAL", "CRPIX", "CDELT", "CROTA", "CNAME", "CRDER", "CSYER", "LTV", "PV",
    "PS",
];
/// And these by the numbers of two.
const OF_TWO_AXES: &[&str] = &["PC", "CD", "LTM"];
/// The starts of keywords that need both a picture's rows and its columns. `A_` and the like are distortions.
const OF_THE_PLANE: &[&str] =
    &["CROTA", "A_", "B_", "AP_", "BP_", "ROWORDER", "BAYERPAT", "XBAYROFF", "YBAYROFF"];
/// The names of more frames would swamp a header.
const MOST_NAMED_FRAMES: usize = 1000;

/// The image's own cards, after those of the primary unit that it does not override.
pub fn cards(primary: Option<Header>, image: Header) -> Vec<Card> {
    let own: HashSet<_> =
        image.cards.iter().filter(|card| card.value().is_some()).map(Card::keyword).collect();
    let mut cards = primary.map_or(Vec::new(), |primary| primary.cards);
    let mut overridden = false;
    cards.retain(|card| {
        // A long string goes on in CONTINUE cards, which share its fate.
        if card.keyword() != "CONTINUE" {
            overridden = own.contains(card.keyword());
        }
        !overridden
    });
    cards.extend(image.cards);
    cards.retain(|card| {
        !(NOT_CARRIED.contains(&card.keyword()) || card.keyword().starts_with("NAXIS"))
    });
    cards
}

/// A keyword about coordinates: what stands before its axes, those, and what follows.
fn axes_of(keyword: &str) -> Option<(&str, Vec<usize>, &str)> {
    fn number(text: &str) -> Option<(usize, &str)> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((text[..text.len() - rest.len()].parse().ok()?, rest))
    }
    let (stem, rest) = keyword.split_at(keyword.find(|c: char| c.is_ascii_digit())?);
    let (first, after) = number(rest)?;
    match after.strip_prefix('_').and_then(number) {
        _ if OF_ONE_AXIS.contains(&stem) => Some((stem, vec![first], after)),
        _ if !OF_TWO_AXES.contains(&stem) => None,
        Some((second, letter)) => Some((stem, vec![first, second], letter)),
        // The older `PC001002`.
        None => (rest.len() == 6).then(|| (stem, vec![first / 1000, first % 1000], after)),
    }
}

/// All the values that place the pixels, in a form that is equal where they are.
pub fn coordinates(cards: &[Card]) -> Option<String> {
    let is_placing =
        |keyword| axes_of(keyword).is_some() || ["RADESYS", "EQUINOX"].contains(&keyword);
    let stated = |card: &Card| {
        let value = card.value()?;
        let value = value.parse().map_or(value.into(), |number: f64| number.to_string());
        Some(format!("{} = {value}", card.keyword()))
    };
    let placing = cards.iter().filter(|card| is_placing(card.keyword()));
    BTreeSet::from_iter(placing.filter_map(stated)).into_iter().reduce(|all, one| all + ", " + &one)
}

/// Drops the cards of an axis, counted as FITS does, and gives those of later ones their new numbers.
pub fn remove_axis(cards: &mut Vec<Card>, removed: usize, is_of_pixels: bool) {
    let removed_type = cards.iter().find(|card| card.keyword() == format!("CTYPE{removed}"));
    // A projection, as in `DEC--TAN`, needs both axes of the sky.
    let is_projected = |card: &Card| card.value().and_then(|name| name.get(4..5)) == Some("-");
    let splits_sky = removed_type.is_some_and(is_projected);
    let fitting = |card: &Card| {
        let keyword = card.keyword();
        if is_of_pixels && OF_THE_PLANE.iter().any(|start| keyword.starts_with(start)) {
            return None;
        }
        if keyword.starts_with("WCSAXES") {
            let axes: usize = card.value()?.parse().ok()?;
            return Some(Card::with_value(keyword, axes - usize::from(axes >= removed)));
        }
        let Some((stem, axes, after)) = axes_of(keyword) else { return Some(card.clone()) };
        if axes.contains(&removed) || splits_sky && stem == "CTYPE" && is_projected(card) {
            return None;
        }
        let numbers = Vec::from_iter(
            axes.iter().map(|&axis| (axis - usize::from(axis > removed)).to_string()),
        );
        Some(card.renamed(&format!("{stem}{}{after}", numbers.join("_"))))
    };
    *cards = cards.iter().filter_map(fitting).collect();
}

/// The files are named without their folders, which may be private.
pub fn record_stack(cards: &mut Vec<Card>, frames: usize, files: &[PathBuf], method: &str) {
    cards.retain(|card| card.keyword() != "NCOMBINE");
    cards.push(Card::with_value("NCOMBINE", frames));
    cards.extend(Card::history(&format!("Stacked with {method}")));
    for file in files.iter().take(MOST_NAMED_FRAMES) {
        cards.extend(Card::history(&format!(
            "From {}",
            file.file_name().unwrap_or_default().display()
        )));
    }
}
