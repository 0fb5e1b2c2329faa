//! FITS files, built here card by card.

use std::io::Read;

use flate2::read::GzEncoder;

use super::folder::{Folder, assert_prints};

/// `cards` are `KEYWORD=value`, with semicolons between them.
fn unit(cards: &str, data: &[u8]) -> Vec<u8> {
    let card = |card: &str| {
        let (keyword, value) = card.split_once('=').unwrap();
        format!("{keyword:<8}= {value:<70}")
    };
    let header = format!("{:<2880}", String::from_iter(cards.split(';').map(card)) + "END");
    let mut bytes = [header.as_bytes(), data].concat();
    bytes.resize(bytes.len().next_multiple_of(2880), 0);
    bytes
}

/// Those of the first block that have values, as [`unit`] takes them but with no spaces.
fn cards(file: &[u8]) -> String {
    let cards = file[..2880].chunks(80).filter(|card| card[8] == b'=');
    Vec::from_iter(cards.map(|card| String::from_utf8_lossy(card).replace(' ', ""))).join(";")
}

/// Bytes in two rows and two columns.
fn square(first: &str, cards: &str, pixels: [u8; 4]) -> Vec<u8> {
    unit(&format!("{first};BITPIX=8;NAXIS=2;NAXIS1=2;NAXIS2=2;{cards}"), &pixels)
}

/// Two 16-bit samples, stored as -32768 and 5.
fn image(cards: &str) -> Vec<u8> {
    unit(&format!("SIMPLE=T;BITPIX=16;NAXIS=1;NAXIS1=2;{cards}"), &[0x80, 0, 0, 5])
}

#[test]
fn zero_scale_and_blank_are_applied() {
    let folder = Folder::new();
    folder.write("signed.fits", image("BZERO=0"));
    folder.write("unsigned.FIT", image("BZERO=3.2768D4 / the usual"));
    folder.write("scaled.fts", image("BSCALE=0.5;BZERO=1;BLANK=-32768"));
    assert_prints(
        &folder,
        &[
            ("sort signed.fits", "-32768 5"),
            ("sort unsigned.FIT", "0 32773"),
            ("sort scaled.fts", "3.5 NaN"),
            ("stack unsigned.FIT unsigned.FIT --median", "0.0 32773.0"),
            ("stack unsigned.FIT scaled.fts --median --min-count 1", "0.0 16388.25"),
        ],
    );
}

#[test]
fn a_missing_value_is_a_scaled_one() {
    let folder = Folder::new();
    let cards = "SIMPLE=T;BITPIX=32;NAXIS=1;NAXIS1=2;BSCALE=0.1";
    folder.write("tenths.fits", unit(cards, &[0, 0, 0, 3, 0, 0, 0, 5]));
    folder.write("unsigned.fits", image("BZERO=32768"));
    assert_prints(
        &folder,
        &[
            ("stack tenths.fits tenths.fits --median --missing 0.3", "NaN 0.5"),
            (
                "stack tenths.fits unsigned.fits --trim 0 --missing 32773 --min-count 1 --dtype f32",
                "0.15 0.5",
            ),
        ],
    );
    let said = folder.succeeds("stack tenths.fits --median --missing 0.35").stderr;
    assert!(said.contains("scaled samples cannot be 0.35"), "{said}");
}

