//! The many forms of TIFF, built here tag by tag, and what their tags say of their numbers.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult};
use tiff::encoder::compression::{CompressionAlgorithm, Lzw};
use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::Tag::{self, *};

use super::folder::{Folder, assert_prints};

enum Value<'a> {
    Shorts(&'a [u16]),
    Long(u32),
    Doubles(&'a [f64]),
    Ratio(u32, u32),
    Text(&'a str),
}
use Value::*;

/// The tags in which it differs from 2 x 1 grey bytes, and its strips or tiles.
type Page<'a> = (&'a [(Tag, Value<'a>)], &'a [&'a [u8]]);

fn tiff(pages: &[Page]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for &(tags, chunks) in pages {
        let mut page = encoder.image_directory().unwrap();
        let offsets =
            Vec::from_iter(chunks.iter().map(|&chunk| page.write_data(chunk).unwrap() as u32));
        let lens = Vec::from_iter(chunks.iter().map(|chunk| chunk.len() as u32));
        let is_tiled = tags.iter().any(|(tag, _)| *tag == TileWidth);
        page.write_tag(if is_tiled { TileOffsets } else { StripOffsets }, &offsets[..]).unwrap();
        page.write_tag(if is_tiled { TileByteCounts } else { StripByteCounts }, &lens[..]).unwrap();
        for (tag, value) in [
            (ImageWidth, 2u16),
            (ImageLength, 1),
            (BitsPerSample, 8),
            (PhotometricInterpretation, 1),
        ] {
            page.write_tag(tag, value).unwrap();
        }
        for (tag, value) in tags {
            match *value {
                Shorts(numbers) => page.write_tag(*tag, numbers),
                Long(number) => page.write_tag(*tag, number),
                Doubles(numbers) => page.write_tag(*tag, numbers),
                Ratio(n, d) => page.write_tag(*tag, Rational { n, d }),
                Text(text) => page.write_tag(*tag, text),
            }
            .unwrap();
        }
        page.finish().unwrap();
    }
    file.into_inner()
}

fn opened(folder: &Folder, name: &str) -> Decoder<Cursor<Vec<u8>>> {
    Decoder::new(Cursor::new(folder.read(name))).unwrap()
}

#[test]
fn tiles_of_lzw_are_read_whatever_their_padding() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(1));
    for (width, height, levels) in [(17, 16, 1), (33, 21, 2), (5, 40, 255)] {
        let pixels =
            Vec::from_iter((0..width * height).map(|_| 7u8.wrapping_add(rng.u8(..levels))));
        let tile = |top: usize, left: usize| {
            let at = |at: usize| (top + at / 16, left + at % 16);
            let pixel = |(y, x)| if y < height && x < width { pixels[y * width + x] } else { 0 };
            let mut packed = Vec::new();
            Lzw.write_to(&mut packed, &Vec::from_iter((0..256).map(at).map(pixel))).unwrap();
            packed
        };
        let row = |top| (0..width).step_by(16).map(move |left| tile(top, left));
        let tiles = Vec::from_iter((0..height).step_by(16).flat_map(row));
        let tags = [
            (ImageWidth, Shorts(&[width as u16])),
            (ImageLength, Shorts(&[height as u16])),
            (TileWidth, Shorts(&[16])),
            (TileLength, Shorts(&[16])),
            (Compression, Shorts(&[5])),
        ];
        folder.write("in.tif", tiff(&[(&tags, &Vec::from_iter(tiles.iter().map(Vec::as_slice)))]));
        folder.succeeds("filter in.tif --size 1 --median --dtype u8 -o out.npy");
        assert_eq!(folder.load::<u8>("out.npy"), (vec![height as u64, width as u64], pixels));
    }
}

#[test]
fn the_stored_values_are_read() {
    let folder = Folder::new();
    let white = || (PhotometricInterpretation, Shorts(&[0]));
    let palette = || [(PhotometricInterpretation, Shorts(&[3])), (ColorMap, Shorts(&[9; 768]))];
    let of_imagej =
        Vec::from_iter(palette().into_iter().chain([(ImageDescription, Text("ImageJ=1.54\n"))]));
    let forms: &[(Page, &str)] = &[
        ((&of_imagej, &[&[3, 200]]), "3 200"),
        ((&[(FillOrder, Shorts(&[2]))], &[&[0x80, 0x40]]), "1 2"),
        (
            (&[(BitsPerSample, Shorts(&[1])), (ImageLength, Shorts(&[2]))], &[&[0x40, 0xc0]]),
            "0 1 1 1",
        ),
        ((&[(BitsPerSample, Shorts(&[12]))], &[&[0x12, 0x3a, 0xbc]]), "291 2748"),
    ];
    for &(page, numbers) in forms {
        folder.write("in.tif", tiff(&[page]));
        assert_prints(&folder, &[("sort in.tif", numbers)]);
    }
    folder.write("in.tif", tiff(&[(&[(BitsPerSample, Shorts(&[1])), white()], &[&[0xc0]])]));
    folder.notices("sort in.tif", "1 1", "its stored values are read");
    folder.write("in.tif", tiff(&[(&[], &[&[1, 2]]), (&[white()], &[&[1, 2]])]));
    folder.notices("sort in.tif", "1 2 253 254", "its samples are inverted");
    folder.write("in.tif", tiff(&[(&palette(), &[&[3, 200]])]));
    folder.notices("sort in.tif", "3 200", "not the colours of its palette");
    folder.write("in.tif", tiff(&[(&[(BitsPerSample, Shorts(&[24]))], &[&[0; 6]])]));
    folder.fails("sort in.tif", 1, "24 bits are of a rare kind; Python's tifffile");
}

#[test]
fn a_band_past_the_colours_is_read_and_stays_no_alpha() {
    let folder = Folder::new();
    for (planar, chunks) in
        [(1, &[&[1, 2, 3, 0, 5, 6, 7, 8][..]][..]), (2, &[&[1, 5], &[2, 6], &[3, 7], &[0, 8]])]
    {
        let tags = [
            (PhotometricInterpretation, Shorts(&[2])),
            (SamplesPerPixel, Shorts(&[4])),
            (ExtraSamples, Shorts(&[0])),
            (PlanarConfiguration, Shorts(&[planar])),
        ];
        folder.write("in.tif", tiff(&[(&tags, chunks)]));
        assert_prints(
            &folder,
            &[
                ("sort in.tif --axis 0 -o out.tif", ""),
                ("sort out.tif --axis 0", "1 2 3 0 5 6 7 8"),
            ],
        );
        assert_eq!(opened(&folder, "out.tif").get_tag_u16_vec(ExtraSamples).unwrap(), [0]);
    }
}

#[test]
fn a_mask_is_named_or_applied() {
    let folder = Folder::new();
    let mask = [
        (NewSubfileType, Shorts(&[4])),
        (PhotometricInterpretation, Shorts(&[4])),
        (BitsPerSample, Shorts(&[1])),
    ];
    folder.write("in.tif", tiff(&[(&[], &[&[1, 2]]), (&[], &[&[3, 90]]), (&mask, &[&[0x80]])]));
    folder.notices("sort in.tif", "1 2 3 90", "--mask MASK");
    assert_prints(&folder, &[("stack in.tif --median --min-count 1 --mask MASK", "2.0 2.0")]);
    folder.fails("sort in.tif --mask 1", 1, "it has no HDUs");
    folder.fails("sort in.tif --hdu 1", 1, "--hdu is for FITS files");
}

/// Six pages of equal pixels.
fn stack(description: &str, values: [u8; 6]) -> Vec<u8> {
    let (tags, rows) = ([(ImageDescription, Text(description))], values.map(|value| [value; 2]));
    let chunks = rows.each_ref().map(|row| [&row[..]]);
    tiff(&chunks.each_ref().map(|chunks| (&tags[..], &chunks[..])))
}

#[test]
fn channels_are_kept_apart_from_slices() {
    let folder = Folder::new();
    let (interleaved, apart) = ([1, 100, 2, 200, 3, 250], [1, 2, 3, 100, 200, 250]);
    for (description, values) in [
        ("ImageJ=1.54\nimages=6\nchannels=2\nslices=3\n", interleaved),
        (r#"<OME><Pixels DimensionOrder="XYZCT" SizeC="2" SizeT="1" SizeX="2" SizeZ="3">"#, apart),
        (r#"{"shape": [2, 3, 1, 2], "axes": "CZYX"}"#, apart),
        (r#"{"shape": [1, 3, 2, 1, 2]}"#, interleaved),
    ] {
        folder.write("in.tif", stack(description, values));
        assert_prints(
            &folder,
            &[("sort in.tif -o out.tif", ""), ("stack out.tif --median", "2.0 2.0 200.0 200.0")],
        );
    }
    folder.write(
        "in.tif",
        stack("ImageJ=1.54\nchannels=2\nslices=3\nunit=um\nspacing=2.5\n", interleaved),
    );
    folder.succeeds("filter in.tif --size 3x1x1 --drop 0,2 -o out.tif");
    assert_prints(
        &folder,
        &[("stack out.tif --axis -1 --median", "1.0 100.0 1.0 100.0 2.0 200.0")],
    );
    folder.succeeds("stack in.tif --median -o out.tif");
    let description = opened(&folder, "out.tif").get_tag_ascii_string(ImageDescription).unwrap();
    assert!(
        description.ends_with("images=2\nhyperstack=true\nchannels=2\nunit=um\nspacing=2.5\n"),
        "{description}"
    );
    folder.notices("stack out.tif --median", "101.0 101.0", "its pages are channels");

    folder.write("in.tif", stack(r#"<OME><Pixels SizeX="2" SizeZ="3">"#, apart));
    folder.notices("stack in.tif --drop 0,5", "1.0 1.0", "so they are read as one axis");
}

#[test]
fn a_colour_stack_that_is_stored_as_one_page_is_refused() {
    let folder = Folder::new();
    let tags = [
        (PhotometricInterpretation, Shorts(&[2])),
        (SamplesPerPixel, Shorts(&[3])),
        (ImageDescription, Text("ImageJ=1.54\nimages=3\nslices=3\n")),
    ];
    folder.write("in.tif", tiff(&[(&tags, &[&[7; 18]])]));
    folder.fails("stack in.tif --median", 1, "more pictures than it has pages");
}

fn map(no_data: &str, east: f64, pixels: [u8; 2]) -> Vec<u8> {
    let tags = [
        (GdalNodata, Text(no_data)),
        (ModelTiepointTag, Doubles(&[0.0, 0.0, 0.0, east, 4e6, 0.0])),
        (GeoKeyDirectoryTag, Shorts(&[1, 1, 0, 1, 3072, 0, 1, 32633])),
        (GeoAsciiParamsTag, Text("WGS 84|")),
        (XResolution, Ratio(5, 2)),
        (Orientation, Shorts(&[3])),
    ];
    tiff(&[(&tags, &[&pixels])])
}

#[test]
fn no_data_is_missing() {
    let folder = Folder::new();
    folder.write("a.tif", map("255", 5e5, [255, 10]));
    folder.write("b.tif", map("0", 5e5, [255, 0]));
    folder.save("zones.npy", &[1, 2], &[0u8, 0]);
    assert_prints(
        &folder,
        &[
            ("filter a.tif --size 3 --trim 0 --min-count 1 --edge constant=255", "10.0 10.0"),
            ("filter a.tif --size 1 --median --missing 10", "NaN NaN"),
            ("stack a.tif b.tif --trim 0 --min-count 1", "255.0 10.0"),
            ("index-sum zones.npy a.tif --skip-missing", "10"),
            ("filter a.tif --size 1 --median --dtype u8 -o out.tif", ""),
        ],
    );
    let mut out = opened(&folder, "out.tif");
    assert_eq!(out.get_tag_ascii_string(GdalNodata).unwrap(), "255");
    assert!(matches!(out.read_image().unwrap(), DecodingResult::U8(pixels) if pixels == [255, 10]));
    folder.notices("sort a.tif", "10 255", "marks 255 as no data");
}

#[test]
fn a_result_keeps_its_place_on_the_map() {
    let folder = Folder::new();
    folder.write("a.tif", map("255", 5e5, [255, 10]));
    for arguments in ["filter a.tif --size 3 --median", "stack a.tif a.tif --median"] {
        folder.succeeds(&format!("{arguments} -o out.tif"));
        let (mut input, mut output) = (opened(&folder, "a.tif"), opened(&folder, "out.tif"));
        for tag in
            [ModelTiepointTag, GeoKeyDirectoryTag, GeoAsciiParamsTag, XResolution, Orientation]
        {
            assert_eq!(output.get_tag(tag).unwrap(), input.get_tag(tag).unwrap(), "{arguments}");
        }
        assert_eq!(output.get_tag_ascii_string(GdalNodata).unwrap(), "nan");
    }
    folder.succeeds("stack a.tif --axis 0 --median -o row.tif");
    assert_eq!(opened(&folder, "row.tif").find_tag(ModelTiepointTag).unwrap(), None);
    folder.notices(
        "filter a.tif --size 1 --median -o out.png",
        "",
        "does not keep the input's coordinates",
    );
    folder.write("b.tif", map("255", 6e5, [4, 20]));
    folder.notices(
        "stack a.tif b.tif --median",
        "NaN 15.0",
        "a.tif and b.tif differ in coordinates",
    );
    folder.write("c.tif", tiff(&[(&[(XResolution, Ratio(4, 1))], &[&[4, 20]])]));
    folder.notices(
        "stack a.tif c.tif --median",
        "NaN 15.0",
        "differ in pixel size (0.4 in; 0.25 in)",
    );
}

#[test]
fn what_is_not_applied_is_named() {
    let folder = Folder::new();
    let scaled =
        r#"<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.01</Item></GDALMetadata>"#;
    for (tag, notice) in [
        ((Unknown(42112), Text(scaled)), "scale of 0.01"),
        ((ImageDescription, Text("ImageJ=1.54\ncf=0\nc0=-32768\nc1=1\n")), "calibration function"),
        ((Orientation, Shorts(&[6])), "its pages differ in orientation"),
    ] {
        folder.write("in.tif", tiff(&[(&[tag], &[&[1, 2]]), (&[], &[&[3, 4]])]));
        folder.notices("sort in.tif", "1 2 3 4", notice);
    }
}

#[test]
fn later_pages_that_say_otherwise_are_named() {
    let folder = Folder::new();
    folder
        .write("in.tif", tiff(&[(&[], &[&[1, 2]]), (&[(GdalNodata, Text("255"))], &[&[255, 4]])]));
    folder.notices("stack in.tif --trim 0", "128.0 3.0", "differ in no-data, but only the first's");
    folder.notices("stack in.tif --trim 0 --missing 255 --min-count 1", "1.0 3.0", "no-data");

    let [west, east] = [&[1.0; 6], &[2.0; 6]].map(|point| [(ModelTiepointTag, Doubles(point))]);
    folder.write("in.tif", tiff(&[(&west, &[&[1, 2]]), (&east, &[&[3, 4]])]));
    folder.notices("filter in.tif --size 1 --median -o out.tif", "", "differ in georeferencing");
    assert_eq!(opened(&folder, "out.tif").find_tag(ModelTiepointTag).unwrap(), None);
    folder.write("in.tif", tiff(&[(&west, &[&[1, 2]]), (&west, &[&[3, 4]])]));
    assert_prints(&folder, &[("filter in.tif --size 1 --median -o out.tif", "")]);
}

#[test]
fn pixel_sizes_are_compared_with_their_units() {
    let folder = Folder::new();
    let sized = |description: &str, unit| {
        let tags = [
            (ImageDescription, Text(description)),
            (XResolution, Ratio(2, 1)),
            (ResolutionUnit, Shorts(&[unit])),
        ];
        tiff(&[(&tags, &[&[1, 2]])])
    };
    let imagej = |keys| sized(&format!("ImageJ=1.54\n{keys}\n"), 1);
    let ome = |keys| sized(&format!(r#"<OME><Pixels PhysicalSizeX="0.5" {keys}>"#), 1);
    for (a, b, sizes) in [
        (sized("A", 2), sized("A", 3), "(0.5 in; 0.5 cm)"),
        (imagej("unit=um"), imagej("unit=nm"), "(0.5 um; 0.5 nm)"),
        (imagej("unit=um\nspacing=1"), imagej("unit=um\nspacing=5"), "x 1 um; 0.5 um x 5 um)"),
        (ome(""), ome(r#"PhysicalSizeXUnit="nm""#), "(0.5 um; 0.5 nm)"),
    ] {
        folder.write("a.tif", a);
        folder.write("b.tif", b);
        folder.notices("stack a.tif b.tif --median", "1.0 2.0", sizes);
    }
    folder.write("b.tif", imagej("unit=um"));
    assert_prints(&folder, &[("stack a.tif b.tif --median", "1.0 2.0")]);
}

#[test]
fn a_pixel_size_of_omes_is_kept_with_the_unit_of_each_axis() {
    let folder = Folder::new();
    let ome = r#"<OME><Pixels PhysicalSizeX="0.5" PhysicalSizeY="500" PhysicalSizeYUnit="nm">"#;
    folder.write("in.tif", tiff(&[(&[(ImageDescription, Text(ome))], &[&[1, 2]])]));
    assert_prints(&folder, &[("sort in.tif -o out.tif", "")]);
    let mut result = opened(&folder, "out.tif");
    let size = |ratio: Vec<u32>| f64::from(ratio[1]) / f64::from(ratio[0]);
    assert_eq!(
        [XResolution, YResolution].map(|tag| size(result.get_tag_u32_vec(tag).unwrap())),
        [0.5, 500.0]
    );
    assert!(result.get_tag_ascii_string(ImageDescription).unwrap().contains("unit=um\nyunit=nm\n"));
}

#[test]
fn what_a_result_does_not_keep_is_named() {
    let folder = Folder::new();
    let gdal = r#"<Item role="unittype">m</Item><Item role="description">nir</Item>"#;
    folder.write("in.tif", tiff(&[(&[(Unknown(42112), Text(gdal))], &[&[1, 2]])]));
    folder.notices("sort in.tif -o out.tif", "", "does not keep the input's unit and band names");
}

#[test]
fn an_image_in_a_sub_directory_is_named_unless_it_is_a_thumbnail() {
    let folder = Folder::new();
    for role in [0, 1] {
        let first: Page = (&[(NewSubfileType, Long(role))], &[&[1, 2]]);
        let place = u32::from_ne_bytes(tiff(&[first])[4..8].try_into().unwrap());
        folder.write("in.tif", tiff(&[first, (&[(SubIfd, Long(place))], &[&[3, 4]])]));
        assert_eq!(folder.succeeds("sort in.tif").stderr.contains("SubIFDs"), role == 0);
    }
}

#[test]
fn a_volume_is_refused_as_one() {
    let folder = Folder::new();
    for chunks in [&[&[1, 2, 3, 4][..]][..], &[&[1, 2], &[3, 4]]] {
        folder.write("in.tif", tiff(&[(&[(Unknown(32997), Long(2))], chunks)]));
        folder.fails("sort in.tif", 1, "a volume (ImageDepth)");
    }
}

#[test]
fn frames_with_as_many_pages_are_stacked_whatever_their_axes() {
    let folder = Folder::new();
    folder.write("hyper.tif", stack("ImageJ=1.54\nchannels=2\nslices=3\n", [1, 2, 3, 4, 5, 6]));
    folder.write("flat.tif", stack("Plain", [3, 4, 5, 6, 7, 8]));
    for frames in ["hyper.tif flat.tif", "flat.tif hyper.tif"] {
        let means = "2.0 2.0 3.0 3.0 4.0 4.0 5.0 5.0 6.0 6.0 7.0 7.0";
        folder.notices(&format!("stack {frames} --trim 0"), means, "pages are paired in order");
    }
    folder.save("other.npy", &[6, 2, 1], &[0u8; 12]);
    folder.fails("stack hyper.tif other.npy --median", 1, "other.npy has shape [6, 2, 1]");
}
