//! PNG and TIFF files, written and read here through their crates alone.

use std::io::Cursor;

use png::{BitDepth, ColorType};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::encoder::colortype::{Gray8, RGB16};
use tiff::encoder::{Compression, TiffEncoder};

use super::folder::{Folder, assert_prints};

fn png_row(width: u32, colour: ColorType, depth: BitDepth, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

fn decoded(file: Vec<u8>) -> (ColorType, BitDepth, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (frame.color_type, frame.bit_depth, bytes)
}

/// A page of one row for each of `rows`.
fn grey_tiff(rows: &[&[u8]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    rows.iter().for_each(|row| encoder.write_image::<Gray8>(row.len() as u32, 1, row).unwrap());
    file.into_inner()
}

#[test]
fn a_png_result_is_rounded_at_the_depth_of_the_input() {
    let folder = Folder::new();
    folder.write("a.png", png_row(1, ColorType::Rgb, BitDepth::Eight, &[0, 10, 255]));
    folder.write("b.png", png_row(1, ColorType::Rgb, BitDepth::Eight, &[2, 11, 255]));
    folder.succeeds("stack a.png b.png a.png --trim 0 -o out.png");
    assert_eq!(
        decoded(folder.read("out.png")),
        (ColorType::Rgb, BitDepth::Eight, vec![1, 10, 255])
    );

    folder.write("deep.png", png_row(2, ColorType::Grayscale, BitDepth::Sixteen, &[1, 0, 3, 4]));
    let said = folder.succeeds("rolling deep.png --window 2 --median -o out.png").stderr;
    assert_eq!(
        decoded(folder.read("out.png")),
        (ColorType::Grayscale, BitDepth::Sixteen, vec![0, 0, 2, 2])
    );
    assert!(said.contains("out.png: u16 has no NaN, so 0 is written for 1 "), "{said}");
}

#[test]
fn fractions_that_leave_a_png_black_get_a_notice() {
    let folder = Folder::new();
    for (samples, is_lost) in [([0.25, 1.0], true), ([0.0, 1.0], false), ([0.25, 9.0], false)] {
        folder.save::<f32>("in.npy", &[1, 2], &samples);
        let said = folder.succeeds("filter in.npy --size 1 --median -o out.png").stderr;
        assert_eq!(said.contains("all but black"), is_lost, "{samples:?}: {said}");
    }
}

#[test]
fn each_page_of_a_tiff_is_a_frame_or_a_picture() {
    let folder = Folder::new();
    folder.write("pages.tif", grey_tiff(&[&[1, 90, 3], &[4, 5, 6], &[9, 8, 70]]));
    folder.succeeds("filter pages.tif --size 3 --median -o out.tiff");
    folder.succeeds("filter pages.tif --size 1 --median -o cube.fits");
    assert_prints(
        &folder,
        &[
            ("stack pages.tif --median", "4.0 8.0 6.0"),
            ("stack out.tiff --drop 0,2", "1.0 3.0 3.0"),
            ("filter cube.fits --size 3 --median", "1.0 3.0 3.0 4.0 5.0 6.0 9.0 9.0 70.0"),
        ],
    );
}

#[test]
fn a_colour_tiff_gives_floats_unless_a_type_is_named() {
    let (folder, mut file) = (Folder::new(), Cursor::new(Vec::new()));
    TiffEncoder::new(&mut file)
        .unwrap()
        .write_image::<RGB16>(2, 1, &[1, 2, 3, 1001, 4, 6])
        .unwrap();
    folder.write("in.tif", file.into_inner());
    let result = |flags: &str| {
        folder.succeeds(&format!("filter in.tif --size 1x2 --median -o out.tif {flags}"));
        Decoder::new(Cursor::new(folder.read("out.tif"))).unwrap().read_image().unwrap()
    };
    assert!(
        matches!(result(""), DecodingResult::F32(values) if values == [1.0, 2.0, 3.0, 501.0, 3.0, 4.5])
    );
    assert!(
        matches!(result("--dtype u16"), DecodingResult::U16(values) if values == [1, 2, 3, 501, 3, 4])
    );
}

#[test]
fn a_bad_picture_is_named_with_the_cause() {
    let folder = Folder::new();
    let small = png_row(3, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3]);
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 1 << 20, 1 << 20).write_header().unwrap());
    let pages = grey_tiff(&[&[1, 2], &[3, 4]]);
    let mut wide = grey_tiff(&[&[1, 2]]);
    let width_entry = [256u16.to_ne_bytes(), 4u16.to_ne_bytes()].concat();
    let at = wide.windows(4).position(|entry| entry == width_entry).unwrap();
    wide[at + 8..at + 12].fill(0x7f);
    let mut sparse = grey_tiff(&[&[1, 2]]);
    let offsets_entry = [273u16.to_ne_bytes(), 4u16.to_ne_bytes()].concat();
    let at = sparse.windows(4).position(|entry| entry == offsets_entry).unwrap();
    sparse[at + 8..at + 12].fill(0);
    for (name, bytes, cause) in [
        ("a.png", &small[..small.len() - 20], "it is cut short or damaged"),
        ("b.png", &huge, "it claims 1048576 x 1048576 pixels"),
        ("c.png", &pages, "it has no valid PNG header"),
        ("d.tif", &pages[..pages.len() - 20], "it is cut short or damaged after page 1"),
        ("e.tif", &wide, "page 1 claims [1, 2139062143] of u8"),
        ("f.tif", &grey_tiff(&[&[1, 2], &[3]]), "page 2 is [1, 1] of u8, but the first is [1, 2]"),
        ("g.tif", &sparse, "page 1: some of its strips or tiles were never written"),
    ] {
        folder.write(name, bytes);
        folder.fails(&format!("sort {name}"), 1, &format!("cannot read {name}: {cause}"));
    }
}

