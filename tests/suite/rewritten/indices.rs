//! Checks every index into a storage or workgroup array, and notes any that is out of range.
//!
//! Vulkan drivers hide such an access. On Metal, nothing stands behind it.

use rankfold::Context;
use rankfold::unstable::{self, Variant};

/// The name of each storage and workgroup array, and WGSL for its length.
fn arrays(wgsl: &str) -> Vec<(String, String)> {
    let array = |line: &str| {
        let (space, declaration) = line.split_once("var<")?.1.split_once("> ")?;
        let (name, shape) = declaration.split_once(": array<")?;
        let len = match space {
            "workgroup" => shape.rsplit_once(", ")?.1.strip_suffix(">;")?.into(),
            "private" => return None,
            _ => format!("arrayLength(&{name})"),
        };
        Some((name.into(), len))
    };
    wgsl.lines().filter_map(array).collect()
}

pub fn checked(variant: &str, wgsl: String) -> String {
    let arrays = arrays(&wgsl);
    let number = Variant::all()
        .iter()
        .position(|known| format!("{known:?}") == format!("Variant({variant})"));
    let (mut checked, mut endings) = (String::new(), Vec::new());
    for letter in
        wgsl.lines().flat_map(|line| line.split("//").take(1).chain(["\n"])).flat_map(str::chars)
    {
        if letter == ']' {
            checked.extend(endings.pop());
        }
        checked.push(letter);
        if letter == '[' {
            // A dot belongs to the name, so that a member does not pass for an array.
            let name = checked[..checked.len() - 1]
                .rsplit(|it: char| !it.is_alphanumeric() && !"_.".contains(it))
                .next();
            let array = arrays.iter().position(|(known, _)| Some(known.as_str()) == name);
            checked += if array.is_some() { "checked_index(" } else { "" };
            endings.push(array.map_or(String::new(), |at| format!(", {}, {at}u)", arrays[at].1)));
        }
    }
    assert!(checked.contains("checked_index("), "{variant}");
    let (before, call) = checked.rsplit_once("    kernel(group, ").expect(variant);
    let checked = format!("{before}kernel(group, {}", call.replacen(';', "; report_stray();", 1));
    // A branch at each index would take minutes to compile.
    format!(
        "{checked}
        @group(0) @binding({binding}) var<storage, read_write> witness: array<atomic<u32>, 4>;
        var<private> stray: vec2u;

        fn checked_index(index: u32, len: u32, array_number: u32) -> u32 {{
            stray = select(stray, vec2u(array_number + 1u, index), index >= len);
            return min(index, len - 1u);
        }}

        fn report_stray() {{
            if stray.x > 0u && atomicAdd(&witness[0], 1u) == 0u {{
                atomicStore(&witness[1], {number}u);
                atomicStore(&witness[2], stray.x - 1u);
                atomicStore(&witness[3], stray.y);
            }}
        }}",
        binding = wgsl.matches("@binding(").count(),
        number = number.expect(variant),
    )
}

/// An index that was out of range.
pub fn stray(gpu: &Context) -> Option<String> {
    let words = gpu.read(&unstable::witness(gpu).unwrap()).unwrap();
    let variant = Variant::all()[words[1] as usize];
    let describe = || {
        format!(
            "{}[{}] in {variant:?}",
            arrays(&variant.wgsl().unwrap())[words[2] as usize].0,
            words[3]
        )
    };
    (words[0] > 0).then(describe)
}
