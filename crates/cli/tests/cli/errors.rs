//! How errors are shown.

use crate::{Folder, Run, tack};

fn run(source: &str) -> Run {
    Folder::new().with("a.js", source).tack(&["a.js"])
}

#[test]
fn a_syntax_error_shows_its_place_and_nothing_runs() {
    let run = run("console.log(1);\nlet x = );\n");
    run.fails(1, "a.js:2:9\nlet x = );\n        ^\nSyntaxError: ");
    assert_eq!(run.stdout, "");
}

#[test]
fn an_exception_shows_its_place_and_its_stack() {
    let run = run("function save(user) {\n  return user.name;\n}\nconsole.log('before');\nsave();\n");
    let expected = "\
a.js:2:15
  return user.name;
              ^
TypeError: Cannot read properties of undefined (reading 'name')
    at save (a.js:2:15)
    at a.js:5:1
";
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(1), "before\n", expected));
}

#[test]
fn any_thrown_value_has_a_place() {
    run("\n  throw { code: 7 };").fails(1, "a.js:2:3\n  throw { code: 7 };\n  ^\nUncaught { code: 7 }\n");
    run("throw 'text'").fails(1, "Uncaught 'text'");
    run("throw { get message() { throw 1 } }").fails(1, "Uncaught { message: [Getter] }");
}

#[test]
fn the_caret_allows_for_tabs_and_wide_characters() {
    run("\t'\u{6f22}\u{1f600}'; missing").fails(1, "a.js:1:9\n\t'\u{6f22}\u{1f600}'; missing\n\t        ^\n");
}

#[test]
fn a_long_line_is_cut_to_a_window() {
    let padding = "0;".repeat(5000);
    let run = run(&format!("{padding}missing;{padding}"));
    run.fails(1, "a.js:1:10001\n...0;");
    let lines: Vec<&str> = run.stderr.lines().collect();
    assert!(lines[1].len() < 130 && lines[1].ends_with("..."), "{run:?}");
    assert_eq!(lines[1].find("missing"), lines[2].find('^'));
}

#[test]
fn control_characters_are_escaped() {
    let run = run("/* \x1b[2J */ throw new Error('\\x1b[31m')");
    run.fails(1, "Error: \\u{1b}[31m");
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn an_unhandled_rejection_is_an_error() {
    run("async function f() {\n  throw new RangeError('late');\n}\nf();")
        .fails(1, "^\nRangeError: late\n    at f (a.js:2:9)");
    run("const p = Promise.reject(1); Promise.resolve().then(() => p.catch(console.log))").prints("1\n");
}

#[test]
fn runaway_recursion_is_a_range_error() {
    let runaways = [
        "function f() { f() + 1 } f()",
        "const o = { get x() { return this.x + 1 } }; o.x",
        "const o = { toString() { return `${o}` } }; `${o}`",
    ];
    for mode in ["--no-jit", "--stress=jit"] {
        for code in runaways {
            tack(&[mode, "-e", code]).fails(1, "RangeError: Maximum call stack size exceeded");
            tack(&[mode, "-p", &format!("try {{ {code} }} catch (e) {{ e.name }}")]).prints("RangeError\n");
        }
    }
}

#[test]
fn deep_recursion_works() {
    tack(&["-p", "function depth(n) { return n && 1 + depth(n - 1) } depth(10000)"]).prints("10000\n");
}
