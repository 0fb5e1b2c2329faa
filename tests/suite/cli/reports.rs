//! What a run says on standard error, and the help.

use rankfold::wgpu::DeviceType;

use super::folder::{Folder, SOFTWARE};
use crate::support::native;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("holes.npy", &[2, 2], &[1.0, f32::NAN, 3.0, 4.0]);
    folder.save("infinite.npy", &[2], &[f32::INFINITY, f32::NEG_INFINITY]);
    folder.save("offsets.npy", &[2], &[0u32, 2]);
    folder
}

#[test]
fn a_software_adapter_is_named_and_no_other() {
    let said = folder().command("sort holes.npy").output().unwrap().stderr;
    let is_software = native().adapter_info().device_type == DeviceType::Cpu;
    assert_eq!(String::from_utf8(said).unwrap().contains(SOFTWARE), is_software);
}

#[test]
fn nan_is_explained_only_where_missing_samples_cause_it() {
    let folder = folder();
    for (arguments, explained) in [
        ("stack holes.npy --median", true),
        ("stack holes.npy holes.npy --median", true),
        ("rolling offsets.npy --window 2 --median", true),
        ("filter holes.npy --size 1 --median", true),
        ("segments offsets.npy holes.npy --median", true),
        ("stack holes.npy --median --min-count 2", false),
        ("stack infinite.npy --trim 0", false),
    ] {
        let printed = folder.succeeds(arguments);
        assert!(printed.stdout.contains("NaN"), "{arguments}");
        assert_eq!(printed.stderr.contains("--min-count 1"), explained, "{arguments}");
    }
    let said = folder.succeeds("stack holes.npy --median --min-count 3").stderr;
    assert!(said.contains("every result is NaN"), "{said}");
}

#[test]
fn timing_names_each_stage_and_changes_no_result() {
    let folder = folder();
    let printed = folder.succeeds("sort holes.npy --timing");
    assert_eq!(printed.stdout, "1.0 NaN\n3.0 4.0\n");
    let stages = printed.stderr.trim_start_matches("rankfold: ").split(", ");
    let names: Vec<_> = stages.filter_map(|stage| stage.split(' ').next()).collect();
    assert_eq!(names, ["reading", "set-up", "transfer", "kernels", "writing", "total"]);
}

#[test]
fn every_example_in_the_help_has_flags_that_parse() {
    let folder = Folder::new();
    for command in [
        "",
        "sort",
        "argsort",
        "rank",
        "top-k",
        "index-sum",
        "segments",
        "group",
        "stack",
        "rolling",
        "filter",
    ] {
        let help = folder.succeeds(&format!("{command} --help")).stdout;
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  rankfold ")).collect();
        assert!(!examples.is_empty(), "{help}");
        examples.iter().for_each(|example| folder.fails(example, 1, "cannot read"));
    }
}
