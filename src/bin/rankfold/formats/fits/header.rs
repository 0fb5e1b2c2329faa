//! A FITS header: cards of 80 characters, in blocks of 2880 bytes, up to one that says END.

use std::io::Read;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

pub const BLOCK: usize = 2880;
const CARD: usize = 80;
/// Far more than any instrument writes. It ends the search for END in a file that has none.
const MOST_CARDS: usize = 100_000;

#[derive(Clone)]
pub struct Card(pub [u8; CARD]);

#[derive(Clone)]
pub struct Header {
    /// Without END.
    pub cards: Vec<Card>,
}

impl Card {
    /// Padded or cut to length.
    pub fn new(text: &str) -> Self {
        Self::printable(&std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(b' ')))
    }

    /// As many as the text needs.
    pub fn history(text: &str) -> impl Iterator<Item = Self> {
        text.as_bytes().chunks(CARD - 8).map(|part| {
            let mut card = Self::new("HISTORY").0;
            card[8..][..part.len()].copy_from_slice(part);
            Self::printable(&card)
        })
    }

    pub fn renamed(&self, keyword: &str) -> Self {
        Self::new(&format!("{keyword:<8}{}", &self.text()[8..]))
    }

    pub fn with_value(keyword: &str, value: impl std::fmt::Display) -> Self {
        Self::new(&format!("{keyword:<8}= {value:>20}"))
    }

    /// The text must hold no quote.
    pub fn with_text(keyword: &str, text: &str) -> Self {
        Self::new(&format!("{keyword:<8}= '{text:<8}'"))
    }

    /// The standard allows only printable ASCII, and strict readers refuse anything else.
    fn printable(bytes: &[u8; CARD]) -> Self {
        Self(bytes.map(|byte| match byte {
            b' '..=b'~' => byte,
            ..b' ' => b' ',
            _ => b'?',
        }))
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    pub fn keyword(&self) -> &str {
        self.text().get(..8).unwrap_or_default().trim_end()
    }

    /// Without its comment or quotes. No string that is looked up here holds a quote.
    pub fn value(&self) -> Option<&str> {
        let field = self.text().get(8..)?.strip_prefix('=')?.trim_start();
        let (field, end) = field.strip_prefix('\'').map_or((field, '/'), |string| (string, '\''));
        Some(field.split(end).next()?.trim())
    }
}

impl Header {
    /// Reads whole blocks. The first card must have the keyword `first`.
    pub fn read(file: &mut impl Read, first: &str) -> Result<Self> {
        let (mut cards, mut block) = (Vec::new(), [0; BLOCK]);
        while cards.len() < MOST_CARDS && file.read_exact(&mut block).is_ok() {
            for card in block.as_chunks().0.iter().map(Card::printable) {
                ensure!(
                    !cards.is_empty() || card.keyword() == first,
                    "a FITS header must begin with {first}"
                );
                if card.keyword() == "END" {
                    return Ok(Self { cards });
                }
                cards.push(card);
            }
        }
        bail!("it has no whole FITS header")
    }

    pub fn text(&self, keyword: &str) -> Option<&str> {
        let card = self.cards.iter().find(|card| card.keyword() == keyword)?;
        card.value().filter(|value| !value.is_empty())
    }

    pub fn number<T: FromStr>(&self, keyword: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            // Fortran writes the exponent of a double with D.
            let number = text.replace(['D', 'd'], "E").parse().ok();
            number.with_context(|| format!("its header has {keyword} = {text}, which is not valid"))
        };
        self.text(keyword).map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, keyword: &str) -> Result<T> {
        self.number(keyword)?.with_context(|| format!("its header has no {keyword}"))
    }

    /// The slowest axis first, which is the last in the header.
    pub fn shape(&self) -> Result<Vec<usize>> {
        let axes: u16 = self.required("NAXIS")?;
        ensure!(axes <= 999, "its header has NAXIS = {axes}, but at most 999 is allowed");
        (1..=axes).rev().map(|axis| self.required(&format!("NAXIS{axis}"))).collect()
    }
}
