//! Finds the images of a file, in the primary unit and its extensions, and opens one.

use std::fs::File;
use std::io::{Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::header::{BLOCK, Header};
use super::{carried, zero_of};
use crate::array::{Dtype, Exact, Kind, element_count};
use crate::formats::origin::UNSTATED;
use crate::formats::raw::{Coding, Raw, Scaling, Source};
use crate::formats::{Body, Choices, Contents, Fact, Pixels};
use crate::terminal;

/// The names under which instruments and libraries store a mask.
const MASKS: &[&str] = &["MASK", "DQ", "BPM", "FLAGS", "QUALITY"];

struct Image {
    /// Among all units, from 0.
    number: usize,
    header: Header,
    shape: Vec<usize>,
    /// The position of its data.
    start: u64,
}

pub fn open(source: &Source, Choices { hdu, mask, .. }: Choices) -> Result<Contents> {
    let mut file = source.open()?;
    let primary = Header::read(&mut file, "SIMPLE")?;
    let mut images = Vec::new();
    let surveyed = survey(&mut file, primary.clone(), &mut images);
    if images.is_empty() {
        surveyed?;
        bail!("it holds no image");
    }
    let image = hdu.map_or(Ok(&images[0]), |wanted| find(&images, wanted, None))?;
    let mask = mask.map(|wanted| find(&images, wanted, Some(image))).transpose()?;

    let (raw, coding) = image.open(source)?;
    let mut contents = Contents::new(image.shape.clone(), Body::Raw(raw), Pixels::Grey);
    let (origin, is_whole) = (&mut contents.origin, coding.dtype.kind() != Kind::Float);
    origin.eight_bit = coding.dtype.size() == 1;
    origin.scaled = coding.scaling.and(Some(coding)).filter(|_| is_whole);
    // The cards of a primary unit with an image of its own are about that.
    let shared = Some(primary).filter(|_| images[0].number > 0);
    let all = Header { cards: carried::cards(shared, image.header.clone()) };
    if coding.scaling.is_none_or(|scaling| scaling.scale == 1.0) {
        origin.state_depth(coding.dtype.kind(), 8 * coding.dtype.size());
    }
    origin.state(Fact::Unit, all.text("BUNIT").map(|unit| format!("BUNIT {unit}")));
    origin.state(
        Fact::Orientation,
        all.text("ROWORDER").map(str::to_uppercase).or(Some(UNSTATED.into())),
    );
    origin.state(Fact::Mosaic, all.text("BAYERPAT").or(Some(UNSTATED)));
    origin.state(Fact::Coordinates, carried::coordinates(&all.cards));
    origin.state(Fact::ImageName, image.header.text("EXTNAME"));
    origin.cards = all.cards;

    let is_read = |other: &&Image| {
        other.number == image.number || mask.is_some_and(|mask| mask.number == other.number)
    };
    let unread = || images.iter().filter(|other| !is_read(other));
    let is_mask = |other: &&Image| other.is_mask() && image.shape.ends_with(&other.shape);
    let notices = &mut contents.notices;
    // Damage past an image does no harm to that.
    notices.extend(surveyed.err().map(|error| format!("any further images are lost: {error}")));
    if hdu.is_none() && !unread().all(|other| is_mask(&other)) {
        let all = list(images.iter());
        notices.push(format!("only the first is read of its images, {all}; --hdu picks one"));
    }
    let unused = unread().filter(is_mask).min_by_key(|other| other.version() != image.version());
    if let (Some(unused), None) = (unused, mask) {
        let name = match find(&images, unused.name(), Some(image)) {
            Ok(named) if named.number == unused.number => unused.name().into(),
            _ => unused.number.to_string(),
        };
        notices.push(format!(
            "its masked samples count like any other; --mask {name} leaves them out"
        ));
    }
    let Some(mask) = mask else { return Ok(contents) };
    let marks = mask.open(source)?.0.read_all()?;
    let (shape, own) = (&image.shape, &mask.shape);
    ensure!(mask.number != image.number, "--mask names the image itself; --hdu picks another");
    ensure!(shape.ends_with(own), "its mask has shape {own:?}, but its image has {shape:?}");
    // The mask of one plane serves for all.
    let gaps = Vec::from_iter(marks.exact().map(|mark| mark != Exact::Integer(0)));
    contents.map(|array| {
        let planes = array.data.len() / gaps.len();
        array.without(&gaps.repeat(planes))
    })
}

/// From the unit with this header, at whose data the file is.
fn survey(file: &mut File, mut header: Header, images: &mut Vec<Image>) -> Result<()> {
    let file_len = file.metadata()?.len();
    for number in 0.. {
        let (shape, start) = (header.shape()?, file.stream_position()?);
        let next = data_bytes(&header, &shape).map(|bytes| bytes?.checked_add(start));
        let is_image = matches!(header.text("XTENSION"), None | Some("IMAGE"));
        if is_image && !shape.is_empty() && !shape.contains(&0)
            || header.text("ZIMAGE") == Some("T")
        {
            images.push(Image { number, header, shape, start });
        }
        let Some(next) = next?.filter(|&next| next < file_len) else { break };
        file.seek(SeekFrom::Start(next))?;
        header = Header::read(file, "XTENSION")
            .with_context(|| format!("it is cut short or damaged after unit {number}"))?;
    }
    Ok(())
}

/// Of several with the name, the one with the version of the image that it `serves`.
fn find<'a>(images: &'a [Image], wanted: &str, serves: Option<&Image>) -> Result<&'a Image> {
    let is_wanted = |image: &&Image| {
        wanted.parse() == Ok(image.number) || image.name().eq_ignore_ascii_case(wanted)
    };
    let named = Vec::from_iter(images.iter().filter(is_wanted));
    let is_paired = |image: &&&Image| Some(image.version()) == serves.map(Image::version);
    match (&named[..], &Vec::from_iter(named.iter().filter(is_paired).copied())[..]) {
        ([image], _) | (_, [image]) => Ok(image),
        ([], _) => bail!("it has no image {wanted:?}, only {}", list(images.iter())),
        _ => bail!("{} have the same name; give a number instead", list(named.into_iter())),
    }
}

