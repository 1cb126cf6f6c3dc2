//! `--log`, `--trace` and `--stats`.

use serde_json::Value;

use crate::{Folder, Run, tack};

/// A site that sees two shapes, in a function whose name would clear a terminal.
const TWO_SHAPES: &str = "const { '\\x1b[2J': get } = { '\\x1b[2J'(o) { return o.x } };
for (let i = 0; i < 100; i++) get({ x: 1 });
get(JSON.parse('{ \"y\": 1, \"x\": 2 }'));
gc();";

fn run_with_filter(filter: &str) -> Run {
    let folder = Folder::new().with("a.js", TWO_SHAPES);
    Run::of(folder.command(&["--shell", "--stress=jit", "--log", "a.js"]).env("TACK_LOG", filter), b"")
}

#[test]
fn the_log_leaves_out_caches_and_collections() {
    let run = run_with_filter("");
    assert!(run.status == Some(0) && !run.stderr.contains(" ic ") && !run.stderr.contains(" gc "), "{run:?}");
}

#[test]
fn a_filter_chooses_the_events() {
    let run = run_with_filter("tack::gc=debug");
    assert!(!run.stderr.is_empty() && run.stderr.lines().all(|line| line.contains(" ms  gc ")), "{run:?}");
    run_with_filter("tack=loud").fails(2, "TACK_LOG");
}

#[test]
fn a_log_line_has_the_place_and_no_control_characters() {
    let run = run_with_filter("tack::ic=trace");
    let line = run.stderr.lines().find(|line| line.contains("to polymorphic")).unwrap();
    let words: Vec<&str> = line.split_whitespace().collect();
    assert!(words[0].parse::<f64>().is_ok() && words[4].starts_with("a.js:1:"), "{line}");
    assert_eq!(words[1..4], ["ms", "ic", "\\u{1b}[2J"]);
}

#[test]
fn the_trace_is_flat_json_lines_even_after_an_error() {
    let folder = Folder::new().with("a.js", format!("{TWO_SHAPES} throw 1"));
    folder.tack(&["--shell", "--stress=jit", "--trace", "t.jsonl", "a.js"]).fails(1, "Uncaught 1");
    let text = std::fs::read_to_string(folder.0.join("t.jsonl")).unwrap();
    let events: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events.iter().map(|event| event["time_us"].as_u64().unwrap()).is_sorted());
    assert!(events.iter().any(|event| event["event"] == "ic" && event["file"] == "a.js" && event["line"] == 1));
    assert!(events.iter().any(|event| event["event"] == "gc" && event["live_bytes"].is_u64()));
}

#[test]
fn a_trace_that_cannot_be_made_is_named() {
    tack(&["--trace", "no/t.jsonl", "-e", "1"]).fails(2, "cannot write no/t.jsonl");
}

#[test]
fn stats_count_on_stderr() {
    let run = tack(&["--stats", "--shell", "--no-jit", "-p", "gc(); gc(); 1"]);
    let count = |name| run.stderr.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    assert_eq!((&*run.stdout, count("major_collections"), count("tier_ups")), ("1\n", Some("2"), Some("0")));
}

#[cfg(feature = "jit")]
#[test]
fn the_first_example_tells_its_story() {
    let run = tack(&["--log", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/phase-change.js")]);
    assert_eq!(run.stdout, "plain orders: 700000\norders with a coupon: 1050000\n");
    let mut lines = run.stderr.lines();
    for step in ["hot (", "compiled ", "saw {coupon, price, count}; confidence down", "waiting before", "compiled "] {
        assert!(lines.any(|line| line.contains(step)), "no '{step}' in its place:\n{}", run.stderr);
    }
}