#[test]
fn an_extension_is_found_and_the_first_header_is_carried() {
    let folder = Folder::new();
    let units = [
        unit("SIMPLE=T;BITPIX=8;NAXIS=0;OBJECT='M 31';EXPTIME=1", &[]),
        unit("XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=4;NAXIS2=1;PCOUNT=3000", &[9; 3004]),
        unit(
            "XTENSION='IMAGE   ';BITPIX=8;NAXIS=1;NAXIS1=2;BZERO=10;EXPTIME=30;DATASUM='1'",
            &[1, 2],
        ),
    ];
    folder.write("first.fits", units.concat());
    folder.write("other.fits", image("OBJECT='M 33'"));
    folder.succeeds("stack first.fits first.fits other.fits --median -o out.fits");
    let out = folder.read("out.fits");
    assert_eq!(
        cards(&out),
        "SIMPLE=T;BITPIX=-32;NAXIS=1;NAXIS1=2;OBJECT='M31';EXPTIME=30;NCOMBINE=3"
    );
    assert_eq!(
        (out.len(), &out[2880..2888]),
        (5760, [11f32, 12.0].map(f32::to_be_bytes).as_flattened())
    );
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    let folder = Folder::new();
    let empty = unit("SIMPLE=T;BITPIX=8;NAXIS=0", &[]);
    let packed = unit("XTENSION='BINTABLE';BITPIX=8;NAXIS=0;ZIMAGE=T", &[]);
    for (bytes, cause) in [
        (image("A=1")[..2883].to_vec(), "its shape [2] needs 4 bytes of data, but it holds 3"),
        (image("A=1")[..500].to_vec(), "it has no whole FITS header"),
        (image("BZERO=none"), "its header has BZERO = none"),
        (unit("SIMPLE=T;BITPIX=12;NAXIS=1;NAXIS1=1", &[0]), "its header has BITPIX = 12"),
        (unit("SIMPLE=T;BITPIX=8;NAXIS=2;NAXIS1=9", &[]), "its header has no NAXIS2"),
        (
            unit("SIMPLE=T;BITPIX=8;NAXIS=1;NAXIS1=9000000000000", &[]),
            "its shape [9000000000000] needs",
        ),
        ([&empty[..], &packed].concat(), "its image is tile-compressed"),
        (empty, "it holds no image"),
    ] {
        folder.write("bad.fits", bytes);
        folder.fails("sort bad.fits", 1, &format!("cannot read bad.fits: {cause}"));
    }
}

#[test]
fn long_integers_with_a_blank_keep_what_f64_holds_or_get_a_notice() {
    let folder = Folder::new();
    let header = "SIMPLE=T;BITPIX=64;NAXIS=1;NAXIS1=2;BLANK=-1";
    let stored = |first: i64| [first, -1].map(i64::to_be_bytes).concat();
    folder.write(
        "unsigned.fits",
        unit(&format!("{header};BZERO=9223372036854775808"), &stored(i64::MIN + 7)),
    );
    assert_prints(&folder, &[("sort unsigned.fits", "7.0 NaN")]);
    folder.write("long.fits", unit(header, &stored((1 << 62) + 1)));
    let said = folder.succeeds("sort long.fits").stderr;
    assert!(said.contains("first 4611686018427387905"), "{said}");
}

