//! `rankfold stack`, `rolling`, `filter`, and the statistics of `segments`.

use super::folder::{Folder, assert_prints};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("frames.npy", &[5, 2], &[1u16, 10, 2, 20, 3, 30, 6, 40, 900, 0]);
    folder.save("series.npy", &[5], &[1.0, f32::NAN, 3.0, 8.0, 4.0]);
    folder.save("offsets.npy", &[4], &[0u32, 3, 3, 5]);
    folder
}

#[test]
fn a_stack_takes_every_statistic_and_axis() {
    assert_prints(
        &folder(),
        &[
            ("stack frames.npy --median", "3.0 20.0"),
            ("stack frames.npy --drop 0,1", "3.0 15.0"),
            ("stack frames.npy --trim 0.2 --winsorize", "3.8 20.0"),
            ("stack frames.npy --sigma-clip 2", "3.0 20.0"),
            ("stack frames.npy --trim 0 --axis -1", "5.5 11.0 16.5 23.0 450.0"),
        ],
    );
}

#[test]
fn files_of_mixed_types_are_frames_with_a_scale_and_offset_each() {
    let folder = folder();
    folder.save("a.npy", &[1, 2], &[1u8, 2]);
    folder.save("b.npy", &[1, 2], &[-3i16, 4]);
    folder.save("c.npy", &[1, 2], &[0.5, f32::NAN]);
    folder.save("scale.npy", &[3], &[1.0f64, -1.0, 2.0]);
    folder.save("offset.npy", &[3], &[10i32, 0, 0]);
    assert_prints(&folder, &[("stack a.npy a.npy --median", "1.0 2.0")]);
    folder.succeeds("stack a.npy b.npy c.npy --drop 0 --min-count 1 --scale scale.npy --offset offset.npy -o out.npy --counts kept.npy");
    assert_eq!(folder.load::<f32>("out.npy"), (vec![1, 2], vec![5.0, 4.0]));
    assert_eq!(folder.load::<u32>("kept.npy"), (vec![1, 2], vec![3, 2]));

    folder.fails(
        "stack a.npy series.npy --median",
        1,
        "series.npy has shape [5], but a.npy has [1, 2]",
    );
    folder.fails(
        "stack a.npy b.npy --median --scale scale.npy",
        1,
        "holds 3 numbers, but there are 2 frames",
    );
    folder.fails("stack a.npy b.npy --median --axis 1", 1, "--axis must be 0");
}

#[test]
fn a_rolling_window_trails_or_is_centred() {
    assert_prints(
        &folder(),
        &[
            ("rolling series.npy --window 2 --median", "NaN NaN NaN 5.5 6.0"),
            (
                "rolling series.npy --window 3 --median --center --min-count 1",
                "1.0 2.0 5.5 4.0 6.0",
            ),
            (
                "rolling series.npy --window 2 --drop 1,0 --edge constant=-2.5 --min-count 1",
                "1.0 NaN NaN 8.0 8.0",
            ),
            (
                "rolling frames.npy --window 2 --drop 0,1 --axis 0 --edge wrap",
                "1.0 0.0 1.0 10.0 2.0 20.0 3.0 30.0 6.0 0.0",
            ),
        ],
    );
}

#[test]
fn a_filter_keeps_the_shape_and_the_channels() {
    let folder = folder();
    folder.save("photo.npy", &[1, 3, 2], &[1u8, 50, 200, 60, 3, 70]);
    folder.succeeds("filter photo.npy --size 3 --median -o out.npy");
    assert_eq!(
        folder.load::<f32>("out.npy"),
        (vec![1, 3, 2], vec![1.0, 50.0, 3.0, 60.0, 3.0, 70.0])
    );
    assert_prints(
        &folder,
        &[(
            "filter frames.npy --size 3x1 --median --edge mirror",
            "2.0 20.0 2.0 20.0 3.0 30.0 6.0 30.0 6.0 40.0",
        )],
    );
    folder.fails("filter series.npy --size 3 --median", 1, "a picture has two axes");
}

#[test]
fn segments_take_a_statistic_of_each_column() {
    let folder = folder();
    assert_prints(
        &folder,
        &[
            ("segments offsets.npy series.npy --median", "NaN NaN 6.0"),
            ("segments offsets.npy series.npy --trim 0.1 --min-count 1", "2.0 NaN 6.0"),
            ("segments offsets.npy frames.npy --median", "2.0 20.0 NaN NaN 453.0 20.0"),
        ],
    );
    folder.fails("segments offsets.npy series.npy --median --op sum", 2, "cannot be used with");
    folder.fails("segments offsets.npy series.npy --min-count 1", 2, "--median");
}

#[test]
fn columns_of_later_batches_reach_their_places() {
    let (folder, rows) = (folder(), 1 << 19);
    let samples = Vec::from_iter((0..3 * rows).map(|at| at as u8));
    folder.save("tall.npy", &[rows, 3], &samples);
    folder.write("offsets.txt", "1 4 9");
    folder.notices(
        "segments offsets.txt tall.npy --median --dtype u8",
        "6 7 8 18 19 20",
        "leave out",
    );
}

#[test]
fn empty_input_is_checked_like_any_other() {
    let folder = folder();
    folder.save::<u8>("wide.npy", &[0, 1 << 40], &[]);
    folder.save::<u8>("narrow.npy", &[3, 0], &[]);
    folder.save("none.npy", &[1], &[0u8]);
    assert_prints(
        &folder,
        &[("segments none.npy wide.npy --median", ""), ("filter narrow.npy --size 3 --median", "")],
    );
    folder.fails("segments none.npy narrow.npy --median", 1, "its rows are empty");
    folder.fails("filter narrow.npy --size 300 --median", 1, "at most 65535");
}

#[test]
fn flags_that_do_not_parse_end_with_status_2() {
    let folder = folder();
    for (arguments, message) in [
        ("stack frames.npy", "--median"),
        ("stack frames.npy --median --trim 0.1", "cannot be used with"),
        ("stack frames.npy --median --winsorize", "cannot be used with"),
        ("stack frames.npy --drop 1,2,3", "invalid digit"),
        ("filter frames.npy --size 3by3 --median", "invalid digit"),
        (
            "rolling series.npy --window 3 --median --edge reflect",
            "`symmetric` in scipy.ndimage but `mirror` in numpy.pad",
        ),
    ] {
        folder.fails(arguments, 2, message);
    }
}

#[test]
fn a_refused_run_leaves_its_output_as_it_was() {
    let folder = folder();
    folder.save("out.npy", &[1], &[7u8]);
    for (arguments, message) in [
        ("stack frames.npy --drop 2,3", "cutting 2 low and 3 high of 5 samples leaves none"),
        ("stack frames.npy --trim -0.1", "a fraction to trim is -0.1"),
        ("rolling series.npy --window 65536 --median", "at most 65535"),
        ("rolling series.npy --window 3 --sigma-clip 3", "only stacks, segments and groups"),
        ("filter frames.npy --size 3 --median --edge constant=-1", "from 0 to 65535 for u16"),
    ] {
        folder.fails(&format!("{arguments} -o out.npy"), 1, message);
    }
    assert_eq!(folder.load::<u8>("out.npy"), (vec![1], vec![7]));
}
