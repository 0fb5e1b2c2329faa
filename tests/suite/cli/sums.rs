//! `rankfold index-sum` and `rankfold segments`.

use super::folder::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("index.npy", &[4], &[2i64, 0, 2, 2]);
    folder.save("offsets.npy", &[4], &[0u8, 1, 1, 4]);
    folder.save("values.npy", &[4], &[1e30f32, 7.0, 1.5, -1e30]);
    folder.save("rows.npy", &[4, 2], &[1i16, -2, 3, -4, 5, -6, 7, -8]);
    folder
}

#[test]
fn every_op_by_index() {
    let folder = folder();
    let expected = [
        ("sum", "7.0\n0.0\n1.5\n"),
        ("mean", "7.0\nNaN\n0.5\n"),
        ("min", "7.0\ninf\n-1e30\n"),
        ("max", "7.0\n-inf\n1e30\n"),
        ("count", "1\n0\n3\n"),
    ];
    for (op, text) in expected {
        let printed = folder.succeeds(&format!("index-sum index.npy values.npy --op {op}"));
        assert_eq!((&*printed.stdout, &*printed.stderr), (text, ""), "{op}");
    }
}

#[test]
fn every_op_by_segment() {
    let folder = folder();
    let expected = [
        ("sum", "1 -2\n0 0\n15 -18\n"),
        ("mean", "1.0 -2.0\nNaN NaN\n5.0 -6.0\n"),
        ("min", "1 -2\n2147483647 2147483647\n3 -8\n"),
        ("max", "1 -2\n-2147483648 -2147483648\n7 -4\n"),
        ("count", "1\n0\n3\n"),
    ];
    for (op, text) in expected {
        assert_eq!(
            folder.succeeds(&format!("segments offsets.npy rows.npy --op {op}")).stdout,
            text,
            "{op}"
        );
    }
}

#[test]
fn rows_join_earlier_bins_in_the_wider_kind_of_type() {
    let folder = folder();
    folder.succeeds("index-sum index.npy rows.npy --bins 4 -o out.npy");
    assert_eq!(folder.load::<i32>("out.npy"), (vec![4, 2], vec![3, -4, 0, 0, 13, -16, 0, 0]));
    folder.save("old.npy", &[3, 2], &[0.5f64; 6]);
    folder.succeeds("index-sum index.npy rows.npy --into old.npy -o old.npy");
    assert_eq!(folder.load::<f32>("old.npy"), (vec![3, 2], vec![3.5, -3.5, 0.5, 0.5, 13.5, -15.5]));
    folder.save("seen.npy", &[3], &[1i64, 1, 1]);
    folder.succeeds("index-sum index.npy rows.npy --into seen.npy --op count -o out.npy");
    assert_eq!(folder.load::<u32>("out.npy"), (vec![3], vec![2, 1, 4]));
}

#[test]
fn an_index_of_several_axes_names_the_values_in_the_same_places() {
    let folder = folder();
    folder.save("faces.npy", &[4, 2], &[0.0f64, 1.0, 0.0, 1.0, 2.0, 2.0, 0.0, 0.0]);
    assert_eq!(folder.succeeds("index-sum faces.npy rows.npy").stdout, "3\n-6\n-1\n");
}

#[test]
fn a_bad_index_is_an_error_unless_it_may_be_skipped() {
    let folder = folder();
    folder.fails("index-sum index.npy values.npy --bins 2", 1, "indices[0] is 2");
    let printed = folder.succeeds("index-sum index.npy values.npy --bins 2 --skip-bad");
    assert_eq!(printed.stdout, "7.0\n0.0\n");
    assert!(printed.stderr.contains("skipped 3 "), "{}", printed.stderr);
    folder.fails("index-sum index.npy values.npy --skip-bad", 2, "--bins");
    folder.fails("index-sum index.npy values.npy --bins 3 --into values.npy", 2, "--into");
    folder.save("huge.npy", &[4], &[u32::MAX; 4]);
    folder.fails("index-sum huge.npy values.npy", 1, "[4294967296]");
}

#[test]
fn indices_that_leave_most_bins_empty_get_a_notice() {
    let folder = folder();
    folder.save("ids.npy", &[4], &[1_000_001u32; 4]);
    let said =
        |flags| folder.succeeds(&format!("index-sum ids.npy values.npy -o out.npy {flags}")).stderr;
    assert!(said("").contains("1000002 bins, nearly all empty"));
    assert_eq!(said("--bins 1000002"), "");
}

#[test]
fn shapes_and_offsets_that_do_not_fit_are_named() {
    let folder = folder();
    folder.fails(
        "index-sum rows.npy values.npy",
        1,
        "values.npy has shape [4], which must begin with the shape of rows.npy, [4, 2]",
    );
    folder.fails(
        "index-sum index.npy rows.npy --into values.npy",
        1,
        "values.npy has shape [4], but [bins, 2] is needed",
    );
    folder.fails(
        "index-sum index.npy values.npy --into values.npy --op mean",
        1,
        "a mean cannot join",
    );
    folder.fails("segments index.npy values.npy", 1, "offsets[1] is 0, after 2");
    folder.fails("segments rows.npy values.npy", 1, "offsets have one axis");
    folder.save("far.npy", &[2], &[0u32, 5]);
    for op in ["sum", "count"] {
        folder.fails(
            &format!("segments far.npy rows.npy --op {op}"),
            1,
            "offsets[1] is 5, past the data's length of 4",
        );
    }
}

#[test]
fn an_index_must_be_a_whole_number_in_range() {
    let folder = folder();
    folder.save("negative.npy", &[4], &[0i8, -1, 0, 0]);
    folder.fails(
        "index-sum negative.npy values.npy",
        1,
        "negative.npy: element 1 is -1, but it must fit u32",
    );
    folder.fails("index-sum values.npy values.npy", 1, "element 0 is 1e30");
    folder.save("halves.npy", &[4], &[0.0, 0.5, f64::NAN, 0.0]);
    folder.fails("index-sum halves.npy values.npy", 1, "element 1 is 0.5");
    folder.save("missing.npy", &[4], &[0.0, 1.0, f64::NAN, 0.0]);
    folder.fails("index-sum missing.npy values.npy", 1, "element 2 is NaN");
}
