//! Long chains must parse, and deep nesting must fail cleanly, on a small stack.

use tackjs_syntax::{ErrorKind, parse_script};

use crate::source;

const STACK_BYTES: usize = 256 * 1024;
const REPEATS: usize = 20_000;

fn error_on_small_stack(text: String) -> Option<ErrorKind> {
    let parse = move || {
        let top = 0u8;
        let limit = (&raw const top).addr() - STACK_BYTES * 3 / 4;
        parse_script(&source(&text), limit).err().map(|error| error.kind)
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(parse).unwrap().join().unwrap()
}

#[test]
fn chains_have_no_length_limit() {
    for link in ["a + ", "a && ", "a ?? ", "a, ", "a.", "a?.", "a()[0]``.", "if (a) b; else ", "a ? b : "] {
        assert_eq!(error_on_small_stack(link.repeat(REPEATS) + "z"), None, "{link}");
    }
}

#[test]
fn deep_nesting_overflows_cleanly() {
    let openers = [
        "(",
        "[",
        "{",
        "({a:",
        "`${",
        "f(",
        "!",
        "++",
        "new ",
        "a = ",
        "a ** ",
        "a ? ",
        "a => ",
        "function f() {",
        "if (a) ",
        "for (;;) ",
        "(class extends ",
        "class A { static {",
        "(function (a = ",
        "try {",
    ];
    let inside = [
        ("var ", "["),
        ("var ", "{a:"),
        ("function* g() {", "yield "),
        ("async () => ", "await "),
        ("", "class A extends "),
    ];
    for (prefix, opener) in openers.map(|opener| ("", opener)).into_iter().chain(inside) {
        let text = prefix.to_owned() + &opener.repeat(REPEATS);
        assert_eq!(error_on_small_stack(text), Some(ErrorKind::StackOverflow), "{opener}");
    }
}

#[test]
fn nested_regular_expressions_respect_the_stack_limit() {
    for (open, close, flags) in [("(a|", ")+", ""), ("[a", "]", "v")] {
        for depth in [60, 250] {
            let regexp = format!("/{}{}/{flags}", open.repeat(depth), close.repeat(depth));
            let text = format!("[{regexp},").repeat(1000);
            assert_eq!(error_on_small_stack(text), Some(ErrorKind::StackOverflow), "{open}");
        }
    }
}
