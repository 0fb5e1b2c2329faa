//! Damaged files give an error or an array of the shape that they state, and never a panic.

use std::io::{Cursor, Read};
use std::path::Path;

use ::tiff::encoder::compression::{CompressionAlgorithm, Lzw};
use ::tiff::encoder::{Rational, TiffEncoder};
use ::tiff::tags::Tag;

use super::{Choices, Contents, Format, Origin, Pixels, text};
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
    if seed.starts_with(b"\x89PNG") {
        bytes.get_mut(8..).and_then(repair_checksums);
    }
    bytes
}

/// Or else the decoder would stop the damage to a PNG's chunks before it reached our code.
fn repair_checksums(mut chunks: &mut [u8]) -> Option<()> {
    loop {
        let (len, rest) = chunks.split_first_chunk_mut()?;
        let (summed, rest) = rest.split_at_mut_checked(4 + u32::from_be_bytes(*len) as usize)?;
        let (sum, rest) = rest.split_first_chunk_mut()?;
        (*sum, chunks) = (crc32fast::hash(summed).to_be_bytes(), rest);
    }
}

/// What is read is written again, since a result carries what its input says.
fn check(name: &str, seed: &[u8], choices: Choices) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut rng) = (folder.path().join(name), fastrand::Rng::with_seed(1));
    let (format, mut read) = (Format::of_input(&path).unwrap(), 0);
    for round in 0..ROUNDS {
        std::fs::write(&path, if round == 0 { seed.into() } else { mutated(seed, &mut rng) })
            .unwrap();
        let opened = format.open(&path, choices);
        assert!(round > 0 || opened.is_ok(), "{name}: {:?}", opened.err());
        let Ok(Contents { shape, body, mut origin, .. }) = opened else { continue };
        let data = body.load().unwrap();
        assert_eq!(element_count(&shape), Some(data.len()));
        read += 1;
        if let Some(keys) = origin.keys.clone() {
            assert!(
                keys.groups.len() == data.len()
                    && keys.groups.iter().all(|&group| (group as usize) < keys.len())
            );
            written(format, &[keys.len()], &origin);
        } else if !shape.is_empty() && data.len() > 0 && format != Format::Npy {
            written(format, &shape, &origin);
            origin.remove_axis(rng.usize(..shape.len()), shape.len());
        }
    }
    assert!((2..ROUNDS).contains(&read), "{name}: {read} were read, with the seed");
}

fn written(format: Format, shape: &[usize], origin: &Origin) -> Vec<u8> {
    let numbers = (0..shape.iter().product()).map(|at: usize| at as u16);
    let mut out = Cursor::new(Vec::new());
    format.write(&mut out, Array::new(shape, Vec::from_iter(numbers)), origin).unwrap();
    out.into_inner()
}

#[test]
fn binary_formats() {
    let origin = Origin { pixels: Pixels::Channels, orientation: Some(6), ..Origin::default() };
    for name in ["in.npy", "in.png", "in.fits", "in.tif"] {
        let format = Format::of(Path::new(name)).unwrap();
        check(name, &written(format, &[2, 3, 4], &origin), Choices::default());
    }
}

#[test]
fn a_png_with_a_transparent_colour_a_size_and_an_orientation() {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(2, 1));
    info.trns = Some([0, 9][..].into());
    info.pixel_dims = Some(png::PixelDimensions { xppu: 5, yppu: 6, unit: png::Unit::Meter });
    info.exif_metadata = Some(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x04\0"[..].into());
    let encoder = png::Encoder::with_info(&mut file, info).unwrap();
    encoder.write_header().unwrap().write_image_data(&[9, 7]).unwrap();
    check("in.png", &file, Choices { mask: Some("MASK"), ..Choices::default() });
}

#[test]
fn times_and_gzip() {
    let header = b"{'descr': '=M8[ns]', 'fortran_order': False, 'shape': (2L,), }\n";
    let times =
        [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header, &[0; 15], &[0x80]].concat();
    check("in.npy", &times, Choices::default());
    let mut packed = Vec::new();
    // The name is outside the checksum, so some damage leaves a file that is read.
    flate2::GzBuilder::new()
        .filename("times.npy")
        .read(&times[..], Default::default())
        .read_to_end(&mut packed)
        .unwrap();
    check("in.npy.gz", &packed, Choices::default());
}

