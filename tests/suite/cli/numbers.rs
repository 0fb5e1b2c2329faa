//! Arithmetic at the input's own width.

use super::folder::{Folder, assert_prints};

/// `index-sum` of the two columns of a table, whose rows `/` separates.
fn summed(folder: &Folder, name: &str, rows: &str) -> String {
    folder.write(name, format!("bin,value\n{}\n", rows.replace(" / ", "\n")));
    format!("index-sum {name} {name} --column 1 --column 2")
}

#[test]
fn a_table_is_summed_with_all_its_digits() {
    let folder = Folder::new();
    for (rows, flags, expected) in [
        ("0,10000001 / 0,10000002", "", "20000003"),
        ("0,1234567.89 / 0,0.01", "", "1234567.9"),
        ("0,1e300 / 0,0.1 / 0,-1e300", "", "0.1"),
        ("0,9007199254740992 / 0,1.0", "", "9007199254740993"),
        ("0,18446744073709551614 / 0,1", "", "18446744073709551615"),
        ("0,10000001 / 0,10000002", "--op mean", "10000001.5"),
        ("0,9007199254740992 / 0,9007199254740994", "--op mean", "9007199254740993"),
        ("0,0.1 / 0,0.30000000000000004", "--op max", "0.30000000000000004"),
    ] {
        let command = summed(&folder, "in.csv", rows);
        assert_prints(&folder, &[(&format!("{command} {flags}"), expected)]);
    }
}

#[test]
fn integers_do_not_wrap_at_32_bits() {
    let folder = Folder::new();
    folder.save("index.npy", &[2], &[0u8, 0]);
    folder.save("offsets.npy", &[2], &[0u8, 2]);
    folder.save("i32.npy", &[2], &[1_073_741_833i32; 2]);
    folder.save("i64.npy", &[2], &[1_073_741_833i64; 2]);
    for command in ["index-sum index.npy", "segments offsets.npy"] {
        for values in ["i32.npy", "i64.npy"] {
            assert_prints(&folder, &[(&format!("{command} {values}"), "2147483666")]);
        }
    }
}

#[test]
fn a_total_past_64_bits_is_a_float() {
    let (folder, most) = (Folder::new(), i64::MAX);
    let rows = format!("0,{most} / 0,{most} / 0,{most} / 1,{most} / 1,{most} / 1,-{most}");
    let command = summed(&folder, "in.csv", &rows);
    assert_prints(&folder, &[(&command, "2.7670116110564327e19 9223372036854775807")]);
    let said = folder.succeeds(&format!("{command} -o out.npy")).stderr;
    assert!(said.contains("widened to f64, which rounds some"), "{said}");
    assert_eq!(folder.load::<f64>("out.npy").1, [3.0 * most as f64, most as f64]);
}

#[test]
fn an_empty_bin_of_text_has_infinite_ends() {
    let folder = Folder::new();
    let short = summed(&folder, "short.csv", "0,3 / 2,-5");
    let long = summed(&folder, "long.csv", "0,9007199254740993 / 2,-5");
    assert_prints(
        &folder,
        &[
            (&format!("{short} --op min"), "3 inf -5"),
            (&format!("{long} --op max"), "9007199254740993 -inf -5"),
            (&format!("{short} --op min -o out.npy"), ""),
        ],
    );
    assert_eq!(folder.load::<f32>("out.npy").1, [3.0, f32::INFINITY, -5.0]);
}

#[test]
fn every_statistic_keeps_the_digits_of_f64() {
    let folder = Folder::new();
    folder.write("in.txt", "151.2092951\n151.2092963\n151.2092957\n");
    folder.save("row.npy", &[1, 3], &[151.2092951, 151.2092963, 151.2092957]);
    folder.write("offsets.txt", "0 3");
    assert_prints(
        &folder,
        &[
            ("rolling in.txt --window 3 --median", "NaN NaN 151.2092957"),
            ("stack in.txt --median", "151.2092957"),
            ("segments offsets.txt in.txt --drop 1", "151.2092957"),
            (
                "filter row.npy --size 1x3 --median --edge constant=151.2092952",
                "151.2092952 151.2092957 151.2092957",
            ),
        ],
    );
}

