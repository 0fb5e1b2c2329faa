//! `rankfold devices`, and the choice of adapter.

use super::folder::{Folder, expect_status};
use crate::support::native;

#[test]
fn the_adapter_in_use_is_marked() {
    let listing = Folder::new().succeeds("devices").stdout;
    let marked: Vec<_> = listing.lines().filter(|line| line.starts_with('*')).collect();
    assert!(
        matches!(marked[..], [line] if line.contains(&native().adapter_info().name)),
        "{listing}"
    );
}

#[test]
fn an_unknown_adapter_is_an_error_that_lists_the_others() {
    let folder = Folder::new();
    let said =
        expect_status(folder.command("devices").env("WGPU_ADAPTER_NAME", "abacus"), 1).stderr;
    assert!(said.contains("abacus") && said.contains(&native().adapter_info().name), "{said}");
}

#[test]
fn a_back_end_without_an_adapter_is_named() {
    let folder = Folder::new();
    let said = expect_status(folder.command("devices").env("WGPU_BACKEND", "abacus"), 1).stderr;
    assert!(said.contains(r#"WGPU_BACKEND is "abacus""#), "{said}");
}

#[test]
fn flags_that_do_not_parse_exit_with_2() {
    Folder::new().fails("devices --sideways", 2, "--sideways");
}