#[test]
fn tiffs_with_descriptions_tiles_and_masks() {
    let mut tile = Vec::new();
    Lzw.write_to(&mut tile, &[7; 16 * 24]).unwrap();
    for description in [
        "ImageJ=1\nimages=2\nchannels=2\nunit=um\n",
        r#"OME DimensionOrder="XYZCT" SizeX="3" SizeZ="2" PhysicalSizeX="0.5""#,
        r#"{"shape": [2, 1, 2, 3], "axes": "TCYX"}"#,
    ] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        for (role, bits) in [(0, 12), (4, 1), (0, 12)] {
            let mut page = encoder.image_directory().unwrap();
            let offset = page.write_data(&tile[..]).unwrap() as u32;
            for (tag, value) in [
                (Tag::NewSubfileType, role),
                (Tag::ImageWidth, 3),
                (Tag::ImageLength, 2),
                (Tag::BitsPerSample, bits),
                (Tag::Compression, 5),
                (Tag::PhotometricInterpretation, 1),
                (Tag::Orientation, 4),
                (Tag::SubIfd, 8),
                (Tag::TileWidth, 16),
                (Tag::TileLength, 16),
                (Tag::TileOffsets, offset),
                (Tag::TileByteCounts, tile.len() as u32),
            ] {
                page.write_tag(tag, value).unwrap();
            }
            page.write_tag(Tag::ImageDescription, description).unwrap();
            page.write_tag(Tag::XResolution, Rational { n: 5, d: 2 }).unwrap();
            page.write_tag(Tag::ModelPixelScaleTag, &[30.0, 30.0][..]).unwrap();
            page.write_tag(Tag::GdalNodata, "7").unwrap();
            page.write_tag(Tag::Unknown(42112), r#"role="scale">2<"#).unwrap();
            page.finish().unwrap();
        }
        check("in.tif", &file.into_inner(), Choices { mask: Some("MASK"), ..Choices::default() });
    }
}

#[test]
fn a_fits_extension_with_scaling_coordinates_and_a_mask() {
    let unit = |cards: &str| {
        format!("{:<2880}", String::from_iter(cards.split(';').map(|card| format!("{card:<80}"))))
    };
    let primary = unit(
        "SIMPLE  = T;BITPIX  = 8;NAXIS   = 0;WCSAXES = 1;CTYPE1  = 'RA---TAN';PC1_2   = 1;END",
    );
    let table = unit("XTENSION= 'BINTABLE';BITPIX  = 8;NAXIS   = 1;NAXIS1  = 0;PCOUNT  = 0;END");
    let image = |last: &str| {
        unit(&format!("XTENSION= 'IMAGE';BITPIX  = 16;NAXIS   = 1;NAXIS1  = 2;{last};END"))
    };
    let (scaled, mask) = (image("BSCALE  = 2.D0;BLANK   = 7"), image("EXTNAME = 'DQ'"));
    let file = format!("{primary}{table}{scaled}{:<2880}{mask}mark", "data");
    check(
        "in.fits",
        file.as_bytes(),
        Choices { hdu: Some("2"), mask: Some("DQ"), ..Choices::default() },
    );
}

#[test]
fn text() {
    let keys = ["k".into(), "2".into()];
    let stated = text::Stated { skipped_lines: 1, has_header: Some(true), ..Default::default() };
    for (seed, column, keys, layout) in [
        ("Title\n\nname;cost\n\"a;b\";1.234,5\nc;NA\n;\nd;2,5\n", Some("cost"), &[][..], None),
        ("# x y\n1 2\n3e5\t9007199254740993\n", None, &[], None),
        ("value\r\n1,5\r\n2\r\n3,25\r\n", Some("1"), &[], None),
        ("k,n,v\na,1.0,2\nb,007,\na,1,3\n,2,4\n", Some("v"), &keys, None),
        ("Title\nk v\nr a 1\ns b 2\n", Some("v"), &keys, Some(stated)),
    ] {
        let table = text::Choices {
            column,
            keys,
            layout: layout.unwrap_or_default(),
            ..Default::default()
        };
        check("in.csv", seed.as_bytes(), Choices { table, ..Choices::default() });
    }
}
