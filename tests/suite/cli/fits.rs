//! FITS files, built here card by card.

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
    let cards = out[..2880].chunks(80).map(|card| String::from_utf8_lossy(card).replace(' ', ""));
    let cards: Vec<_> = cards.filter(|card| card.contains('=')).collect();
    assert_eq!(
        cards,
        ["SIMPLE=T", "BITPIX=-32", "NAXIS=1", "NAXIS1=2", "OBJECT='M31'", "EXPTIME=30"]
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
