//! The comment directives in `.wgsl` files.
//!
//! - `//#import PATH` adds the file `wgsl/PATH.wgsl`, or the constants of `codes/ENUM`, once.
//! - `//#if A && !B || C`, `//#else` and `//#endif` keep or drop lines, so that a variant declares
//!   only the bindings that it uses.
//! - `//#unroll` before `for (var i = A; i < B; i++) {` repeats the body, so that a thread's arrays
//!   have constant indices and stay in registers. A bound is a literal, a constant or an enclosing
//!   unrolled variable, or two of those joined by `+`, `-`, `*` or `/`.

use std::collections::HashMap;

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/wgsl");

#[derive(Clone, Default)]
pub(super) struct Definitions {
    pub flags: HashMap<String, bool>,
    pub numbers: HashMap<String, u32>,
}

/// `text`, and then all that it imports. WGSL needs no forward declarations, so order is free.
pub(super) fn expand(text: &str, definitions: &Definitions) -> Result<String, String> {
    let (mut expanded, mut imported) = (String::new(), Vec::new());
    let mut pending = vec![text.to_owned()];
    while let Some(text) = pending.pop() {
        let lines = select_lines(&text, &definitions.flags)?;
        for path in lines.iter().filter_map(|line| line.strip_prefix("//#import ")) {
            if !imported.iter().any(|known| known == path) {
                imported.push(path.to_owned());
                pending.push(module(path).ok_or_else(|| format!("cannot import `{path}`"))?);
            }
        }
        unroll(&lines, &definitions.numbers, &mut expanded)?;
    }
    Ok(expanded)
}

fn module(path: &str) -> Option<String> {
    match path.strip_prefix("codes/") {
        Some(name) => super::codes::wgsl(name),
        None => FILES.get_file(format!("{path}.wgsl"))?.contents_utf8().map(String::from),
    }
}

fn select_lines<'a>(text: &'a str, flags: &HashMap<String, bool>) -> Result<Vec<&'a str>, String> {
    let mut open: Vec<bool> = Vec::new();
    let mut kept = Vec::new();
    for line in text.lines() {
        let active = open.iter().all(|&taken| taken);
        let directive = line.trim();
        if let Some(condition) = directive.strip_prefix("//#if ") {
            open.push(active && holds(condition, flags)?);
        } else if directive == "//#else" {
            *open.last_mut().ok_or("#else without #if")? ^= true;
        } else if directive == "//#endif" {
            open.pop().ok_or("#endif without #if")?;
        } else if active {
            kept.push(line);
        }
    }
    if open.is_empty() { Ok(kept) } else { Err("#if without #endif".into()) }
}

fn holds(condition: &str, flags: &HashMap<String, bool>) -> Result<bool, String> {
    let mut any = false;
    for alternative in condition.split("||") {
        let mut all = true;
        for term in alternative.split("&&").map(str::trim) {
            let name = term.trim_start_matches('!');
            let value = flags.get(name).ok_or_else(|| format!("unknown flag `{name}`"))?;
            all &= *value != term.starts_with('!');
        }
        any |= all;
    }
    Ok(any)
}

fn unroll(lines: &[&str], numbers: &HashMap<String, u32>, out: &mut String) -> Result<(), String> {
    let mut rest = lines;
    while let [line, after @ ..] = rest {
        rest = after;
        if line.trim() != "//#unroll" {
            out.push_str(line);
            out.push('\n');
            continue;
        }
        let (head, after) = rest.split_first().ok_or("#unroll without a loop")?;
        let (name, start, end) =
            loop_header(head).ok_or_else(|| format!("cannot unroll `{head}`"))?;
        let closing = format!("{}}}", &head[..head.len() - head.trim_start().len()]);
        let body_len = after.iter().position(|line| *line == closing).ok_or("unclosed loop")?;
        let mut inner = numbers.clone();
        for value in evaluate(start, numbers)?..evaluate(end, numbers)? {
            inner.insert(name.into(), value);
            out.push_str(&format!("{{ let {name} = {value}u;\n"));
            unroll(&after[..body_len], &inner, out)?;
            out.push_str("}\n");
        }
        rest = &after[body_len + 1..];
    }
    Ok(())
}

fn loop_header(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.trim().strip_prefix("for (var ")?.split_once(" = ")?;
    let (start, rest) = rest.split_once(&format!("; {name} < "))?;
    Some((name, start, rest.strip_suffix(&format!("; {name}++) {{"))?))
}

fn evaluate(bound: &str, numbers: &HashMap<String, u32>) -> Result<u32, String> {
    let value =
        |word: &str| numbers.get(word).copied().or_else(|| word.strip_suffix('u')?.parse().ok());
    let result = match bound.split(' ').collect::<Vec<_>>()[..] {
        [word] => value(word),
        [left, operator, right] => {
            value(left).zip(value(right)).and_then(|(a, b)| match operator {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "/" => a.checked_div(b),
                _ => None,
            })
        }
        _ => None,
    };
    result.ok_or_else(|| format!("cannot evaluate the loop bound `{bound}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String, String> {
        let flags = [("ON".into(), true), ("OFF".into(), false)].into();
        expand(text, &Definitions { flags, numbers: [("N".into(), 2)].into() })
    }

    #[test]
    fn conditions_nest() {
        let text = "//#if ON && !OFF\na\n//#if OFF\nb\n//#else\nc\n//#endif\n//#else\nd\n//#endif\n\
                    //#if OFF\n//#if ON\ne\n//#else\nf\n//#endif\n//#endif\n//#if OFF || ON\ng\n//#endif";
        assert_eq!(expanded(text).unwrap(), "a\nc\ng\n");
    }

    #[test]
    fn an_inner_loop_may_depend_on_the_outer_one() {
        let text = "//#unroll\nfor (var i = 0u; i < N; i++) {\n  //#unroll\n  \
                    for (var j = i + 1u; j < N; j++) {\n    x\n  }\n}";
        let expected = "{ let i = 0u;\n{ let j = 1u;\n    x\n}\n}\n{ let i = 1u;\n}\n";
        assert_eq!(expanded(text).unwrap(), expected);
    }

    #[test]
    fn an_import_comes_once_with_its_own_and_only_where_its_condition_holds() {
        let text = "//#import lib/floats\n//#import lib/bits\n//#import codes/OrderField\n\
                    //#if OFF\n//#import lib/search\n//#endif";
        let wgsl = expanded(text).unwrap();
        let declared = ["fn is_nan", "fn low_bits", "const ORDER_NAN_FIRST = 8u;", "fn halved"];
        assert_eq!(declared.map(|item| wgsl.matches(item).count()), [1, 1, 1, 0]);
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(expanded("//#import lib/typo").unwrap_err(), "cannot import `lib/typo`");
        assert_eq!(expanded("//#if TYPO\n//#endif").unwrap_err(), "unknown flag `TYPO`");
        assert_eq!(expanded("//#if ON").unwrap_err(), "#if without #endif");
        assert!(
            expanded("//#unroll\nfor (var i = 0u; i < M; i++) {\n}").unwrap_err().contains("`M`")
        );
    }
}
