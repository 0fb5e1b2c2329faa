//! Completes what a variant's files declare.
//!
//! Each `var<storage>` gets the next binding. Every `struct Params` is merged into one, the uniform
//! `params` at binding 0, which also gains each `params.ARRAY_at` that is read.

pub(super) fn complete(text: &str) -> String {
    let (mut wgsl, mut members, mut bindings) = (String::new(), Vec::new(), 1..);
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line == "struct Params {" {
            let body = lines.by_ref().take_while(|&line| line != "}");
            let code = body.filter_map(|line| Some(line.split("//").next()?.trim().to_owned()));
            members.extend(code.filter(|member| !member.is_empty()));
            continue;
        }
        if let Some(name) = storage_name(line) {
            wgsl += &format!("@group(0) @binding({}) ", bindings.next().unwrap_or(0));
            if text.contains(&format!("params.{name}_at")) {
                members.push(format!("{name}_at: u32,"));
            }
        }
        wgsl += line;
        wgsl.push('\n');
    }

    // A uniform aligns a struct, and what follows one, to 16 bytes.
    let is_word = |member: &str| member.ends_with(": u32,");
    members.sort_by_key(|member| (member.contains("array<"), is_word(member)));
    wgsl += "struct Params {\n";
    let mut after_word = false;
    for member in members {
        let packed = std::mem::replace(&mut after_word, is_word(&member)) && is_word(&member);
        wgsl += &format!("    {}{member}\n", if packed { "" } else { "@align(16) " });
    }
    wgsl + "}\n@group(0) @binding(0) var<uniform> params: Params;\n"
}

fn storage_name(line: &str) -> Option<&str> {
    Some(line.strip_prefix("var<storage")?.split_once("> ")?.1.split_once(':')?.0)
}
