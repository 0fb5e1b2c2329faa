//! The tags that say where a picture's pixels lie and what they mean, which a result takes over.

use anyhow::Result;
use tiff::tags::{ByteOrder, PhotometricInterpretation as Colours, Tag, Type, ValueBuffer};

use super::Decoder;
use super::description::{Calibration, Description};
use super::page::{Page, colours};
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

/// The decoder must be at the first page. A damaged tag is as none, since the pixels may be whole.
pub fn read(
    decoder: &mut Decoder,
    page: Page,
    description: &Description,
    contents: &mut Contents,
) -> Result<()> {
    let Contents { origin, notices, .. } = contents;
    let mut copy = |tag| {
        let mut value = ValueBuffer::empty(Type::BYTE);
        decoder.image_ifd().find_tag_buf(tag, &mut value).ok()??;
        value.set_byte_order(ByteOrder::native());
        Some((tag, value.data_type(), value.as_bytes().to_vec()))
    };
    let mut tags = Vec::from_iter(GEOREFERENCING.into_iter().filter_map(&mut copy));
    // Programs word the same system differently, so only its numbers are compared.
    let place = tags.iter().filter(|(tag, ..)| *tag != Tag::GeoAsciiParamsTag);
    origin.state(
        Fact::Coordinates,
        (!tags.is_empty()).then(|| format!("{:?}", Vec::from_iter(place))),
    );
    tags.extend(RESOLUTION.into_iter().filter_map(copy));

    let mut sizes = Vec::new();
    for (tag, of_ome) in RESOLUTION.into_iter().zip(description.pixel_size()) {
        if let Some(size) = of_ome {
            let scale = (f64::from(u32::MAX) / size.max(1.0)).min(1e9).floor();
            let ratio = [scale as u32, (size * scale).round() as u32];
            // ImageJ's unit stands in for TIFF's.
            tags.retain(|own| own.0 != tag && own.0 != Tag::ResolutionUnit);
            tags.push((tag, Type::RATIONAL, ratio.map(u32::to_ne_bytes).concat()));
            tags.push((Tag::ResolutionUnit, Type::SHORT, 1u16.to_ne_bytes().into()));
        }
        let stated = decoder
            .get_tag_u32_vec(tag)
            .ok()
            .and_then(|ratio| Some(f64::from(*ratio.get(1)?) / f64::from(ratio[0])));
        // These are what programs write where they know no size.
        sizes.extend(of_ome.or(stated).filter(|size| ![1.0, 1.0 / 72.0].contains(size)));
    }
    origin.state(Fact::PixelSize, (!sizes.is_empty()).then(|| format!("{sizes:?}")));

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
    let [scale, offset] = [("scale", 1.0), ("offset", 0.0)].map(|(role, none)| {
        items(role)
            .filter_map(|value| value.parse().ok())
            .find(|&value| value != none)
            .unwrap_or(none)
    });
    let mut unit = items("unittype").next().map(String::from);
    if (scale, offset) != (1.0, 0.0) {
        notices.push(format!("its scale of {scale} and offset of {offset} are not applied, so results are in stored units"));
        unit = Some(format!("x * {scale} + {offset} {}", unit.unwrap_or_default()));
    }
    origin.state(Fact::Unit, unit);
    if description.has_function() {
        notices.push(
            "its ImageJ calibration function is not applied, so results are in stored units".into(),
        );
    }

    let extra_samples = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    let is_rgb = matches!(colours(decoder)?, Colours::RGB | Colours::YCbCr) && page.channels >= 3;
    origin.tiff = Carried {
        page: Some(page),
        tags,
        calibration: description.calibration(),
        is_rgb,
        extra_samples,
    };
    Ok(())
}
