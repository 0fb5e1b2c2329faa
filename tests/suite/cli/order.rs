//! `rankfold sort`, `argsort`, `rank` and `top-k`.

use std::fmt::Debug;

use half::f16;
use npyz::{AutoSerialize, Deserialize};

use super::folder::{Folder, assert_prints};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("keys.npy", &[5], &[2.0, f32::NAN, -1.0, 2.0, 7.0]);
    folder.save("table.npy", &[3, 2], &[5i16, -1, 3, 8, 4, 0]);
    folder
}

#[test]
fn sorts_take_a_direction_a_place_for_nan_and_an_axis() {
    assert_prints(
        &folder(),
        &[
            ("sort keys.npy", "-1.0 2.0 2.0 7.0 NaN"),
            ("sort keys.npy --descending --nan first", "NaN 7.0 2.0 2.0 -1.0"),
            ("sort table.npy", "-1 5 3 8 0 4"),
            ("sort table.npy --axis -2", "3 -1 4 0 5 8"),
            ("argsort keys.npy --nan first", "1 2 0 3 4"),
            ("argsort keys.npy --descending --origin 1", "5 1 4 3 2"),
            ("argsort table.npy --axis 0", "1 0 2 2 0 1"),
        ],
    );
}

#[test]
fn ranks_take_every_tie_method() {
    assert_prints(
        &folder(),
        &[
            ("rank keys.npy", "2.5 NaN 1.0 2.5 4.0"),
            ("rank keys.npy --ties min --descending", "2.0 NaN 4.0 2.0 1.0"),
            ("rank keys.npy --ties max", "3.0 NaN 1.0 3.0 4.0"),
            ("rank keys.npy --ties dense", "2.0 NaN 1.0 2.0 3.0"),
            ("rank keys.npy --ties ordinal", "2.0 NaN 1.0 3.0 4.0"),
            ("rank table.npy --axis 0", "3.0 1.0 1.0 3.0 2.0 2.0"),
        ],
    );
}

#[test]
fn top_k_writes_values_and_positions_with_k_along_the_axis() {
    let folder = folder();
    folder.succeeds("top-k table.npy -k 2 --axis 0 -o top.npy --indices at.npy");
    assert_eq!(folder.load::<i16>("top.npy"), (vec![2, 2], vec![5, 8, 4, 0]));
    assert_eq!(folder.load::<u32>("at.npy"), (vec![2, 2], vec![0, 1, 2, 2]));
    assert_prints(
        &folder,
        &[("top-k keys.npy -k 2 --smallest", "-1.0 2.0"), ("top-k keys.npy -k 0", "")],
    );
}

#[test]
fn a_sort_keeps_every_type_and_every_digit() {
    fn check<T: AutoSerialize + Deserialize + Copy + PartialEq + Debug>(low: T, high: T) {
        let folder = Folder::new();
        folder.save("in.npy", &[3], &[high, low, high]);
        folder.succeeds("sort in.npy -o out.npy");
        assert_eq!(folder.load::<T>("out.npy"), (vec![3], vec![low, high, high]));
    }
    check(false, true);
    check(i8::MIN, i8::MAX);
    check(7, u16::MAX);
    check(u64::MAX - 1, u64::MAX);
    check(i64::MIN, i64::MIN + 1);
    check(f16::MIN, f16::EPSILON);
    check(1.0, 1.0 + f64::EPSILON);
}

#[test]
fn bad_flags_are_named() {
    let folder = folder();
    folder.fails("sort table.npy --axis 2", 1, "there is no axis 2 in an array of shape [3, 2]");
    folder.fails("top-k table.npy -k 3", 1, "k is 3, but at most 2");
    folder.fails("top-k keys.npy -k 1 -o out.npy --indices out.npy", 1, "named for two results");
    folder.fails("top-k keys.npy", 2, "-k");
    folder.fails("argsort keys.npy --origin 2", 2, "--origin");
    assert_eq!(folder.names(), ["keys.npy", "table.npy"]);
}
