//! Checks the test262 runner's own verdicts, on a tiny checkout.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// The name, the front matter and the code of each test.
const TESTS: &[(&str, &str, &str)] = &[
    ("good/plain", "includes: [extra.js]", "extra()"),
    ("good/sloppy", "flags: [noStrict]", "with ({});"),
    ("good/raw", "flags: [raw]", "if (typeof assert != 'undefined') throw 1"),
    ("good/async", "flags: [async, module]", "await 0; $DONE()"),
    ("good/negative", "negative:\n  phase: parse\n  type: SyntaxError", "("),
    ("bad/strict", "", "undeclared = 1"),
    ("bad/async", "flags: [async]", ""),
    ("bad/negative", "negative:\n  phase: runtime\n  type: RangeError", "null.x"),
    ("bad/stuck", "flags: [module]", "await new Promise(() => {})"),
    ("excluded/proposed", "features: [someday]", "throw 1"),
    ("excluded/temporal", "features: [Temporal]", "throw 1"),
];

struct Checkout(PathBuf);

impl Checkout {
    fn new(name: &str) -> Checkout {
        let checkout = Checkout(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("test262").join(name));
        _ = fs::remove_dir_all(&checkout.0);
        checkout
            .write("features.txt", "## Proposed language features\nsomeday\n## Standard language features\nclass\n");
        checkout.write("harness/assert.js", "function assert() {}");
        checkout.write("harness/sta.js", "");
        checkout.write("harness/extra.js", "function extra() {}");
        checkout.write("harness/doneprintHandle.js", "function $DONE() { print('Test262:AsyncTestComplete') }");
        for (name, front_matter, code) in TESTS {
            checkout.write(&format!("test/{name}.js"), &format!("/*---\n{front_matter}\n---*/\n{code}"));
        }
        checkout
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Checks the status and the last line, and gives all the output.
    #[track_caller]
    fn run(&self, arguments: &[&str], status: i32, totals: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_test262"));
        let output =
            command.current_dir(&self.0).args([".", "--expected", "list.txt"]).args(arguments).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert_eq!((output.status.code(), text.lines().last()), (Some(status), Some(totals)), "{text}");
        text
    }
}

#[test]
fn each_kind_of_test_gets_its_verdict() {
    let checkout = Checkout::new("verdicts");
    let output = checkout.run(&[], 1, "5 passed, 4 failed, 2 skipped");
    assert!(output.contains("FAIL bad/strict.js: [Strict] ReferenceError") && !output.contains("good/"), "{output}");
    checkout.run(&["--failed"], 1, "0 passed, 4 failed, 0 skipped");
    checkout.run(&["good/"], 0, "5 passed, 0 failed, 0 skipped");
}

#[test]
fn any_change_from_the_list_fails() {
    let checkout = Checkout::new("list");
    checkout.run(&["--update"], 0, "5 passed, 0 failed, 6 skipped");
    checkout.run(&["--update", "good/"], 0, "5 passed, 0 failed, 0 skipped");
    checkout.run(&[], 0, "5 passed, 0 failed, 6 skipped");
    checkout.write("test/bad/strict.js", "");
    checkout.run(&[], 1, "5 passed, 1 failed, 5 skipped");
}

#[test]
fn an_endless_test_is_stopped() {
    let checkout = Checkout::new("endless");
    checkout.write("test/endless.js", "for (;;);");
    let output = checkout.run(&["--timeout", "1", "endless"], 1, "0 passed, 1 failed, 0 skipped");
    assert!(output.contains("ran out of time"), "{output}");
}
