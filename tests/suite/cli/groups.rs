//! `rankfold group`

use std::collections::BTreeMap;

use super::folder::{Folder, assert_prints, expect_status};

fn written(folder: &Folder, arguments: &str) -> String {
    folder.succeeds(&format!("group in.csv {arguments} -o out.csv"));
    String::from_utf8(folder.read("out.csv")).unwrap()
}

#[test]
fn each_key_has_a_labelled_row() {
    let folder = Folder::new();
    folder.write("words.csv", "north,1.5\nsouth,2\nnorth,4\n");
    folder.write(
        "long.csv",
        "90210,1\n4006381333931,2\n10001,4\n9007199254740993,8\n9007199254740992,16\n",
    );
    folder.write("small.csv", "0,1\n1,10\n0,2\n1,30\n0,90\n");
    assert_prints(
        &folder,
        &[
            ("group words.csv --by 1 --column 2 --op sum", "north 5.5 south 2.0"),
            (
                "group long.csv --by 1 --column 2 --op max",
                "10001 4 90210 1 4006381333931 2 9007199254740992 16 9007199254740993 8",
            ),
            ("group small.csv --by 1 --column 2 --median", "0 2.0 1 20.0"),
            ("group small.csv --by 1 --column 2 --sigma-clip 3 --spread mad", "0 1.5 1 20.0"),
            ("group small.csv --by 1 --column 2 --mad --min-count 3", "0 1.0 1 NaN"),
        ],
    );
    folder.notices(
        "group small.csv --by 1 --column 2 --sigma-clip 3",
        "0 31.0 1 20.0",
        "--spread mad",
    );
    folder.fails("group small.csv --by 1 --column 2", 2, "--op");
    folder.fails("group small.csv --by 1 --column 2 --op sum --median", 2, "cannot be used with");
    folder.fails("group small.csv --by 1 --median", 1, "with --column");
    folder.fails("group small.csv --by 3 --op count", 1, r#"no column "3""#);
    folder.fails(
        "group small.csv --by 1 --op count -o out.npy",
        1,
        "only a table can hold the keys",
    );
}

#[test]
fn missing_values_and_rows_with_no_key_are_skipped_and_counted() {
    let folder = Folder::new();
    folder.write("in.csv", "shop,n\na,9007199254740993\n,5\nb,\nNA,7\na,NA\nc,-1\na,2\n");
    for (flags, results) in [
        ("--op sum", "a 9007199254740995 b 0 c -1"),
        ("--op min", "a 2 b NaN c -1"),
        ("--op count", "a 2 b 0 c 1"),
        ("--quantile 1", "a 9007199254740993 b NaN c -1.0"),
    ] {
        let arguments = format!("group in.csv --by shop --column n {flags}");
        folder.notices(
            &arguments,
            results,
            "no key (2)\nrankfold: in.csv: skipping missing values (2)",
        );
    }
    folder.notices(
        "group in.csv --by shop --column n --op count --missing -1",
        "a 2 b 0 c 0",
        "values (3)",
    );
    assert_eq!(written(&folder, "--by shop --op count"), "shop,count\na,3\nb,1\nc,1\n");
}

#[test]
fn numbers_are_keys_by_value_and_codes_by_their_text() {
    let folder = Folder::new();
    folder.write("in.csv", "k;v\n10;1\n007;2\n7;4\n-2,5;8\n7,0;16\n12345678901234567890;32\n");
    let arguments = "--by k --column v --op sum";
    assert_eq!(
        written(&folder, arguments),
        "k,v\n-2.5,8\n'007,2\n7,20\n10,1\n'12345678901234567890,32\n"
    );
    assert!(
        folder
            .succeeds(&format!("group in.csv {arguments}"))
            .stderr
            .contains(r#""7" and "7,0" are one key"#)
    );
}

#[test]
fn keys_stay_text_in_a_spreadsheet() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "=k,v\n=1+1,v\n@x,b\n\"a,b;-1\",c\n2024-01-05,d\nNew York,e\nZ\u{fc}rich,\n",
    );
    assert_eq!(
        written(&folder, "--by =k --column v --op count"),
        "\u{feff}'=k,v\n'2024-01-05,1\n'=1+1,1\n'@x,1\nNew York,1\nZ\u{fc}rich,0\n\"a,b;'-1\",1\n"
    );
    assert!(
        folder
            .succeeds("group in.csv --by =k --op count")
            .stdout
            .contains("\n@x 1\n\"New York\" 1\n")
    );
    folder.write("latin.csv", b"k,v\ncaf\xe9,1\ncaf\xe8,2\n");
    folder.fails("group latin.csv --by k --column v --op sum", 1, "line 2: the key");
}