#[test]
fn statistics_of_long_integers_keep_their_digits() {
    let folder = Folder::new();
    folder.save("in.npy", &[4], &[u64::MAX, u64::MAX - 2, 1, 2]);
    folder.write("a.txt", "9007199254740993 1");
    folder.write("b.txt", "9007199254740997 NA");
    folder.save("c.npy", &[2], &[-1i8, 4]);
    assert_prints(
        &folder,
        &[
            (
                "rolling in.npy --window 2 --median",
                "NaN 18446744073709551614 9223372036854775807 1.5",
            ),
            (
                "rolling in.npy --window 2 --drop 1,0 --edge constant=18446744073709551615",
                "18446744073709551615 18446744073709551615 18446744073709551613 2.0",
            ),
            ("stack a.txt a.txt c.npy --median", "9007199254740993 1.0"),
            ("stack a.txt b.txt --median --min-count 1", "9007199254740995 1.0"),
        ],
    );
}

#[test]
fn long_integers_with_a_gap_lose_no_digit() {
    let folder = Folder::new();
    let rows = "0,9007199254740993 / 0, / 0,9007199254740992 / 1,-7 / 1,9007199254740997";
    let sum = summed(&folder, "in.csv", rows);
    folder.write("offsets.txt", "0 3 5");
    let runs = [
        ("sort", "-7 9007199254740992 9007199254740993 9007199254740997 NaN"),
        ("argsort", "3 2 0 4 1"),
        ("rank", "3.0 NaN 2.0 1.0 4.0"),
        ("top-k -k 2", "9007199254740997 9007199254740993"),
        ("stack --median --min-count 1", "9007199254740992"),
        ("stack --drop 1,0 --min-count 1", "9007199254740994"),
        ("stack --drop 1,0 --winsorize --min-count 1", "9007199254740994"),
        ("stack --sigma-clip 3 --spread mad --min-count 1", "9007199254740994"),
        ("stack --quantile 0.6 --method higher --min-count 1", "9007199254740993"),
        ("stack --mad --min-count 1", "2.5"),
        ("stack --median", "NaN"),
        ("rolling --window 3 --median", "NaN NaN NaN NaN 9007199254740992"),
        ("segments offsets.txt --median --min-count 1", "9007199254740992 4503599627370495.0"),
        ("segments offsets.txt --op max --skip-missing", "9007199254740993 9007199254740997"),
    ];
    for (command, expected) in runs {
        assert_prints(&folder, &[(&format!("{command} in.csv --column value"), expected)]);
    }
    assert_prints(
        &folder,
        &[
            (&sum, "NaN 9007199254740990"),
            (&format!("{sum} --skip-missing"), "18014398509481985 9007199254740990"),
            (&format!("{sum} --skip-missing --op min"), "9007199254740992 -7"),
            (&format!("{sum} --op mean"), "NaN 4503599627370495.0"),
        ],
    );
}

#[test]
fn long_integers_that_must_become_floats_get_a_notice() {
    let folder = Folder::new();
    folder.write("gap.txt", "9007199254740993 NA 1");
    folder.write("ones.txt", "1 1 1");
    folder.write("half.txt", "9007199254740993 0.5");
    for arguments in ["stack gap.txt --median --min-count 1 --scale ones.txt", "sort half.txt"] {
        let said = folder.succeeds(arguments).stderr;
        assert!(said.contains("changes some values, first 9007199254740993"), "{said}");
    }
}

#[test]
fn a_missing_value_gives_nan_and_a_hint_unless_it_is_skipped() {
    let folder = Folder::new();
    folder.write("offsets.txt", "0 3");
    let by_index = summed(&folder, "in.csv", "0,1 / 0, / 0,3");
    for command in [&by_index, "segments offsets.txt in.csv --column value"] {
        for (op, skipping) in [("sum", "4\n"), ("mean", "2.0\n"), ("min", "1\n")] {
            let plain = folder.succeeds(&format!("{command} --op {op}"));
            assert_eq!(plain.stdout, "NaN\n");
            assert!(plain.stderr.contains("--skip-missing"), "{}", plain.stderr);
            let printed = folder.succeeds(&format!("{command} --op {op} --skip-missing"));
            assert_eq!((&*printed.stdout, &*printed.stderr), (skipping, ""));
        }
    }
    folder.save("rows.npy", &[3, 2], &[0.5, f32::NAN, 1.0, 2.0, f32::NAN, f32::NAN]);
    assert_prints(
        &folder,
        &[
            ("segments offsets.txt rows.npy --skip-missing", "1.5 2.0"),
            ("segments offsets.txt rows.npy --skip-missing --op count", "2 1"),
            ("segments offsets.txt rows.npy --op count", "3"),
        ],
    );
    folder.fails("segments offsets.txt rows.npy --skip-missing --median", 2, "cannot be used with");
}

