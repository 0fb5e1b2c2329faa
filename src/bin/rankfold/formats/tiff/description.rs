//! What other programs write about the pages, in tags that are no part of TIFF's own layout.

use tiff::ColorType;
use tiff::tags::Tag;

use super::page::Decoder;

/// GDAL's tag for the value that stands for a missing sample.
const NO_DATA: u16 = 42113;

pub struct Description {
    /// The least number of pages, since ImageJ and tifffile may store a stack as one.
    pub promised_pages: usize,
    pub notices: Vec<String>,
}

impl Description {
    /// The decoder must be at the first page.
    pub fn of(decoder: &mut Decoder) -> Self {
        let text = decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default();
        let is_grey = matches!(decoder.colortype(), Ok(ColorType::Gray(_)));
        let promised_pages = match imagej_count(&text, "images") {
            _ if text.contains(r#""truncated": true"#) => 2,
            Some(pictures) if is_grey => pictures,
            _ => 0,
        };
        let mut notices = Vec::new();
        if page_axes(&text, is_grey) > 1 {
            notices.push(
                "its pages run over several axes, such as times and channels, but are read as one"
                    .into(),
            );
        }
        if let Ok(value) = decoder.get_tag_ascii_string(Tag::from_u16_exhaustive(NO_DATA))
            && value.trim().parse().is_ok_and(|value: f64| !value.is_nan())
        {
            notices.push(format!(
                "it marks {} as no data, but that is read as a number",
                value.trim()
            ));
        }
        Self { promised_pages, notices }
    }
}

fn imagej_count(text: &str, key: &str) -> Option<usize> {
    let mut lines = text.strip_prefix("ImageJ=")?.lines();
    lines.find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?.parse().ok()
}

/// How many axes longer than 1 the pages stand for, by the word of ImageJ, OME or tifffile.
fn page_axes(text: &str, is_grey: bool) -> usize {
    let between = |start: &str, end: char| Some(text.split_once(start)?.1.split_once(end)?.0);
    let mut lens: Vec<usize> = match between(r#"{"shape": ["#, ']') {
        Some(shape) => {
            let lens = shape.rsplit(',').filter_map(|len| len.trim().parse().ok());
            lens.filter(|&len| len > 1).skip(if is_grey { 2 } else { 3 }).collect()
        }
        None => {
            // The channels of a colour page are within it.
            let axes = [("channels", 'C'), ("slices", 'Z'), ("frames", 'T')];
            let len = |&(key, letter): &(&str, char)| {
                imagej_count(text, key)
                    .or_else(|| between(&format!(" Size{letter}=\""), '"')?.parse().ok())
            };
            axes[usize::from(!is_grey)..].iter().filter_map(len).collect()
        }
    };
    lens.retain(|&len| len > 1);
    lens.len()
}
