//! Reading and writing files. With a segment for each row, `segments` returns its input.

use std::fs;
use std::process::Stdio;

use super::folder::{Folder, SOFTWARE};

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("each.npy", &[3], &[0u32, 1, 2]);
    folder
}

#[test]
fn types_byte_orders_and_layouts_are_read() {
    let folder = folder();
    let files = [
        (npy("'|b1'", "False", "(2,)", &[1, 0]), "1\n0\n"),
        (npy("'=i2'", "False", "(2L, 1L)", &[7i16, -2].map(i16::to_ne_bytes).concat()), "7\n-2\n"),
        (npy("'>i2'", "False", "(2,)", &[1, 2, 0xff, 0xfe]), "258\n-2\n"),
        (npy("'>f2'", "False", "(2,)", &[0x3e, 0, 0xfc, 0]), "1.5\n-inf\n"),
        (
            npy("'>f8'", "False", "(2,)", &[0.25f64.to_be_bytes(), 3f64.to_be_bytes()].concat()),
            "0.25\n3.0\n",
        ),
        (
            npy("'|u1'", "True", "(2, 2, 3)", &[0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11]),
            "0 1 2\n3 4 5\n\n6 7 8\n9 10 11\n",
        ),
    ];
    for (bytes, text) in files {
        folder.write("in.NPY", bytes);
        assert_eq!(folder.succeeds("segments each.npy in.NPY").stdout, text);
    }
}

#[test]
fn times_keep_their_digits_and_nat_is_missing() {
    let (folder, late) = (folder(), 1_700_000_000_000_000_001);
    let times = [late + 2, i64::MIN, late].map(i64::to_le_bytes).concat();
    folder.write("in.npy", npy("'<M8[ns]'", "False", "(3,)", &times));
    assert_eq!(folder.succeeds("sort in.npy -o out.npy").stderr, "");
    assert_eq!(folder.load::<i64>("out.npy").1, [late, late + 2, i64::MIN]);
    assert!(folder.read("out.npy").windows(6).any(|part| part == b"M8[ns]"));
    folder.notices("stack in.npy --median --min-count 1", "1700000000000000002", "counted in ns");
    folder.write(
        "in.npy",
        npy("'<m8[s]'", "False", "(2,)", &[9i64, 4].map(i64::to_le_bytes).concat()),
    );
    folder.succeeds("stack in.npy --median -o out.npy");
    assert_eq!(folder.load::<f64>("out.npy").1, [6.5]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let folder = folder();
    let files = [
        (
            npy("'<f4'", "False", "(1000000000000,)", &[0; 8]),
            "its shape [1000000000000] needs 4000000000000 bytes of data, but it holds 8",
        ),
        (
            npy("'<f4'", "True", "(4294967296, 4294967296, 0)", &[]),
            "its shape [4294967296, 4294967296, 0] is too large",
        ),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec(), "its header claims 4294967295 bytes"),
        (npy("'<f4'", "False", "(2,)", &[])[..20].to_vec(), "it has no valid .npy header"),
        (Vec::new(), "it has no valid .npy header"),
        (npy("'<c8'", "False", "(1,)", &[0; 8]), "its type is <c8"),
        (npy("[('x', '<f4')]", "False", "(1,)", &[0; 4]), "it holds records"),
        (npy(&"[".repeat(5000), "False", "(1,)", &[]), "it holds records"),
    ];
    for (bytes, cause) in files {
        folder.write("bad.npy", bytes);
        folder.fails("segments each.npy bad.npy", 1, &format!("cannot read bad.npy: {cause}"));
    }
    folder.fails("segments each.npy absent.npy", 1, "cannot read absent.npy");
    folder.write("data.xyz", "1");
    folder.fails(
        "segments each.npy data.xyz",
        1,
        "cannot read data.xyz: the extension picks the format",
    );
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was_and_no_other_file() {
    let folder = folder();
    folder.save("short.npy", &[1], &[1u32]);
    folder.write("out.npy", "earlier");
    folder.fails("segments each.npy short.npy -o out.npy", 1, "past the data's length");
    assert_eq!(fs::read_to_string(folder.path("out.npy")).unwrap(), "earlier");
    folder.fails("segments each.npy each.npy -o absent/out.npy", 1, "cannot write absent/out.npy");
    folder.fails("segments each.npy each.npy -o out.xyz", 1, "cannot write out.xyz");
    folder.succeeds("segments each.npy each.npy -o out.npy");
    assert_eq!(folder.load::<u32>("out.npy"), (vec![2], vec![0, 1]));
    assert_eq!(folder.names(), ["each.npy", "out.npy", "short.npy"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder();
    let mut command = folder.command("index-sum each.npy each.npy --bins 1000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.lines().all(|line| line.contains(SOFTWARE)), "{said}");
}

#[test]
fn neither_output_is_replaced_unless_both_can_be_written() {
    let folder = folder();
    folder.write("out.npy", "earlier");
    folder.fails("top-k each.npy -k 0 -o out.npy --indices at.png", 1, "cannot write at.png");
    assert_eq!(folder.read("out.npy"), b"earlier");
    assert_eq!(folder.names(), ["each.npy", "out.npy"]);
}

#[test]
fn dtype_rounds_to_nearest_and_tells_of_any_greater_change() {
    let folder = folder();
    folder.save("in.npy", &[6], &[-200.0, -1.5, 0.5, 2.6, 1e300, f64::NAN]);
    let said = folder.succeeds("sort in.npy --dtype int8 -o out.npy").stderr;
    assert_eq!(folder.load::<i8>("out.npy").1, [-128, -2, 0, 3, 127, 0]);
    assert!(
        said.contains("0 is written for 1 ") && said.contains("end is written for 2 "),
        "{said}"
    );
    assert!(
        folder.succeeds("sort in.npy --dtype f32").stderr.contains("infinity is written for 1 ")
    );
    folder.fails("sort in.npy --dtype f32 -o out.png", 1, "PNG holds u8 or u16, not f32");
}

#[test]
fn times_in_steps_of_several_units_are_refused_as_such() {
    let folder = Folder::new();
    folder.write("in.npy", npy("'<m8[15m]'", "False", "(1,)", &[0; 8]));
    folder.fails("sort in.npy", 1, "steps of several units");
}
