//! Each form of a table gives the clean one's numbers, or a message with the cause and the line.

use super::rows::{Separator, Table};
use super::{Choices, Decimal, Stated, read};

/// The shape, the values and the notices, or the error.
fn outcome(text: impl AsRef<[u8]>, column: Option<&str>, decimal: Option<Decimal>) -> String {
    outcome_of(text.as_ref(), Choices { column, decimal, ..Choices::default() })
}

fn outcome_of(text: &[u8], choices: Choices) -> String {
    match read(text, choices) {
        Ok(contents) => {
            let data = contents.body.load().unwrap();
            format!("{:?} {data:?}{}", contents.shape, contents.notices.concat())
        }
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn a_column_reads_the_same_in_every_form() {
    let utf16 = "\u{feff}name\tcost\r\na\t1234.5\r\nb\t\r\nc\t-2\r\n".encode_utf16();
    let utf16: Vec<_> = utf16.flat_map(u16::to_le_bytes).collect();
    let forms: &[&[u8]] = &[
        b"name,cost\na,1234.5\nb,\nc,-2",
        b"\xef\xbb\xbfcost,name\r\n1234.5,a\r\nNA,b\r\n-2,c\r\n",
        b"name, Cost \ra, 1234.5\rb, n/a\rc, -2\r",
        b"name;cost\na;1234,5\nb;\nc;-2\n",
        b"sep=;\nname;cost;\ncaf\xe9;1.234,5;\nb;#N/A;\nc;\xe2\x88\x922;\n",
        b"name,cost\n\"a,\n\"\"x\"\"\",\"1,234.5\"\nb,\"\"\nc,\"-2\"\n",
        b"Costs, by name\nOwner,me\n\nname,cost\n\na,1234.5\n  \nb,\nc,-2\n,\n,\n",
        b"Costs,,\n,,\n,name,cost\n,a,1234.5\n,b,\n,c,-2\n",
        b"# name cost\na  1.2345e3\n# a remark\n  b\tnan\nc -2\n",
        b"cost\n1234.5\n\"\"\n-2\n",
        b"cost\n1,234.5\n#N/A\n-2\n",
        b"#made by a script\n#name cost\na 1234.5\n#remark\nb nan\nc -2\n",
        b"Cost\nname,cost\na,1234.5\nb,\nc,-2\n",
        b"cost\n1234,5\nNA\n-2\n",
        &utf16,
    ];
    for form in forms {
        let text = String::from_utf8_lossy(form);
        assert_eq!(outcome(form, Some("cost"), None), "[3] F64([1234.5, NaN, -2.0])", "{text:?}");
    }
}

#[test]
fn a_table_of_numbers_is_an_array() {
    for (text, expected) in [
        ("1,2,3\n4,,6\n", "[2, 3] F64([1.0, 2.0, 3.0, 4.0, NaN, 6.0])"),
        ("Run 7\nx;y\n1,5;2\n", "[1, 2] F64([1.5, 2.0])"),
        ("3 1 2", "[3] F64([3.0, 1.0, 2.0])"),
        ("unit price\nNA\n1.234\n", "[2] F64([NaN, 1.234])"),
        ("9007199254740993\n-1\n", "[2] I64([9007199254740993, -1])"),
        ("0;1\n2;3\n4;\n", "[3, 2] F64([0.0, 1.0, 2.0, 3.0, 4.0, NaN])"),
        ("2023;2024\n2025;1\n", "[2, 2] F64([2023.0, 2024.0, 2025.0, 1.0])"),
        ("cost\n", "[0] F64([])it holds no numbers"),
    ] {
        assert_eq!(outcome(text, None, None), expected, "{text:?}");
    }
    assert_eq!(outcome("name,2024\na,7\n", Some("2024"), None), "[1] F64([7.0])");
    assert_eq!(outcome("# of hits;b\n7;8\n", Some("# of hits"), None), "[1] F64([7.0])");
}

#[test]
fn the_decimal_mark_settles_what_is_ambiguous() {
    for (text, as_point, as_comma) in [
        ("x\n1,5\n2,25\n", "[2, 2] F64([1.0, 5.0, 2.0, 25.0])", "[2] F64([1.5, 2.25])"),
        ("x\n1,234\n5\n", "[2] F64([1234.0, 5.0])", "[2] F64([1.234, 5.0])"),
        ("x;y\n1.234;5\n", "[1, 2] F64([1.234, 5.0])", "[1, 2] F64([1234.0, 5.0])"),
        ("x,y\n\"1,234\",5\n", "[1, 2] F64([1234.0, 5.0])", "[1, 2] F64([1.234, 5.0])"),
    ] {
        let open = outcome(text, None, None);
        assert!(open.starts_with("line 2") && open.contains("--decimal"), "{open}");
        assert!(outcome(text, None, Some(Decimal::Point)).starts_with(as_point), "{text:?}");
        assert_eq!(outcome(text, None, Some(Decimal::Comma)), as_comma);
    }
}

#[test]
fn no_row_is_lost_or_misread_in_silence() {
    for (text, column, message) in [
        ("a,b\r\n\r\n1,2\r\n3,4\r\n5,x\r\n", None, r#"line 5, column 2: "x" is not a number"#),
        ("a,b\n1,oops\n3,4\n5,6\n", None, r#"line 2, column 2: "oops""#),
        ("a,b\nbob,oops\nann,4\nsue,6\n", Some("2"), r#"line 2, column 2: "oops""#),
        ("a\n1x\n2\n3\n", None, r#"line 2, column 1: "1x""#),
        ("a\n#DIV/0!\n2\n3\n", None, "line 2, column 1"),
        ("a\nabout 1\n2\n3\n", None, "line 2, column 1"),
        ("\n", None, "it is empty"),
        ("1x\n2\n3\n", None, "taking line 1 as the header"),
        ("a,b\n100,200.5\n300,400.5\n500,600.5\n7", None, "but line 5 has 1"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", None, "but line 4 has 2"),
        (
            "a;b\n1,5;2\n2.5;3\n",
            None,
            "line 3, column 1: \"2.5\" is not a number with a decimal comma",
        ),
        ("a,b\n1,x\n2,\"y\n3,z\n", Some("a"), "line 3 opens a quote"),
        ("a\tb\n1\t2\n\t\n3\t4\n", None, "all empty (1)"),
        ("a,b\n1,2\n,\n3,4\n", None, "skipping rows whose cells are all empty (1)"),
        ("a,b\nx,2\nTotal,2\n", Some("b"), r#"line 3 is labelled "Total""#),
        ("a\n1\n\n\n3\n\n", None, "[2] F64([1.0, 3.0])skipping rows whose cells are all empty (2)"),
        ("a\n1\n#NV\n3\n", None, r##"line 3, column 1: "#NV""##),
        ("a,b\n# 1,2\nx,5\n", Some("b"), "[1] F64([5.0])skipping line 2 as a comment"),
        ("1 2\n#5 6\n3 4\n", Some("2"), "[2] F64([2.0, 4.0])skipping line 2 as a comment"),
        ("name,2023,2024\na,1,2\nb,3,4\n", Some("2"), "reading line 1 as data"),
        (",0\n0,7\n1,9\n", Some("2"), "reading line 1 as data"),
        ("0,1\n0.5,7\n1,9\n", None, "reading line 1 as data"),
        (
            "x,y\nr,1,2,3\ns,3,4,5\n",
            Some("x"),
            r#"line 1 names "x" among 2 cells, but most lines have 4"#,
        ),
        (
            "\"x\" \"y\"\n\"a\" 1 30\n\"b\" 2 10\n",
            Some("y"),
            "[2] F64([30.0, 10.0])line 1 is a name short",
        ),
        ("a,b\nm,s\n1,2\n3,4\n", Some("b"), "if the line holds units, give --skip-rows 2"),
        ("1,5\n2,25\n", None, "as two numbers"),
        ("n,v\n\"a,1\nb,2\nc\",3\nd,4\n", Some("v"), "[2] F64([3.0, 4.0])line 2 opens a quote"),
        ("0 0\n# \"a\n1 1\n# b\"\n3 3\n", Some("1"), "[2] F64([0.0, 3.0])line 2 opens a quote"),
        ("Year,2024\n\nn,v\na,1\nb,2\nc,3\n", Some("v"), "[3] F64([1.0, 2.0, 3.0])taking line 3"),
        ("# n,v\na,1\nn,v\nb,2\nc,3\n", Some("v"), r#"line 3, column 2: "v""#),
        ("a,a\n1,2\n", Some("a"), "have the same name"),
        ("a,b\n1,2\n", Some("0"), r#"no column "0", only 1 "a", 2 "b""#),
        ("1\0\n", None, "it is not text"),
    ] {
        let outcome = outcome(text, column, None);
        assert!(outcome.contains(message), "{text:?} gave {outcome}");
    }
}

#[test]
fn what_the_user_states_is_not_guessed() {
    for (text, column, separator, skipped_lines, has_header, expected) in [
        ("a:b\n1:2\n3:4\n", "b", ":", 0, None, "[2] F64([2.0, 4.0])"),
        ("1,5\n2,25\n", "2", ",", 0, None, "[2] F64([5.0, 25.0])"),
        ("a;x,b\nc;1,2\n", "b", ",", 0, None, "[1] F64([2.0])"),
        ("a,b\nm,s\n1.5,2\n", "b", "", 2, None, "[1] F64([2.0])"),
        ("a,b\nm,s\n1.5,2\n", "b", "", 2, Some(true), "[1] F64([2.0])"),
        ("\"open\n\n7,8\n1,2.5\n", "2", "", 3, None, "[1] F64([2.5])"),
        ("2023;2024\n1;2\n", "2", "", 0, Some(true), "[1] F64([2.0])"),
        ("2023;2024\n1;2\n", "2", "", 0, Some(false), "[2] F64([2024.0, 2.0])"),
        ("# x y\n1 2\n3 4\n", "2", "space", 0, Some(true), "[2] F64([2.0, 4.0])"),
        ("T\na;b\n1;x\n", "2", "", 1, Some(false), r#"line 2, column 2: "b" is not a number"#),
        (
            "T\n1;2;3\n4;5;6\n",
            "2",
            "",
            0,
            Some(true),
            "its first row has no name for each of 3 columns; pass a title with --skip-rows",
        ),
        ("1\n2\n", "1", "", 2, None, "--skip-rows 2 leaves nothing of it"),
    ] {
        let layout = Stated { separator: separator.parse().ok(), skipped_lines, has_header };
        let choices = Choices { column: Some(column), layout, ..Choices::default() };
        assert_eq!(outcome_of(text.as_bytes(), choices), expected, "{text:?}");
    }
}

#[test]
fn few_rows_of_a_wide_table_are_held() {
    let row = "7,".repeat(9_999);
    // The last column is empty in all that are held.
    let text = format!("{}{}{row}8\n", "Title\n".repeat(3), format!("{row}\n").repeat(59));
    let held = Table { text: &text, start: 0, separator: Separator::Byte(b',') }.sample();
    assert_eq!(held.len(), 30);
    let outcome = outcome(&text, Some("10000"), None);
    assert!(outcome.starts_with("[60] F64([NaN,") && outcome.contains("NaN, 8.0])"), "{outcome}");
}