#[test]
fn several_keys_group_as_a_map_does() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(1));
    let (mut table, mut sums) = (String::from("n,b,a,c\n"), BTreeMap::new());
    for _ in 0..3000 {
        let ((a, b, c), n) =
            ((rng.char('a'..='f'), rng.i32(-12..12), rng.u8(..9)), rng.i64(-999..999));
        table += &format!("{n},{b},{a},{c}\n");
        *sums.entry((a, b, c)).or_insert(0) += n;
    }
    folder.write("in.csv", table);
    let rows =
        String::from_iter(sums.iter().map(|((a, b, c), sum)| format!("{a},{b},{c},{sum}\n")));
    assert_eq!(
        written(&folder, "--by a --by b --by 4 --column n --op sum"),
        format!("a,b,c,n\n{rows}")
    );
    folder.write("in.csv", "a,n\n");
    for flags in ["--op min", "--median"] {
        assert_eq!(written(&folder, &format!("--by a --column n {flags}")), "a,n\n");
    }
}

/// Each table, whose lines end in `/`, gives these results with this notice, or with none.
#[track_caller]
fn assert_groups(name: &str, cases: &[(&str, &str, &str, &str)]) {
    let folder = Folder::new();
    for &(table, flags, results, notice) in cases {
        folder.write(name, table.replace('/', "\n"));
        let arguments = format!("group {name} {flags}");
        match notice {
            "" => assert_prints(&folder, &[(&arguments, results)]),
            _ => folder.notices(&arguments, results, notice),
        }
    }
}

const COUNT: &str = "--by k --op count";
const SUM: &str = "--by k --column v --op sum";

#[test]
fn a_key_may_start_as_a_comment_does() {
    assert_groups(
        "in.txt",
        &[
            ("k/#rust/#go/#rust/plain", COUNT, "#go 1 #rust 2 plain 1", ""),
            ("k/#ff0000/#ff0000", "--by 1 --op count --header yes", "#ff0000 2", ""),
            ("k,v/# a,x/b,y", COUNT, r##""# a" 1 b 1"##, ""),
            (
                "k v/#a 1/b 2/# remark/#a 4/# more",
                SUM,
                "#a 5 b 2",
                "line 4 as a comment (2 in all)",
            ),
            ("k,v/a,1/# well, then/a,2", SUM, "a 3", "line 3 as a comment"),
            ("# k,v/a,1/a,2", SUM, "a 3", ""),
            ("# k,v/a,1/a,2", "--by 1 --op count", "a 2", "line 1 as a comment"),
        ],
    );
}

#[test]
fn no_row_is_taken_for_the_header_in_silence() {
    let units = "k,v/unit,kg/a,5/b,6";
    assert_groups(
        "in.csv",
        &[
            (units, &format!("{SUM} --header yes --skip-rows 2"), "a 5 b 6", ""),
            (units, "--by 1 --column 2 --op sum --skip-rows 2 --header no", "a 5 b 6", ""),
            ("k,v/unit,kg/a,x/b,6/b,7", &format!("{COUNT} --skip-rows 2"), "a 1 b 2", ""),
            ("k,/k,v/a,1", &format!("{COUNT} --skip-rows 1"), "a 1", ""),
            ("k,v/foo,x/K,y/bar,1/baz,3/q,4", COUNT, "K 1 bar 1 baz 1 foo 1 q 1", ""),
            ("k,/k,v/a,1", SUM, "a 1", "taking line 2 as the header"),
            (
                "# k,v/a,x/b,y",
                "--by 1 --op count --header yes",
                "b 1",
                "taking line 2 as the header",
            ),
            ("n,A1/n,5/s,6/s,7", "--by 1 --op count", "n 1 s 2", "taking line 1 as the header"),
            ("k,2023,2024/a,1,2", "--by k --column 2024 --op sum", "a 2", ""),
            ("k,2023,2024/a,1,2", "--by 2024 --column 2 --op sum", "2 1", ""),
        ],
    );
}

#[test]
fn only_a_row_of_units_gets_the_advice_to_skip_it() {
    let folder = Folder::new();
    for (rows, is_advised) in [("u,kg\na,5", true), ("a,True\nb,1", false), ("a,yes\nb,no", false)]
    {
        folder.write("in.csv", format!("k,v\n{rows}\n"));
        let said = expect_status(&mut folder.command(&format!("group in.csv {SUM}")), 1).stderr;
        assert_eq!(said.contains("--skip-rows 2 --header no"), is_advised, "{said}");
    }
}

#[test]
fn a_lone_column_of_keys_is_not_split_at_spaces() {
    let cities = ("k/New York/Los Angeles/New York", COUNT, r#""Los Angeles" 1 "New York" 2"#, "");
    let times = (
        "2024-01-05 10:00/2024-01-05 10:00",
        "--by 1 --op count --header no",
        r#""2024-01-05 10:00" 2"#,
        "",
    );
    let of_r = (r#""k" "v"/"a" 1 30/"b" 1 10"#, COUNT, "1 2", "a name short");
    assert_groups("in.csv", &[cities, times]);
    assert_groups("in.txt", &[cities, of_r]);
}

#[test]
fn letter_case_tells_a_key_from_a_missing_one() {
    let table = "k,v/Na,1/Nan,2/Null,3/none,4/NULL,5/nan,6/Na,none";
    assert_groups(
        "in.csv",
        &[
            (table, COUNT, "Na 2 Nan 1 Null 1 none 1", "no key (2)"),
            (table, SUM, "Na 1 Nan 2 Null 3 none 4", "missing values (1)"),
        ],
    );
}
