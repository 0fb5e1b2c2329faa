//! `--missing`

use super::folder::{Folder, assert_prints};

#[test]
fn the_value_acts_as_nan_does_in_every_command() {
    let folder = Folder::new();
    folder.save("covered.npy", &[1], &[100u16]);
    folder.save("bare.npy", &[1], &[0u16]);
    folder.save("rows.npy", &[3, 2], &[4u8, 0, 0, 6, 8, 2]);
    folder.write("offsets.txt", "0 3");
    for (command, expected) in [
        ("stack covered.npy bare.npy bare.npy --median", "100.0"),
        ("stack rows.npy --trim 0", "6.0 4.0"),
        ("rolling rows.npy --window 2 --median --edge constant=0", "4.0 4.0 NaN 6.0 8.0 5.0"),
        ("filter rows.npy --size 3x1 --median --edge nearest", "4.0 6.0 6.0 4.0 8.0 2.0"),
        ("segments offsets.txt rows.npy --mad", "2.0 2.0"),
    ] {
        assert_prints(&folder, &[(&format!("{command} --missing 0 --min-count 1"), expected)]);
        let spread = folder.succeeds(&format!("{command} --missing 0"));
        assert!(spread.stdout.contains("NaN") && spread.stderr.contains("--min-count 1"));
    }
    assert_prints(
        &folder,
        &[
            ("segments offsets.txt rows.npy --missing 0", "NaN NaN"),
            ("segments offsets.txt rows.npy --missing 0 --op min --skip-missing", "4 2"),
        ],
    );
}

#[test]
fn a_long_integer_matches_no_neighbour() {
    let folder = Folder::new();
    folder.save("long.npy", &[3], &[(1i64 << 53) + 1, 1 << 53, 5]);
    folder.write("gap.txt", "9007199254740993 9007199254740992 NA 5");
    folder.write("ones.txt", "1 1 1");
    for (input, missing, most) in [
        ("long.npy", "9007199254740992", "9007199254740993"),
        ("long.npy", "9007199254740993.0", "9007199254740992"),
        ("long.npy --scale ones.txt", "9007199254740993", "9007199254740992.0"),
        ("gap.txt", "9007199254740992", "9007199254740993"),
        ("gap.txt", "9007199254740993", "9007199254740992"),
    ] {
        let arguments = format!("stack {input} --quantile 1 --missing {missing} --min-count 1");
        assert_prints(&folder, &[(&arguments, most)]);
    }
    folder.write("rows.txt", "9007199254740993 NA\n7 9007199254740995");
    folder.write("offsets.txt", "0 2");
    let columns = "segments offsets.txt rows.txt --median --missing 7 --min-count 1";
    assert_prints(&folder, &[(columns, "9007199254740993 9007199254740995")]);
}

#[test]
fn each_frame_has_the_value_in_its_own_type() {
    let folder = Folder::new();
    folder.save("single.npy", &[2], &[-999.9f32, 1.0]);
    folder.save("double.npy", &[2], &[4.0, -999.9f64]);
    folder.save("bytes.npy", &[2], &[0u8, 255]);
    let mean = "--trim 0 --min-count 1 --missing";
    assert_prints(
        &folder,
        &[
            (&format!("stack single.npy double.npy {mean} -999.9"), "4.0 1.0"),
            (&format!("stack single.npy single.npy {mean} -9.999e2"), "NaN 1.0"),
        ],
    );
    for value in ["-1", "256", "0.5"] {
        let printed = folder.succeeds(&format!("stack bytes.npy {mean} {value}"));
        assert_eq!(printed.stdout, "127.5\n");
        assert!(printed.stderr.contains(&format!("u8 samples cannot be {value}")));
    }
}