fn list<'a>(images: impl Iterator<Item = &'a Image>) -> String {
    terminal::list(
        images.map(|image| format!("{} {}", image.number, image.name()).trim_end().to_owned()),
    )
}

impl Image {
    fn name(&self) -> &str {
        self.header.text("EXTNAME").unwrap_or(if self.number == 0 { "PRIMARY" } else { "" })
    }

    fn version(&self) -> &str {
        self.header.text("EXTVER").unwrap_or("1")
    }

    fn is_mask(&self) -> bool {
        MASKS.iter().any(|name| name.eq_ignore_ascii_case(self.name()))
    }

    fn open(&self, source: &Source) -> Result<(Raw, Coding)> {
        ensure!(
            self.header.text("ZIMAGE") != Some("T"),
            "its image is tile-compressed; unpack it first, with funpack"
        );
        let coding = coding(&self.header)?;
        Ok((Raw::new(source, self.start, &self.shape, coding)?, coding))
    }
}

/// With padding. `None` if no file could be so long.
fn data_bytes(header: &Header, shape: &[usize]) -> Result<Option<u64>> {
    let size = header.required::<i8>("BITPIX")?.unsigned_abs() / 8;
    let heap: u64 = header.number("PCOUNT")?.unwrap_or(0);
    let len = if shape.is_empty() { Some(0) } else { element_count(shape) };
    Ok(len.and_then(|len| {
        heap.checked_add(len as u64)?
            .checked_mul(size.into())?
            .checked_next_multiple_of(BLOCK as u64)
    }))
}

fn coding(header: &Header) -> Result<Coding> {
    let (stored, opposite) = match header.required::<i64>("BITPIX")? {
        8 => (Dtype::U8, Some(Dtype::I8)),
        16 => (Dtype::I16, Some(Dtype::U16)),
        32 => (Dtype::I32, Some(Dtype::U32)),
        64 => (Dtype::I64, Some(Dtype::U64)),
        -32 => (Dtype::F32, None),
        -64 => (Dtype::F64, None),
        other => bail!("its header has BITPIX = {other}, but it must be 8, 16, 32, 64, -32 or -64"),
    };
    let scale: f64 = header.number("BSCALE")?.unwrap_or(1.0);
    let zero: f64 = header.number("BZERO")?.unwrap_or(0.0);
    ensure!(
        scale.is_finite() && zero.is_finite(),
        "its header has BSCALE = {scale} and BZERO = {zero}"
    );
    let blank = if stored.kind() == Kind::Float { None } else { header.number("BLANK")? };

    let plain = Coding::plain(stored, true);
    let unscaled = scale == 1.0 && blank.is_none();
    Ok(match opposite.filter(|&dtype| zero_of(dtype).is_some_and(|own| own as f64 == zero)) {
        Some(dtype) if unscaled => Coding { dtype, flipped: true, ..plain },
        _ if unscaled && zero == 0.0 => plain,
        _ => Coding { scaling: Some(Scaling { scale, zero, blank }), ..plain },
    })
}
