//! The sides, axes and footprint of `rankfold filter`.

use super::folder::{Folder, assert_prints};

/// The largest of each window is 1 where that covers the volume's centre.
const COVERS: &str = "--quantile 1 --edge constant=0 --dtype u8";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("dot.npy", &[3, 3, 3], &Vec::from_iter((0..27).map(|at| u8::from(at == 13))));
    folder.write("corner.txt", "1 0 0\n0 0 0\n0 0 0");
    folder
}

#[test]
fn a_window_lies_along_its_axes() {
    let folder = folder();
    folder.succeeds("filter dot.npy --size 1 --median -o dot.fits");
    for (flags, covered) in [
        ("dot.npy --size 3x1", &[4, 13, 22][..]),
        ("dot.fits --size 3x1", &[10, 13, 16]),
        ("dot.fits --size 3x1x1", &[4, 13, 22]),
        ("dot.npy --size 1x1x3", &[12, 13, 14]),
        ("dot.npy --size 3x1 --axes -1,0", &[12, 13, 14]),
        ("dot.fits --size 3 --footprint disk", &[10, 12, 13, 14, 16]),
        ("dot.npy --size 3 --axes 0,1,2 --footprint disk", &[4, 10, 12, 13, 14, 16, 22]),
        ("dot.npy --footprint corner.txt --axes 0,2", &[23]),
    ] {
        let expected =
            Vec::from_iter((0..27).map(|at| ["0", "1"][usize::from(covered.contains(&at))]));
        assert_prints(&folder, &[(&format!("filter {flags} {COVERS}"), &expected.join(" "))]);
    }
}

#[test]
fn a_long_last_axis_that_is_taken_for_channels_gets_a_notice() {
    let folder = folder();
    folder.save("video.npy", &[1, 1, 5], &[0u8; 5]);
    assert!(folder.succeeds("filter video.npy --size 1 --median").stderr.contains("--axes 1,2"));
    assert_eq!(folder.succeeds("filter video.npy --size 1 --axes 1,2 --median").stderr, "");
}

#[test]
fn a_window_that_makes_no_sense_is_refused() {
    let folder = folder();
    folder.write("empty.txt", "0 0\n0 0");
    folder.write("gap.txt", "1 NA\n1 1");
    for (flags, status, message) in [
        ("dot.npy --size 41x41x41", 1, "at most 65535"),
        ("dot.npy --size 3x0", 1, "at least 1"),
        ("corner.txt --size 3x3x3", 1, "a volume has three axes"),
        ("dot.npy --size 3x3 --axes 0", 1, "one for each side"),
        ("dot.npy --size 3 --axes 2,-1", 1, "axis 2 twice"),
        ("dot.npy --size 3 --axes 3", 1, "there is no axis 3"),
        ("dot.npy --footprint empty.txt", 1, "cells in the footprint"),
        ("dot.npy --footprint gap.txt", 1, "has a missing cell"),
        ("dot.npy --footprint corner.txt --size 1x9", 1, "but --size is [1, 9]"),
        ("dot.npy --footprint corner.txt --axes 1,0", 1, "rising order"),
        ("dot.npy --footprint disk", 2, "--size"),
        ("dot.npy", 2, "--size"),
    ] {
        folder.fails(&format!("filter {flags} --median -o out.npy"), status, message);
    }
    assert!(!folder.path("out.npy").exists());
}
