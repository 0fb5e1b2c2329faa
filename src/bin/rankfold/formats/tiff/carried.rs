//! The tags that say where a picture's pixels lie and what they mean, which a result takes over.

use std::collections::HashSet;

use anyhow::Result;
use tiff::tags::{ByteOrder, PhotometricInterpretation as Colours, Tag, Type, ValueBuffer};

use super::Decoder;
use super::description::{Calibration, Description};
use super::page::{Page, colours, number};
use crate::array::{Exact, Kind};
use crate::formats::{Contents, Fact};

const RESOLUTION: [Tag; 3] = [Tag::XResolution, Tag::YResolution, Tag::ResolutionUnit];
const GEOREFERENCING: [Tag; 7] = [
    Tag::ModelPixelScaleTag,
    Tag::ModelTiepointTag,
    Tag::ModelTransformationTag,
    // A satellite's rational polynomials.
    Tag::Unknown(50844),
    Tag::GeoKeyDirectoryTag,
    Tag::GeoDoubleParamsTag,
    Tag::GeoAsciiParamsTag,
];
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The tags on which pages should agree, after the words for where they do not.
const ALIKE: [(&str, &[Tag]); 4] = [
    ("georeferencing, so a result has none", &GEOREFERENCING),
    ("pixel size, so a result has none", &RESOLUTION),
    ("no-data, but only the first's is missing; --missing adds one", &[Tag::GdalNodata]),
    ("GDAL's scale, unit or other metadata", &[GDAL_METADATA]),
];

#[derive(Clone, Default)]
pub struct Carried {
    /// The page that they are true of.
    pub page: Option<Page>,
    /// With their values in this machine's byte order.
    pub tags: Vec<(Tag, Type, Vec<u8>)>,
    pub calibration: Calibration,
    /// Whether the first three channels are colours.
    pub is_rgb: bool,
    /// The meaning of each channel past those, or past the first.
    pub extra_samples: Vec<u16>,
}

fn copy(decoder: &mut Decoder, tag: Tag) -> Option<(Tag, Type, Vec<u8>)> {
    let mut value = ValueBuffer::empty(Type::BYTE);
    decoder.image_ifd().find_tag_buf(tag, &mut value).ok()??;
    value.set_byte_order(ByteOrder::native());
    Some((tag, value.data_type(), value.as_bytes().to_vec()))
}

/// The decoder must be at the first page. A damaged tag is as none, since the pixels may be whole.
pub fn read(
    decoder: &mut Decoder,
    page: Page,
    description: &Description,
    contents: &mut Contents,
) -> Result<()> {
    let Contents { origin, notices, .. } = contents;
    let mut tags = Vec::from_iter(GEOREFERENCING.iter().filter_map(|&tag| copy(decoder, tag)));
    // Programs word the same system differently, so only its numbers are compared.
    let place = tags.iter().filter(|(tag, ..)| *tag != Tag::GeoAsciiParamsTag);
    origin.state(
        Fact::Coordinates,
        (!tags.is_empty()).then(|| format!("{:?}", Vec::from_iter(place))),
    );
    tags.extend(RESOLUTION.iter().filter_map(|&tag| copy(decoder, tag)));

    let sizes = [Tag::XResolution, Tag::YResolution].map(|tag| {
        let ratio = decoder.get_tag_u32_vec(tag).ok()?;
        Some(f64::from(*ratio.get(1)?) / f64::from(ratio[0]))
    });
    let unit = number(decoder, Tag::ResolutionUnit, 2).unwrap_or(1);
    let unit = ["", "", "in", "cm"].get(usize::from(unit)).unwrap_or(&"");
    origin.state(Fact::PixelSize, description.pixel_size(sizes, unit));
    if let Some(width) = description.ome_step(0) {
        // In the units of the calibration, which stand in for TIFF's.
        tags.retain(|own| !RESOLUTION.contains(&own.0));
        for (tag, size) in
            RESOLUTION.into_iter().zip([width, description.ome_step(1).unwrap_or(width)])
        {
            let scale = (f64::from(u32::MAX) / size.max(1.0)).min(1e9).floor();
            let ratio = [scale as u32, (size * scale).round() as u32];
            tags.push((tag, Type::RATIONAL, ratio.map(u32::to_ne_bytes).concat()));
        }
        tags.push((Tag::ResolutionUnit, Type::SHORT, 1u16.to_ne_bytes().into()));
    }

    let mut text = |tag| decoder.get_tag_ascii_string(tag).unwrap_or_default();
    let held = |value| {
        Some(page.dtype.nearest(value))
            .filter(|&held| page.dtype.kind() == Kind::Float || held == value)
    };
    origin.no_data = text(Tag::GdalNodata).trim().parse::<Exact>().ok().and_then(held);
    let metadata = text(GDAL_METADATA);
    // Each band may have its own.
    let items = |role: &str| {
        let starts = metadata.split(&format!("role=\"{role}\">")).skip(1).collect::<Vec<_>>();
        starts.into_iter().filter_map(|rest| rest.split('<').next())
    };
    let listed = |role| items(role).map(String::from).reduce(|all, item| all + ", " + &item);
    let [scale, offset] = [("scale", 1.0), ("offset", 0.0)].map(|(role, none)| {
        items(role)
            .filter_map(|value| value.parse().ok())
            .find(|&value| value != none)
            .unwrap_or(none)
    });
    let mut unit = listed("unittype");
    if (scale, offset) != (1.0, 0.0) {
        notices.push(format!("its scale of {scale} and offset of {offset} are not applied, so results are in stored units"));
        unit = Some(format!("x * {scale} + {offset} {}", unit.unwrap_or_default()));
    }
    origin.state(Fact::Unit, unit);
    origin.state(Fact::BandNames, listed("description"));
    if description.has_function() {
        notices.push(
            "its ImageJ calibration function is not applied, so results are in stored units".into(),
        );
    }

    let extra_samples = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    let is_rgb = matches!(colours(decoder)?, Colours::RGB | Colours::YCbCr) && page.channels >= 3;
    let (page, calibration) = (Some(page), description.calibration());
    origin.tiff = Carried { page, tags, calibration, is_rgb, extra_samples };
    Ok(())
}

/// Names what the `later` pages say otherwise than the first, at which the decoder must be.
pub fn compare(decoder: &mut Decoder, later: &[usize], contents: &mut Contents) -> Result<()> {
    let tags = ALIKE.into_iter().flat_map(|(_, tags)| tags);
    let firsts = Vec::from_iter(tags.map(|&tag| (tag, copy(decoder, tag))));
    let mut disputed = HashSet::<Tag>::new();
    for &index in later {
        decoder.seek_to_image(index)?;
        for (tag, first) in &firsts {
            // A page without a tag shares the first's.
            disputed.extend(
                copy(decoder, *tag).filter(|own| Some(own) != first.as_ref()).map(|_| *tag),
            );
        }
    }
    for (name, tags) in ALIKE {
        if tags.iter().any(|tag| disputed.contains(tag)) {
            contents.origin.tiff.tags.retain(|own| !tags.contains(&own.0));
            contents.notices.push(format!("its pages differ in {name}"));
        }
    }
    Ok(())
}
