//! Subgroups of the widths that real GPUs have, emulated in workgroup memory.

use rankfold::unstable::{self, knobs, tuned};
use rankfold::{Argsort, Context, Sort};

use crate::order::inputs::{self, Pattern};
use crate::order::oracle::{self, Direction, Layout};
use crate::support::{assert_same_bits, submit};

/// At these widths every thread of a workgroup makes each of these calls, so they may hold barriers.
const EMULATION: &str = "
var<private> own_thread: u32;
var<private> half: u32;
var<workgroup> offered: array<vec2u, 2u * THREADS>;

// Barriers compile slowly. Using each half in turn saves one.
fn offer(value: vec2u) -> u32 {
    half ^= THREADS;
    offered[half + own_thread] = value;
    workgroupBarrier();
    return half + own_thread - own_thread % WIDTH;
}

fn emulatedBallot(condition: bool) -> vec4u {
    let first = offer(vec2u(u32(condition)));
    var ballot = vec4u();
    for (var lane = 0u; lane < WIDTH; lane++) {
        ballot[lane / 32u] |= offered[first + lane].x << (lane % 32u);
    }
    return ballot;
}

fn emulatedShuffle(value: u32, lane: u32) -> u32 {
    let first = offer(vec2u(value));
    return offered[first + lane % WIDTH].x;
}

fn emulatedInclusiveAdd(value: vec2u) -> vec2u {
    var sum = vec2u();
    for (var thread = offer(value); thread <= half + own_thread; thread++) {
        sum += offered[thread];
    }
    return sum;
}";

pub fn emulated<const WIDTH: u32>(_: &str, mut wgsl: String) -> String {
    let Some(start) = wgsl.find("@builtin(subgroup_id)") else { return wgsl };
    let end = start + wgsl[start..].find(") {").unwrap();
    let entry = "@builtin(local_invocation_index) thread: u32) {
        own_thread = thread;
        let subgroup = thread / WIDTH;
        let lane = thread % WIDTH;
        let lanes = WIDTH;";
    wgsl.replace_range(start..end + 3, entry);
    for call in ["Ballot(", "Shuffle(", "InclusiveAdd("] {
        wgsl = wgsl.replace(&format!("subgroup{call}"), &format!("emulated{call}"));
    }
    let words = wgsl.split(|letter: char| !letter.is_alphanumeric());
    let left = Vec::from_iter(words.filter(|word| {
        word.strip_prefix("subgroup").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    }));
    assert_eq!(left, [""; 0], "calls with no emulation");
    format!("{wgsl}\nconst WIDTH = {WIDTH}u;{EMULATION}")
}

/// The trials show that the kernels with ballots were used, and not the portable one in their place.
fn assert_sorts_with_ballots(gpu: &Context, kind: &str) {
    for pattern in [Pattern::Random, Pattern::FewValued] {
        let mut keys = inputs::keys::<f32>(pattern, 11_005, 1);
        let sources = oracle::sorted(&keys, &Layout::Whole, Direction::UP).sources;
        let expected = oracle::gathered(&keys, &sources);
        Sort::new(gpu).run(&mut keys).unwrap();
        assert_same_bits(&keys, &expected, pattern);

        let (keys, ends) = (inputs::keys::<u64>(pattern, 11_005, 1), vec![3, 11_000, 11_004]);
        let positions = Argsort::new(gpu).segments(&ends).run(&keys).unwrap();
        let expected = oracle::sorted(&keys, &Layout::Segments(ends), Direction::UP).positions;
        assert_same_bits(&positions, &expected, pattern);
    }
    let trials = unstable::trials(gpu);
    let is_good = |(variant, passed): &(_, bool)| *passed && format!("{variant:?}").contains(kind);
    assert!(trials.len() == 2 && trials.iter().all(is_good), "{trials:?}");
}

#[test]
#[ignore = "emulation compiles slowly: the stage `rewritten` runs it"]
fn subgroups_of_32() {
    assert_sorts_with_ballots(&super::open(emulated::<32>, Some((32, 32))), "Exactly32");
    assert_sorts_with_ballots(&super::open(emulated::<32>, Some((8, 32))), "AtMost32");
    assert_sorts_with_ballots(&super::open(emulated::<32>, Some((32, 64))), "Any");
}

#[test]
#[ignore = "emulation compiles slowly: the stage `rewritten` runs it"]
fn subgroups_of_64() {
    assert_sorts_with_ballots(&super::open(emulated::<64>, Some((32, 64))), "Any");
}

#[test]
#[ignore = "emulation compiles slowly: the stage `rewritten` runs it"]
fn subgroups_of_128() {
    assert_sorts_with_ballots(&super::open(emulated::<128>, Some((64, 128))), "Any");
}

#[test]
#[ignore = "emulation compiles slowly: the stage `rewritten` runs it"]
fn a_pipeline_whose_subgroups_are_wider_than_promised_fails_its_own_trial() {
    let wider_with_payloads = |name: &str, wgsl| match name.contains("payload: true") {
        true => emulated::<64>(name, wgsl),
        false => emulated::<32>(name, wgsl),
    };
    let gpu = &tuned(
        &super::open(wider_with_payloads, Some((8, 32))),
        &[(knobs::order::MERGE_THREADS, 256)],
    );
    let keys = inputs::keys::<u32>(Pattern::Random, 9000, 1);
    let expected = oracle::sorted(&keys, &Layout::Whole, Direction::UP).positions;
    Sort::new(gpu).run(&mut keys.clone()).unwrap();
    assert_eq!(unstable::subgroup_sorts_work(gpu), Some(true));

    // Recorded work cannot try a pipeline, so it must not take it on another's word.
    let (input, output) = (gpu.upload(&keys).unwrap(), gpu.zeros(keys.len()).unwrap());
    submit(gpu, |encoder| Argsort::new(gpu).record(encoder, &input, &output)).unwrap();
    assert_same_bits(&gpu.read(&output).unwrap(), &expected, "before its trial");
    assert_same_bits(&Argsort::new(gpu).run(&keys).unwrap(), &expected, "after its trial");
    let trials = unstable::trials(gpu);
    let is_expected =
        |(variant, passed): &(_, bool)| *passed != format!("{variant:?}").contains("payload: true");
    assert!(trials.len() == 2 && trials.iter().all(is_expected), "{trials:?}");
}