#[test]
fn frames_of_different_depths_get_a_notice() {
    let folder = Folder::new();
    folder.write("8.png", png_row(1, ColorType::Grayscale, BitDepth::Eight, &[255]));
    folder.write("16.png", png_row(1, ColorType::Grayscale, BitDepth::Sixteen, &[255, 255]));
    folder.notices(
        "stack 8.png 8.png 16.png --median",
        "255.0",
        "8.png and 16.png differ in bit depth (8 bits; 16 bits)",
    );
}

#[test]
fn transparency_is_a_mask_and_a_png_keeps_its_size_and_orientation() {
    let folder = Folder::new();
    folder
        .write("alpha.png", png_row(2, ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 0, 7, 1]));
    folder.notices("filter alpha.png --size 1 --median", "9.0 0.0 7.0 1.0", "--mask MASK");

    let (mut file, mut info) = (Vec::new(), png::Info::with_size(2, 1));
    info.trns = Some([0, 9][..].into());
    info.pixel_dims = Some(png::PixelDimensions { xppu: 500, yppu: 600, unit: png::Unit::Meter });
    info.exif_metadata =
        Some(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0"[..].into());
    png::Encoder::with_info(&mut file, info)
        .unwrap()
        .write_header()
        .unwrap()
        .write_image_data(&[9, 7])
        .unwrap();
    folder.write("keyed.png", file);
    assert_prints(
        &folder,
        &[
            ("filter alpha.png --size 1 --median --mask MASK", "NaN NaN 7.0 1.0"),
            ("sort keyed.png --mask mask", "7.0 NaN"),
        ],
    );
    folder.succeeds("sort keyed.png -o out.png");
    let reader = png::Decoder::new(Cursor::new(folder.read("out.png"))).read_info().unwrap();
    assert_eq!(reader.info().pixel_dims.map(|size| (size.xppu, size.yppu)), Some((500, 600)));
    assert_eq!(
        reader.info().exif_metadata.as_ref().unwrap()[10..20],
        [1, 0x12, 0, 3, 0, 0, 0, 1, 0, 6]
    );
    folder.notices(
        "sort keyed.png -o out.fits",
        "",
        "does not keep the input's orientation and pixel size",
    );
}
