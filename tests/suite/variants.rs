//! The closed list of kernel variants.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use rankfold::unstable::Variant;

#[test]
fn every_variant_validates_with_only_the_features_that_it_declares() {
    let variants = Variant::all();
    assert!(!variants.is_empty());
    for variant in variants {
        let wgsl = variant.wgsl().unwrap_or_else(|error| panic!("{variant:?}: {error}"));
        let module = naga::front::wgsl::parse_str(&wgsl)
            .unwrap_or_else(|error| panic!("{variant:?}: {}", error.emit_to_string(&wgsl)));
        let capabilities =
            if variant.uses_subgroups() { Capabilities::SUBGROUP } else { Capabilities::empty() };
        if let Err(error) = Validator::new(ValidationFlags::all(), capabilities).validate(&module) {
            panic!("{variant:?}: {}", error.emit_to_string(&wgsl));
        }
    }
}