#[test]
fn further_images_are_named_and_can_be_picked() {
    let folder = Folder::new();
    let extension =
        |name: &str, value| square("XTENSION='IMAGE'", &format!("EXTNAME='{name}'"), [value; 4]);
    let empty = unit("SIMPLE=T;BITPIX=8;NAXIS=0", &[]);
    folder.write("two.fits", [empty.clone(), extension("BLUE", 1), extension("RED", 5)].concat());
    folder.write("twins.fits", [empty, extension("SCI", 1), extension("SCI", 5)].concat());
    folder.notices(
        "stack two.fits two.fits --median",
        "1.0 1.0 1.0 1.0",
        "two.fits and 1 more: only the first is read of its images, 1 BLUE, 2 RED; --hdu",
    );
    assert_prints(
        &folder,
        &[
            ("sort two.fits --hdu red", "5 5 5 5"),
            ("sort two.fits --hdu 1", "1 1 1 1"),
            ("index-sum two.fits two.fits --hdu BLUE --hdu RED", "0 20"),
        ],
    );
    folder.fails("sort two.fits --hdu 0", 1, r#"no image "0", only 1 BLUE, 2 RED"#);
    folder.fails("sort twins.fits --hdu SCI", 1, "1 SCI, 2 SCI have the same name");
}

#[test]
fn a_mask_is_named_or_applied() {
    let folder = Folder::new();
    for (name, value, mark) in [("bad.fits", 200, 4), ("good.fits", 10, 0)] {
        let mask = square("XTENSION='IMAGE'", "EXTNAME='MASK'", [0, mark, 0, 0]);
        folder.write(name, [square("SIMPLE=T", "EXTEND=T", [1, value, 2, 3]), mask].concat());
    }
    folder.write("all.txt", "0 2");
    let stack = "stack bad.fits bad.fits good.fits --median";
    folder.notices(stack, "1.0 200.0 2.0 3.0", "--mask MASK");
    assert_prints(
        &folder,
        &[
            (&format!("{stack} --mask MASK"), "1.0 10.0 2.0 3.0"),
            ("segments all.txt bad.fits --mask MASK", "3.0 3.0"),
            ("segments all.txt bad.fits --mask MASK --median", "1.5 3.0"),
            ("sort bad.fits --mask 1", "1.0 NaN 2.0 3.0"),
        ],
    );
    folder.write(
        "odd.fits",
        [image("A=1"), unit("XTENSION='IMAGE';BITPIX=8;NAXIS=1;NAXIS1=3", &[0; 3])].concat(),
    );
    folder.fails("sort odd.fits --mask 1", 1, "its mask has shape [3], but its image has [2]");
    folder.fails("sort odd.fits --mask MASK", 1, r#"no image "MASK""#);
}

#[test]
fn frames_that_disagree_are_never_mixed_in_silence() {
    let folder = Folder::new();
    folder.write(
        "down.fits",
        square("SIMPLE=T", "ROWORDER='TOP-DOWN';BUNIT='e/s';CRPIX1=1", [1, 2, 3, 4]),
    );
    for (cards, pixels, notice) in [
        ("ROWORDER='BOTTOM-UP'", [3, 4, 1, 2], "turned over"),
        ("CRPIX1=1.0", [1, 2, 3, 4], "differ in orientation (TOP-DOWN; none)"),
        ("BUNIT='e/min'", [1, 2, 3, 4], "differ in unit (BUNIT e/s; BUNIT e/min)"),
        ("CRPIX1=2", [1, 2, 3, 4], "differ in coordinates"),
        ("CRPIX1=1;CTYPE1='GLON-TAN'", [1, 2, 3, 4], "differ in coordinates"),
        ("CRPIX1=1;CUNIT1='arcsec'", [1, 2, 3, 4], "differ in coordinates"),
        ("BAYERPAT='RGGB'", [1, 2, 3, 4], "differ in Bayer pattern"),
    ] {
        folder.write("other.fits", square("SIMPLE=T", cards, pixels));
        folder.notices("stack down.fits other.fits --trim 0", "1.0 2.0 3.0 4.0", notice);
    }
    folder.notices("filter other.fits --size 1x3 --median", "1.0 2.0 3.0 4.0", "Bayer mosaic");
    assert_prints(&folder, &[("stack other.fits other.fits --median", "1.0 2.0 3.0 4.0")]);
}

#[test]
fn a_stack_has_cards_that_fit_it_and_records_its_making() {
    let folder = Folder::new();
    let cube = "SIMPLE=T;BITPIX=8;NAXIS=3;NAXIS1=3;NAXIS2=1;NAXIS3=2;BUNIT='K';NCOMBINE=9;WCSAXES=3;\
        CTYPE1='RA---TAN';CTYPE2='DEC--TAN';CTYPE3='FREQ';CRVAL1=1;CRVAL3A=3;PC1_2=4;PC002003=5;A_ORDER=2";
    folder.write("cub\u{e9}'.fits", unit(cube, &[0; 6]));
    let start = "SIMPLE=T;BITPIX=-32;NAXIS=2";
    for (axis, expected) in [
        (
            0,
            "NAXIS1=3;NAXIS2=1;BUNIT='K';WCSAXES=2;CTYPE1='RA---TAN';CTYPE2='DEC--TAN';CRVAL1=1;PC1_2=4;A_ORDER=2;NCOMBINE=2",
        ),
        (2, "NAXIS1=1;NAXIS2=2;BUNIT='K';WCSAXES=2;CTYPE2='FREQ';CRVAL2A=3;PC1_2=5;NCOMBINE=3"),
    ] {
        folder.succeeds(&format!(
            "stack cub\u{e9}'.fits --axis {axis} --drop 0,1 -o out.fits --counts kept.fits"
        ));
        assert_eq!(cards(&folder.read("out.fits")), format!("{start};{expected}"));
        assert!(!cards(&folder.read("kept.fits")).contains("BUNIT"));
    }
    let header = String::from_utf8(folder.read("out.fits")[..2880].into()).unwrap();
    assert!(
        header.contains("HISTORY Stacked with --drop 0,1 ")
            && header.contains("HISTORY From cub??'.fits "),
        "{header}"
    );
}

#[test]
fn packed_files_are_read_or_refused_with_the_way_out() {
    let (folder, mut packed) = (Folder::new(), Vec::new());
    GzEncoder::new(&image("A=1")[..], Default::default()).read_to_end(&mut packed).unwrap();
    folder.write("in.fits.GZ", &packed);
    assert_prints(&folder, &[("stack in.fits.GZ in.fits.GZ --median", "-32768.0 5.0")]);
    let end = packed.len();
    packed[end - 8] ^= 1;
    folder.write("damaged.fits.gz", &packed);
    folder.fails("sort damaged.fits.gz", 1, "it cannot be unpacked");
    packed[end - 1] = 0x41;
    folder.write("huge.fits.gz", &packed);
    folder.fails("sort huge.fits.gz", 1, "unpacks to over 1073741824 bytes; gunzip");
    let rice = unit("XTENSION='BINTABLE';BITPIX=8;NAXIS=0;ZIMAGE=T", &[]);
    folder.write("in.fits.fz", [unit("SIMPLE=T;BITPIX=8;NAXIS=0", &[]), rice].concat());
    folder.fails("sort in.fits.fz", 1, "with funpack");
    folder.fails("sort in.fits.GZ -o out.fits.gz", 1, "cannot write out.fits.gz");
}

#[test]
fn floats_among_integers_get_a_notice() {
    let folder = Folder::new();
    folder.write("whole.fits", image("BZERO=32768"));
    folder.write("floats.fits", unit("SIMPLE=T;BITPIX=-32;NAXIS=1;NAXIS1=2", &[0; 8]));
    folder.notices("stack whole.fits floats.fits --median", "0.0 16386.5", "(16 bits; floats)");
}

#[test]
fn the_mask_that_is_advised_is_the_images_own() {
    let folder = Folder::new();
    for (version, advice) in [("EXTVER", "DQ"), ("OTHER", "2")] {
        let extension = |name, number, pixels| {
            square("XTENSION='IMAGE'", &format!("EXTNAME='{name}';{version}={number}"), pixels)
        };
        let units = [
            unit("SIMPLE=T;BITPIX=8;NAXIS=0", &[]),
            extension("SCI", 1, [1; 4]),
            extension("DQ", 1, [0, 1, 0, 0]),
            extension("SCI", 2, [2; 4]),
            extension("DQ", 2, [0, 0, 0, 1]),
        ];
        folder.write(&format!("{advice}.fits"), units.concat());
        folder.notices(&format!("sort {advice}.fits"), "1 1 1 1", &format!("--mask {advice} "));
        folder.notices(&format!("sort {advice}.fits --mask {advice}"), "1.0 NaN 1.0 1.0", "--hdu");
    }
    assert_prints(&folder, &[("sort DQ.fits --hdu 3 --mask DQ", "2.0 2.0 2.0 NaN")]);
}

#[test]
fn a_file_that_is_cut_in_a_later_header_gets_a_notice() {
    let folder = Folder::new();
    let second = square("XTENSION='IMAGE'", "A=1", [0; 4]);
    folder.write("in.fits", [&image("A=1"), &second[..1000]].concat());
    folder.notices("sort in.fits", "-32768 5", "cut short or damaged after unit 0");
}