#[test]
fn negative_and_empty_indices_may_be_skipped_but_no_fraction() {
    let folder = Folder::new();
    folder.save("index.npy", &[4], &[0i64, -1, 1, 0]);
    folder.save("values.npy", &[4], &[1i64, 2, 4, 8]);
    let table = summed(&folder, "in.csv", "0,1 / ,2 / 1,4 / 0,8 / 4294967296,16");
    for (command, skipped) in [("index-sum index.npy values.npy", 1), (&table, 2)] {
        let printed = folder.succeeds(&format!("{command} --bins 2 --skip-bad"));
        assert_eq!(printed.stdout, "9\n4\n");
        assert!(printed.stderr.contains(&format!("skipped {skipped} ")), "{}", printed.stderr);
        folder.fails(&format!("{command} --bins 2"), 1, "--skip-bad");
    }
    let fraction = summed(&folder, "in.csv", "0,1 / 0.5,2");
    folder.fails(&format!("{fraction} --bins 2 --skip-bad"), 1, "element 1 is 0.5");
}

#[test]
fn an_empty_minimum_is_an_end_of_the_type_asked_for() {
    let folder = Folder::new();
    folder.save("first.npy", &[1], &[0u8]);
    folder.save("second.npy", &[1], &[1u8]);
    folder.save("small.npy", &[1], &[5i64]);
    folder.save("large.npy", &[1], &[3_000_000_000i64]);
    let start = "index-sum first.npy small.npy --op min --bins 2 -o bins.npy";
    let join = "index-sum second.npy large.npy --op min --into bins.npy";
    folder.succeeds(&format!("{start} --dtype i64"));
    assert_prints(&folder, &[(join, "5 3000000000")]);
    folder.succeeds(start);
    let said = folder.succeeds(join).stderr;
    assert!(said.contains("2147483647 may mark an empty bin"), "{said}");
}

#[test]
fn earlier_bins_of_nan_and_minus_zero_last() {
    let folder = Folder::new();
    folder.save("index.npy", &[2], &[0u8, 0]);
    folder.save("values.npy", &[2], &[1f32, 2.0]);
    folder.save("whole.npy", &[2], &[1i64 << 60, 1]);
    folder.save("bins.npy", &[3], &[5.0, -0.0, f32::NAN]);
    folder.write("bins.txt", "2\nNA\n");
    let join = "index-sum index.npy values.npy --into bins.npy";
    assert_eq!(folder.succeeds(join).stderr, "");
    assert_prints(
        &folder,
        &[
            (join, "8.0 -0.0 NaN"),
            (&format!("{join} --skip-missing"), "8.0 -0.0 NaN"),
            (&format!("{join} --skip-missing --op max"), "5.0 -0.0 NaN"),
            (
                "index-sum index.npy whole.npy --into bins.txt --skip-missing",
                "1152921504606846979 NaN",
            ),
        ],
    );
}

#[test]
fn long_integers_beside_a_gap_are_never_stored_rounded_in_silence() {
    let folder = Folder::new();
    let greatest =
        summed(&folder, "in.csv", "0,9007199254740993 / 0,") + " --op max --skip-missing";
    folder.succeeds(&format!("{greatest} -o out.npy"));
    assert_eq!(folder.load::<i64>("out.npy").1, [9_007_199_254_740_993]);
    folder.write("gap.txt", "1700000000000000003\nNA\n5\n");
    let said = folder.succeeds("sort gap.txt -o out.npy").stderr;
    assert!(said.contains("first 1700000000000000003"), "{said}");
}

#[test]
fn one_result_at_the_inputs_own_width_gets_no_notice() {
    let folder = Folder::new();
    folder.save("in.npy", &[3], &[1u8, 1, 2]);
    assert_eq!(folder.succeeds("stack in.npy --trim 0 -o out.npy").stderr, "");
}

#[test]
fn an_edge_constant_may_be_as_large_as_the_samples() {
    let folder = Folder::new();
    folder.save("f32.npy", &[1], &[0f32]);
    folder.save("f64.npy", &[1], &[0f64]);
    let flags = "--window 2 --median --edge constant=1e300";
    assert_prints(&folder, &[(&format!("rolling f64.npy {flags}"), "5e299")]);
    folder.fails(&format!("rolling f32.npy {flags}"), 1, "too large for f32");
}
