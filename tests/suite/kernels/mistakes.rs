//! Every mistake is an error with its place and its cause, and leaves the encoder usable.

use rankfold::{Error, Kernel, KernelCall, Result};

use super::{X, wgsl};
use crate::faults::assert_says;
use crate::support::{native, portable, submit, wait};

#[test]
fn wgsl_that_does_not_compile_is_placed() {
    let place = |source: &str, cause: &str| match Kernel::new(portable(), source) {
        Err(Error::BadWgsl { line, column, message }) if message.contains(cause) => (line, column),
        other => panic!("{other:?}"),
    };
    assert_eq!(place(&wgsl(&[X], "  x[0] = missing;"), "`missing`"), (3, 10));
    assert_eq!(place(&wgsl(&[X], "x[0] = 1u"), "expected `;`"), (4, 1));
    assert_eq!(place(&wgsl(&["<storage> x: array<u32>"], "x[0] = 1u;"), "").0, 3);
    assert_eq!(place(&format!("enable f16;\n{}", wgsl(&["<uniform> h: f16"], "")), "FLOAT16").0, 1);
    assert_eq!(
        place(&wgsl(&[X, " t: texture_2d<f32>"], "x[0] = textureDimensions(t).x;"), "`t`").0,
        2
    );
    assert_eq!(place("override N = 1;\n@compute @workgroup_size(N) fn main() {}", "`const`").0, 2);
    assert!(matches!(wait(Kernel::new_async(portable(), "fn")), Err(Error::BadWgsl { .. })));
}

#[test]
fn what_the_device_or_the_choice_of_an_entry_point_rules_out_is_named() {
    let new = |source: &str| Kernel::new(portable(), source);
    let two = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}";
    assert_says(new(""), &["`@compute` functions is 0"]);
    assert_says(new(two), &[r#"["a", "b"]"#, "with_entry"]);
    assert_says(Kernel::with_entry(portable(), two, "c"), &[r#""c""#, r#"["a", "b"]"#]);
    assert_says(new("@compute @workgroup_size(512) fn main() {}"), &["512"]);
    assert_says(new(&(wgsl(&[X], "x[0] = N;") + "override N: u32;")), &["line 5", "a default"]);
    assert_says(new("\n@compute @workgroup_size(0) fn main() {}"), &["line 2"]);
    assert_says(
        new(&wgsl(&[X, "<uniform> u: array<vec4u, 5000>"], "x[0] = u[0].x;")),
        &["`u` is 80000"],
    );
    assert_says(
        new(&(wgsl(&[X], "x[0] = w[1];") + "var<workgroup> w: array<u32, 9000>;")),
        &["16384"],
    );
    assert_says(new(&(wgsl(&[], "") + "fn rankfold_body() {}")), &["`rankfold_`"]);
}

#[test]
fn mangled_wgsl_never_panics() {
    let source =
        wgsl(&[X, "<uniform> n: vec2u"], "if id.x < n.y { x[id.x] = arrayLength(&x) + 1u; }");
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut letters = Vec::from_iter(source.chars());
        let at = rng.usize(..letters.len());
        letters[at] = rng.choice([' ', '0', '9', 'é', '/', '*', '@', 'f', '\n']).unwrap();
        letters.truncate(if rng.u8(..9) == 0 { at } else { usize::MAX });
        refused += usize::from(Kernel::new(portable(), &String::from_iter(letters)).is_err());
    }
    assert!((200..300).contains(&refused), "{refused}");
}

#[test]
fn a_wrong_name_type_size_or_access_is_named_with_its_line() -> Result<()> {
    let gpu = portable();
    let declarations =
        [X, "<storage> y: array<vec3f>", "<uniform> scale: f32", "<storage> list: List"];
    let source = wgsl(&declarations, "x[0] = u32(y[0].x * scale) + list.items[0];")
        + "struct List { head: vec4u, items: array<u32> }";
    let kernel = Kernel::new(gpu, &source)?;
    let (x, y, list) = (gpu.zeros::<u32>(128)?, gpu.upload(&[2.0f32; 4])?, gpu.upload(&[1u32; 8])?);
    let right = || kernel.bind("x", &x).bind("y", &y).uniform("scale", &3.0f32).bind("list", &list);
    let (destroyed, foreign) = (gpu.zeros::<u32>(1)?, native().zeros::<u32>(1)?);
    destroyed.buffer().destroy();
    let mistakes: [(KernelCall, &[&str]); 18] = [
        (right().bind("z", &x), &["`z`", r#"["x", "y", "scale", "list"]"#]),
        (kernel.bind("x", &x), &["`y` (line 2)", "nothing is given"]),
        (right().bind("x", &y), &["`x` (line 1)", "`array<u32>`", "holds `f32`"]),
        (right().bind("scale", &y), &["(line 3)", "with `uniform`"]),
        (right().uniform("x", &1u32), &["(line 1)", "with `bind`"]),
        (right().uniform("scale", &[[3]]), &["`f32`", "`i32`"]),
        (right().uniform("scale", &[3.0f32; 2]), &["has 8 bytes", "has 4"]),
        (right().bind("y", &gpu.zeros::<f32>(6)?), &["24 bytes", "16 bytes apart"]),
        (right().bind("list", &list.slice(..5)?), &["20 bytes", "at least 32"]),
        (right().bind("x", &x.slice(1..)?), &["byte 4", "multiple of 256"]),
        (right().bind("x", &x.slice(..0)?), &["empty"]),
        (right().bind("x", &[0u32]), &["must be `&mut`"]),
        (right().bind("list", &[0u32; 8]), &["only `run` takes a slice"]),
        (right().bind("list", &x), &["overlaps `list`"]),
        (
            right().bind("x", &x.slice(..64)?).bind("list", &x.slice(64..)?),
            &["declare both `read_write`"],
        ),
        (right().bind("x", &destroyed), &["`x` is in a buffer that was destroyed"]),
        (right().bind("x", &foreign), &["`x` is in", "another context"]),
        (right().count_from(&x), &["`count` has 128 elements"]),
    ];
    submit(gpu, |encoder| {
        mistakes.into_iter().for_each(|(call, parts)| assert_says(call.record(encoder, 1), parts));
        assert_says(right().record(encoder, usize::MAX), &["number of threads"]);
        assert_says(right().record(encoder, [1, -1]), &["number of threads is -1"]);
        assert_says(right().record(encoder, [1 << 30; 2]), &["number of workgroups"]);
        right().bind("x", &x.slice(..0)?).record(encoder, 0)?;
        right().record(encoder, 1)
    })?;
    assert_says(right().bind("y", &mut [0.0f32; 4]).run(1), &["only `read`"]);
    assert_says(x.slice(1..)?.binding(), &["byte 4", "multiple of 256"]);
    assert_says(gpu.zeros::<u8>(3)?.binding(), &["3 bytes", "pad it"]);
    assert_eq!(
        x.slice(..3)?.cast::<u64>().err(),
        Some(Error::Misaligned { offset: 12, alignment: 8 })
    );
    assert_eq!(gpu.read(&x)?[0], 7);
    Ok(())
}
