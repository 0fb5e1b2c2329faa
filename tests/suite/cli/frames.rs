//! `rankfold stack` on more frames than it holds at once.

use super::folder::Folder;

#[test]
fn every_band_reaches_its_place() {
    // 66 MiB as `f32`, which the mixture of types makes them.
    let (folder, pixels) = (Folder::new(), (1 << 19) + 7);
    let ramp = Vec::from_iter((0..pixels).map(|at| at as f32));
    folder.save("ramp.npy", &[pixels as u64], &ramp);
    folder.save("zero.npy", &[pixels as u64], &vec![0u8; pixels]);
    let frames = "ramp.npy ".repeat(32);
    folder.succeeds(&format!(
        "stack {frames} zero.npy --drop 1 -o out.npy --counts kept.npy --deviation spread.npy"
    ));
    assert!(folder.load::<f32>("out.npy").1 == ramp);
    assert!(folder.load::<f32>("spread.npy").1 == vec![0.0; pixels]);
    assert!(folder.load::<u32>("kept.npy").1 == vec![31; pixels]);
}

#[test]
fn a_cube_is_read_frame_by_frame_at_its_own_width() {
    let folder = Folder::new();
    let samples = Vec::from_iter((0..3 * 5000).map(|at| f64::from(at) + 1e-9));
    folder.save("cube.npy", &[3, 50, 100], &samples);
    folder.succeeds("stack cube.npy --median --dtype f64 -o out.npy");
    assert!(folder.load::<f64>("out.npy").1 == samples[5000..10_000]);
    assert_eq!(folder.succeeds("stack cube.npy --median -o out.npy").stderr, "");
    let middle = Vec::from_iter((5000..10_000).map(|at| at as f32));
    assert!(folder.load::<f32>("out.npy") == (vec![50, 100], middle));
}

#[test]
fn one_stack_may_have_27_million_samples() {
    let folder = Folder::new();
    // Saving each number would take longer than the run.
    let header =
        format!("{:<117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (27000000,)}");
    let samples = [7f32, 1.0, 2.5].map(f32::to_le_bytes).concat().repeat(9_000_000);
    folder.write("long.npy", [b"\x93NUMPY\x01\0\x76\0", header.as_bytes(), &samples].concat());
    assert_eq!(folder.succeeds("stack long.npy --median").stdout, "2.5\n");
}

#[cfg(unix)]
#[test]
fn there_may_be_more_frames_than_open_files() {
    let folder = Folder::new();
    (0..301u16).for_each(|frame| folder.save(&format!("{frame}.npy"), &[2], &[frame, 7]));
    let mut limited = folder.command_after("ulimit -n 200", "stack *.npy --median");
    assert_eq!(super::folder::expect_status(&mut limited, 0).stdout, "150.0\n7.0\n");
}

#[test]
fn no_frame_is_replaced_by_a_result() {
    let folder = Folder::new();
    folder.save("a.npy", &[1], &[1u8]);
    folder.save("b.npy", &[1], &[3u8]);
    for flag in ["-o", "--counts", "--deviation"] {
        let arguments = format!("stack a.npy b.npy --median {flag} ./b.npy");
        folder.fails(&arguments, 1, "b.npy is both a frame and an output");
    }
    assert_eq!(folder.load::<u8>("b.npy").1, [3]);
}
