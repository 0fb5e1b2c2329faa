//! Tables on their way through the program. The reader's own tests have the forms that they take.

use std::fs::File;

use super::folder::{Folder, assert_prints, expect_status};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("sales.csv", "day,shop,amount\nMon,1,2.5\nTue,0,NA\nWed,1,0.25\n");
    folder.write("offsets.txt", "0 1 3\n");
    folder
}

#[test]
fn a_column_is_picked_for_one_input_or_for_each() {
    let folder = folder();
    assert_prints(
        &folder,
        &[
            ("sort sales.csv --column amount", "0.25 2.5 NaN"),
            ("index-sum sales.csv sales.csv --column shop --column 3", "NaN 2.75"),
            ("segments offsets.txt sales.csv --column shop", "1 1"),
        ],
    );
    folder.save("keys.npy", &[1], &[1u8]);
    folder.fails("sort keys.npy --column 1", 1, "--column is for tables of text");
    folder.fails("index-sum sales.csv sales.csv --column shop", 1, "give --column twice");
    folder.fails("sort sales.csv", 1, r#"cannot read sales.csv: it has text in column 1 "day""#);
}

#[test]
fn standard_input_can_be_both_inputs() {
    let folder = folder();
    let mut command = folder.command("index-sum - - --column 2 --column 2");
    command.stdin(File::open(folder.path("sales.csv")).unwrap());
    assert_eq!(expect_status(&mut command, 0).stdout, "0\n2\n");
}

#[test]
fn names_are_written_back_as_text_where_they_still_fit() {
    let folder = folder();
    folder.write("in.tsv", "=cmd()\ta,b\n0.30000000000000004\t2\n-1e-300\t1\n");
    folder.succeeds("sort in.tsv --axis 0 -o out.csv");
    assert_eq!(folder.read("out.csv"), b"'=cmd(),\"a,b\"\n-1e-300,1.0\n0.30000000000000004,2.0\n");
    folder.succeeds("argsort in.tsv -o out.tsv");
    assert_eq!(folder.read("out.tsv"), b"0\t1\n0\t1\n");
}

#[test]
fn named_columns_are_not_mixed_in_silence() {
    let folder = folder();
    folder.write("in.csv", "a,b\n4,3\n2,1\n");
    for command in ["sort", "rank", "rolling --window 1 --median"] {
        let said = |flags| folder.succeeds(&format!("{command} in.csv {flags}")).stderr;
        assert!(said("").contains("give --axis 0"), "{command}");
        assert_eq!(said("--axis -1") + &said("--column b"), "");
    }
}

#[test]
fn a_stated_layout_applies_to_both_inputs() {
    let folder = folder();
    folder.write("odd.txt", "Run 7\n1:2\n3:4\n5:6\n7:8\n");
    folder.write("offsets.txt", "Run 7\nstart\n0\n1\n3\n");
    let layout = "--delimiter : --skip-rows 1 --header yes";
    assert_prints(
        &folder,
        &[
            (&format!("segments offsets.txt odd.txt {layout}"), "3 4 12 14"),
            (
                &format!("index-sum odd.txt odd.txt --column 1 --column 2 {layout}"),
                "0 0 0 4 0 6 0 8",
            ),
        ],
    );
    folder.fails("sort odd.txt --delimiter ab", 2, "one ASCII character");
}

#[test]
fn values_in_no_segment_get_a_notice() {
    let folder = folder();
    folder.write("inner.txt", "1 2");
    for (flags, result) in [("--op sum", "0"), ("--median", "0.0")] {
        let arguments = format!("segments inner.txt sales.csv --column shop {flags}");
        folder.notices(&arguments, result, "1 before the first, and 1 from the last on");
    }
}
