//! Quantiles, the MAD, clipping, weights and deviations.

use super::folder::{Folder, assert_prints};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("seven.npy", &[7], &[100u16, 101, 99, 100, 102, 98, 60000]);
    folder.write("four.txt", "10 1 4 2");
    folder.write("offsets.txt", "0 4");
    folder
}

#[test]
fn a_quantile_takes_each_of_numpys_methods() {
    assert_prints(
        &folder(),
        &[
            ("stack four.txt --quantile 0.75", "5.5"),
            ("stack four.txt --quantile 0.875 --method lower", "4.0"),
            ("stack four.txt --quantile 0.75 --method higher", "10.0"),
            ("stack four.txt --quantile 0.75 --method midpoint", "7.0"),
            ("rolling four.txt --window 3 --quantile 0.75 --method nearest", "NaN NaN 10.0 4.0"),
            ("rolling four.txt --window 3 --quantile 0.25 --method nearest", "NaN NaN 1.0 1.0"),
            ("segments offsets.txt four.txt --quantile 0.25", "1.75"),
            ("segments offsets.txt four.txt --mad", "1.5"),
            ("filter four.txt --size 3 --axes 0 --mad", "0.0 3.0 1.0 0.0"),
        ],
    );
}

#[test]
fn a_clip_that_cannot_reject_warns_and_names_the_spread_that_can() {
    let folder = folder();
    folder.write("all.txt", "0 7");
    for command in ["stack seven.npy", "segments all.txt seven.npy"] {
        let kept = folder.succeeds(&format!("{command} --sigma-clip 3 --dtype u16"));
        assert_eq!(kept.stdout, "8657\n");
        assert!(kept.stderr.contains("needs 8") && kept.stderr.contains("--spread mad"));
        assert_prints(&folder, &[(&format!("{command} --sigma-clip 3 --spread mad"), "100.0")]);
    }
    folder.write("eight.txt", "100 101 99 100 102 98 100 60000");
    assert_prints(&folder, &[("stack eight.txt --sigma-clip 3", "100.0")]);
    let said = folder.succeeds("stack eight.txt --sigma-clip 3 --around mean").stderr;
    assert!(said.contains("needs 11 frames"), "{said}");
}

#[test]
fn a_clip_takes_a_centre_and_a_number_of_rounds() {
    let folder = folder();
    // Each round rejects only the largest.
    folder.write("steep.txt", "1 1 1 1 1 1 1 1 11 1e2 1e4 1e6 1e8 1e10 1e12");
    folder.write("skewed.txt", "0 0 0 4 6");
    assert_prints(
        &folder,
        &[
            ("stack steep.txt --sigma-clip 3", "11.9"),
            ("stack steep.txt --sigma-clip 3 --rounds 4 --dtype u16", "920"),
            ("stack steep.txt --sigma-clip 3 --rounds all", "1.0"),
            ("stack skewed.txt --sigma-clip 1 --rounds 1", "0.0"),
            ("stack skewed.txt --sigma-clip 1 --rounds 1 --around mean", "1.0"),
        ],
    );
}

#[test]
fn a_clip_is_about_the_exact_median() {
    let folder = folder();
    folder.save("near.npy", &[3], &[30000.52f32, 30000.518, 30000.145]);
    let said = folder.succeeds("stack near.npy --sigma-clip 1.3,1e300 -o out.npy --counts -");
    assert_eq!((&*said.stdout, &*said.stderr), ("2\n", ""));
}

#[test]
fn only_the_weights_of_kept_samples_count() {
    let folder = folder();
    folder.save("frames.npy", &[2, 2], &[10.0, 10.0, 20.0, f32::NAN]);
    folder.write("weights.txt", "3 1");
    folder.write("middle.txt", "5 5 0 0");
    assert_prints(
        &folder,
        &[("stack frames.npy --trim 0 --weights weights.txt --min-count 1", "12.5 10.0")],
    );
    let weightless = folder.succeeds("stack four.txt --drop 1 --weights middle.txt --dtype u8");
    assert!(weightless.stderr.contains("has no NaN"), "{}", weightless.stderr);
}

