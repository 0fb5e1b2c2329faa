//! Checks, with no device, that planners give kernels exactly what their WGSL declares.

use std::collections::HashMap;

use super::{Plan, Profile, Work};
use crate::shader::{Interface, Kernel};

/// Between them, they lead the planners to every variant.
fn profiles() -> [Profile; 4] {
    let portable =
        Profile { max_binding_bytes: 1 << 30, ..Profile::with_limits(&wgpu::Limits::default()) };
    let with_subgroups = |sizes| Profile {
        workgroup_bytes: 48 << 10,
        max_threads: 1024,
        subgroup_sizes: Some(sizes),
        trusts_untried: true,
        ..portable.clone()
    };
    let middling = Profile { workgroup_bytes: 32 << 10, ..with_subgroups((8, 32)) };
    [with_subgroups((32, 32)), middling, with_subgroups((32, 64)), portable]
}

/// The kernels that have been planned so far.
#[derive(Default)]
pub(crate) struct Agreement(HashMap<Kernel, Interface>);

impl Agreement {
    pub(crate) fn check(&mut self, plan: impl Plan) {
        for profile in profiles() {
            for dispatch in Work::plan(profile, &plan).unwrap().dispatches() {
                let read = || Interface::of(&dispatch.kernel.source().wgsl().unwrap()).unwrap();
                let interface = self.0.entry(dispatch.kernel).or_insert_with(read);
                let leads = vec![0; dispatch.regions(interface).unwrap().len()];
                dispatch
                    .write_params(interface, &leads, &dispatch.whole(), &mut Vec::new())
                    .unwrap();
            }
        }
    }

    /// The plans have reached every listed variant of a family, and none that is not listed.
    pub(crate) fn assert_complete(self, is_of_family: fn(&Kernel) -> bool) {
        let all = Kernel::all();
        let family = all.iter().filter(|kernel| is_of_family(kernel));
        let unplanned: Vec<_> = family.filter(|kernel| !self.0.contains_key(kernel)).collect();
        let unlisted: Vec<_> = self.0.keys().filter(|kernel| !all.contains(kernel)).collect();
        assert_eq!((unplanned, unlisted), (vec![], vec![]));
    }
}

#[test]
fn a_name_that_only_one_side_has_is_an_error() {
    let kernel = Kernel::from(crate::shader::PassKernel::Fill);
    let interface = Interface::of(&kernel.source().wgsl().unwrap()).unwrap();
    let complaint = |array, params: &[&'static str]| {
        let mut dispatch = super::Dispatch::new(kernel, 1);
        params
            .iter()
            .fold(dispatch.bind(array, super::Region::EMPTY), |all, name| all.set(name, 0));
        let written = dispatch.write_params(&interface, &[0], &dispatch.whole(), &mut Vec::new());
        dispatch.regions(&interface).and(written).err().map(|error| error.to_string())
    };
    assert_eq!(complaint("destination", &["len", "value"]), None);
    assert!(complaint("target", &["len", "value"]).unwrap().ends_with("takes no `target`"));
    assert!(complaint("destination", &["len"]).unwrap().ends_with("has no valid `value`"));
    assert!(
        complaint("destination", &["len", "value", "step"]).unwrap().ends_with("takes no `step`")
    );
}
