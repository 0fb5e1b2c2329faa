//! Damaged files give an error or an array of the shape that they state, and never a panic.

use std::io::Cursor;

use super::text::Choices;
use super::{Format, Origin, Pixels};
use crate::array::{Array, element_count};

const ROUNDS: usize = 500;

/// Pieces that mean something to one parser or another.
const TOKENS: &[&[u8]] = &[
    b"\"",
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"# ",
    b"NA",
    b"-",
    b".",
    b"0",
    b"(",
    b"\xff\xff",
    b"\xe2\x88\x92",
    b"\xef\xbb\xbf",
    b"99999999999999999999",
    b"4294967296",
    b"END     ",
];

fn mutated(seed: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..rng.usize(1..4) {
        // Mostly in the headers, whose padding would otherwise take most of the damage.
        let mut places = std::iter::repeat_with(|| rng.usize(..bytes.len())).take(8);
        let at = places.find(|&at| !b" \0".contains(&bytes[at])).unwrap_or(0);
        let token = TOKENS[rng.usize(..TOKENS.len())];
        match rng.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => drop(bytes.splice(at..at, token.iter().copied())),
            2..5 => bytes[at] = rng.u8(..),
            _ => bytes[..=at]
                .iter_mut()
                .rev()
                .zip(token.iter().rev())
                .for_each(|(old, new)| *old = *new),
        }
    }
    bytes
}

fn check(format: Format, seed: &[u8], choices: Choices) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for _ in 0..ROUNDS {
        std::fs::write(&file, mutated(seed, &mut rng)).unwrap();
        if let Ok(contents) = format.open(file.path(), choices) {
            assert_eq!(element_count(&contents.shape), Some(contents.body.load().unwrap().len()));
            read += 1;
        }
    }
    assert!(0 < read && read < ROUNDS, "{format:?}: {read} of {ROUNDS} were read");
}

fn written(format: Format, shape: &[usize]) -> Vec<u8> {
    let array = Array::new(shape, Vec::from_iter(0..shape.iter().product::<usize>() as u16));
    let mut out = Cursor::new(Vec::new());
    format
        .write(&mut out, array, &Origin { pixels: Pixels::Channels, ..Origin::default() })
        .unwrap();
    out.into_inner()
}

#[test]
fn binary_formats() {
    for format in [Format::Npy, Format::Png, Format::Fits] {
        check(format, &written(format, &[2, 4, 3]), Choices::default());
    }
    check(Format::Tiff, &written(Format::Tiff, &[2, 2, 2, 3]), Choices::default());
}

#[test]
fn a_fits_extension_with_scaling() {
    let unit = |cards: &str| {
        format!("{:<2880}", String::from_iter(cards.split(';').map(|card| format!("{card:<80}"))))
    };
    let primary = unit("SIMPLE  = T;BITPIX  = 8;NAXIS   = 0;OBJECT  = 'M31';END");
    let table = unit("XTENSION= 'BINTABLE';BITPIX  = 8;NAXIS   = 1;NAXIS1  = 0;PCOUNT  = 0;END");
    let image = unit(
        "XTENSION= 'IMAGE';BITPIX  = 16;NAXIS   = 1;NAXIS1  = 2;BSCALE  = 2.D0;BLANK   = 7;END",
    );
    check(Format::Fits, format!("{primary}{table}{image}data").as_bytes(), Choices::default());
}

#[test]
fn text() {
    for (seed, column) in [
        ("Title\n\nname;cost\n\"a;b\";1.234,5\nc;NA\n;\nd;2,5\n", Some("cost")),
        ("# x y\n1 2\n3e5\t9007199254740993\n", None),
        ("value\r\n1,5\r\n2\r\n3,25\r\n", Some("1")),
    ] {
        check(Format::Text(','), seed.as_bytes(), Choices { column, ..Choices::default() });
    }
}