#[test]
fn deviations_keep_their_fractions_beside_any_result() {
    let folder = folder();
    folder.save("a.npy", &[2], &[1u16, 10]);
    folder.save("b.npy", &[2], &[2u16, 15]);
    folder.save("c.npy", &[2], &[900u16, 900]);
    let command = "stack a.npy b.npy c.npy --drop 0,1 --deviation spread.npy --counts kept.npy";
    for (flags, results) in [("", "1.5 12.5"), ("--dtype u16", "2 12"), ("--dtype i32", "2 12")] {
        assert_prints(&folder, &[(&format!("{command} {flags}"), results)]);
        assert_eq!(folder.load::<f32>("spread.npy"), (vec![2], vec![0.5, 2.5]));
        assert_eq!(folder.load::<u32>("kept.npy").1, [2, 2]);
        std::fs::remove_file(folder.path("spread.npy")).unwrap();
    }
    folder.succeeds(&format!("{command} --dtype f64"));
    assert_eq!(folder.load::<f64>("spread.npy").1, [0.5, 2.5]);

    folder.save("huge.npy", &[2, 2], &[1e300, 1.0, -1e300, 1.0]);
    let said = folder.succeeds("stack huge.npy --trim 0 -o out.npy --deviation spread.npy").stderr;
    assert!(said.contains("spread.npy: f32 has too small a range"), "{said}");
}

#[test]
fn bad_flags_are_refused_and_change_no_output() {
    let folder = folder();
    folder.write("out.txt", "7");
    folder.write("negative.txt", "1 -1 1 1");
    let names = folder.names();
    for (flags, status, message) in [
        ("--quantile 1.5", 1, "the quantile is 1.5"),
        ("--quantile -0.1", 1, "from 0 to 1"),
        ("--sigma-clip 1 --rounds 0", 1, "the number of rounds"),
        ("--trim 0 --weights negative.txt", 1, "weights[1] is -1"),
        ("--trim 0 --weights offsets.txt", 1, "holds 2 numbers, but there are 4 frames"),
        ("--median --weights four.txt", 1, "to take weights"),
        ("--median --counts spread.txt", 1, "spread.txt is named for two results"),
        ("--median --method lower", 2, "--method"),
        ("--trim 0 --method lower", 2, "--method"),
        ("--mad --spread mad", 2, "--spread"),
        ("--quantile 0.5 --rounds 2", 2, "--rounds"),
        ("--mad --winsorize", 2, "--winsorize"),
        ("--mad --quantile 0.5", 2, "cannot be used with"),
        ("--sigma-clip 3 --rounds many", 2, "a count, or all"),
        ("--median --missing none", 2, "`none` is not a number"),
    ] {
        let arguments = format!("stack four.txt {flags} -o out.txt --deviation spread.txt");
        folder.fails(&arguments, status, message);
    }
    folder.fails("segments offsets.txt four.txt --spread mad", 2, "--sigma-clip");
    folder.fails("segments offsets.txt four.txt --method lower", 2, "--quantile");
    assert_eq!((folder.read("out.txt"), folder.names()), (b"7".to_vec(), names));
}

#[test]
fn a_floor_keeps_quiet_frames_whole_and_a_clip_that_keeps_nothing_says_so() {
    let folder = folder();
    folder.write("quiet.txt", "5 5 8");
    let clip = "stack quiet.txt --sigma-clip 3 --spread mad";
    assert_prints(&folder, &[(clip, "5.0"), (&format!("{clip} --floor 2"), "6.0")]);
    let said = folder.succeeds("stack seven.npy --sigma-clip 3 --spread mad --around mean").stderr;
    assert!(said.contains("--around median"), "{said}");
}
