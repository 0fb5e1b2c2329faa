//! The type in which a result is stored, and the notices about it.

use half::f16;

use super::folder::{Folder, assert_prints};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("index.npy", &[3], &[0u8, 0, 1]);
    folder.save("offsets.npy", &[2], &[0u8, 3]);
    folder
}

/// The run says `notice` in one line that names the flag, or nothing if that is empty.
#[track_caller]
fn assert_says(folder: &Folder, arguments: &str, notice: &str) {
    let said = folder.succeeds(arguments).stderr;
    let names_flag = said.lines().count() == 1 && said.contains("--dtype");
    let is_right = if notice.is_empty() { said.is_empty() } else { names_flag };
    assert!(is_right && said.contains(notice), "`{arguments}` said {said:?}");
}

#[test]
fn a_binary_result_has_32_bits_unless_more_are_asked_for() {
    let folder = folder();
    folder.write("in.txt", "0.1 0.2 7");
    folder.save("in.npy", &[3], &[1i64, 2, 7]);
    for (arguments, expected) in [
        ("index-sum index.npy in.txt", &[0.1 + 0.2, 7.0][..]),
        ("index-sum index.npy in.txt --op min", &[0.1, 7.0]),
        ("index-sum index.npy in.npy --op mean", &[1.5, 7.0]),
        ("rolling in.txt --window 1 --median", &[0.1, 0.2, 7.0]),
        ("stack in.npy --median", &[2.0]),
    ] {
        assert_says(&folder, &format!("{arguments} -o out.npy"), "");
        let narrow = Vec::from_iter(expected.iter().map(|&wide: &f64| wide as f32));
        assert_eq!(folder.load::<f32>("out.npy").1, narrow, "{arguments}");
        assert_says(&folder, &format!("{arguments} --dtype f64 -o out.npy"), "");
        assert_eq!(folder.load::<f64>("out.npy").1, expected, "{arguments}");
    }
}

#[test]
fn totals_of_integers_are_widened_only_where_they_need_it() {
    let folder = folder();
    let sum = |values: &str, notice| {
        assert_says(&folder, &format!("index-sum index.npy {values} -o out.npy"), notice);
    };
    folder.save("in.npy", &[3], &[i64::from(i32::MAX) - 1, 1, -1]);
    sum("in.npy", "");
    assert_eq!(folder.load::<i32>("out.npy").1, [i32::MAX, -1]);
    folder.save("in.npy", &[3], &[i32::MAX, 1, -1]);
    sum("in.npy", "widened to i64");
    assert_eq!(folder.load::<i64>("out.npy").1, [1 << 31, -1]);
    sum("in.npy --dtype i32", "its nearest end is written for 1 ");
    assert_eq!(folder.load::<i32>("out.npy").1, [i32::MAX, -1]);

    folder.write("in.txt", "10000001 10000001 1");
    sum("in.txt", "");
    assert_eq!(folder.load::<f32>("out.npy").1, [20_000_002.0, 1.0]);
    folder.write("in.txt", "10000001 10000002 1");
    sum("in.txt", "widened to f64");
    assert_eq!(folder.load::<f64>("out.npy").1, [20_000_003.0, 1.0]);
    folder.write("in.txt", "9007199254740992 1 1");
    sum("in.txt", "widened to i64");
    assert_eq!(folder.load::<i64>("out.npy").1, [(1 << 53) + 1, 1]);

    folder.save("full.npy", &[2], &[u32::MAX, 0]);
    for (op, expected) in [("sum", [u32::MAX.into(), 1]), ("count", [(1u64 << 32) + 1, 1])] {
        let notice = if op == "sum" { "" } else { "widened to u64" };
        sum(&format!("index.npy --into full.npy --op {op}"), notice);
        sum(&format!("index.npy --into full.npy --op {op} --dtype u64"), "");
        assert_eq!(folder.load::<u64>("out.npy").1, expected);
    }
}

#[test]
fn a_result_is_rounded_once() {
    let folder = folder();
    // The total lies just above a tie of `f32`, and on it in `f64`.
    let terms = [1.0, 2f64.powi(-24), 2f64.powi(-80)];
    folder.save("in.npy", &[3], &terms);
    folder.succeeds("segments offsets.npy in.npy -o out.npy");
    assert_eq!(folder.load::<f32>("out.npy").1, [1.0 + f32::EPSILON]);
    folder.save("in.npy", &[3], &terms.map(|term| 3.0 * term));
    folder.succeeds("stack in.npy --trim 0 -o out.npy");
    assert_eq!(folder.load::<f32>("out.npy").1, [1.0 + f32::EPSILON]);

    folder.save("in.npy", &[1], &[1.0 + 2f64.powi(-11) + 2f64.powi(-40)]);
    folder.succeeds("sort in.npy --dtype f16 -o out.npy");
    assert_eq!(folder.load::<f16>("out.npy").1, [f16::ONE + f16::EPSILON]);

    // A third, which would be a half in `f64`.
    let odd = (1i64 << 51) + 1;
    folder.save("in.npy", &[3], &[odd, odd, odd + 1]);
    for command in ["stack in.npy --trim 0", "segments offsets.npy in.npy --op mean"] {
        assert_prints(&folder, &[(&format!("{command} --dtype i64"), &odd.to_string())]);
    }
}

#[test]
fn rounding_gets_a_notice_only_where_it_matters() {
    let folder = folder();
    // `f32` moves the first by 2e-6.
    for (values, notice) in [("64.000002 64.0625", ""), ("64.000002 64.015625", "too coarse")] {
        folder.write("in.txt", values);
        for command in ["rolling in.txt --window 1 --median", "sort in.txt --dtype f32"] {
            assert_says(&folder, &format!("{command} -o out.npy"), notice);
        }
        assert_says(&folder, "rolling in.txt --window 1 --median -o out.csv", "");
    }
    folder.write("in.txt", "1e39 1 2");
    assert_says(&folder, "index-sum index.npy in.txt -o out.npy", "infinity is written for 1 ");
    folder.save("in.npy", &[3], &[f32::MAX; 3]);
    assert_says(&folder, "index-sum index.npy in.npy", "infinity is written for 1 ");
    assert_says(&folder, "index-sum index.npy in.npy --dtype f64", "");
    folder.write("in.txt", "1e308 1e308 2");
    assert_says(&folder, "index-sum index.npy in.txt", "too large for f64");
    folder.write("in.txt", "inf 1 2");
    assert_says(&folder, "index-sum index.npy in.txt -o out.npy", "");
}

#[test]
fn integers_stored_as_integers_are_rounded_in_silence_but_not_their_nan() {
    let folder = folder();
    folder.save("in.npy", &[3], &[1u8, 2, 3]);
    let command = "rolling in.npy --window 2 --median --dtype u8 -o out.npy";
    assert_says(&folder, &format!("{command} --edge nearest"), "");
    assert_eq!(folder.load::<u8>("out.npy").1, [1, 2, 2]);
    assert_says(&folder, &format!("{command} --min-count 2"), "0 is written for 1 ");
    assert_eq!(folder.load::<u8>("out.npy").1, [0, 2, 2]);
}
