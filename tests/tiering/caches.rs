//! Each kind of inline cache goes through each of its states.

use crate::recorder::run;

const ALL_STATES: [&str; 3] = ["uninitialized>monomorphic", "monomorphic>polymorphic", "polymorphic>megamorphic"];
const SHAPES: &str = "const objects = ['a', 'b', 'c', 'd', 'e', 'f'].map((key) => ({ [key]: 0, x: 1 }));";

/// The changes of state in the function `site`, which the script defines and calls.
fn transitions(kind: &str, script: &str) -> Vec<String> {
    let run = run(script);
    let changes = run.of("ic", "site").filter(|event| event.get("kind") == kind);
    changes.map(|event| format!("{}>{}", event.get("from"), event.get("to"))).collect()
}

fn calling_with_each(list: &str) -> String {
    format!("let seen = []; for (const item of {list}) for (let i = 0; i < 5; i++) seen.push(site(item)); seen.join()")
}

#[test]
fn load() {
    let script = format!("{SHAPES} function site(o) {{ return o.x; }} {}", calling_with_each("objects"));
    assert_eq!(transitions("load", &script), ALL_STATES);
}

#[test]
fn store() {
    let script = format!("{SHAPES} function site(o) {{ return o.x = 2; }} {}", calling_with_each("objects"));
    assert_eq!(transitions("store", &script), ALL_STATES);
}

#[test]
fn keyed_by_kind_of_elements() {
    let arrays = "[Array, Int8Array, Int16Array, Int32Array, Float64Array].map((Kind) => Kind.of(7))";
    let script = format!("function site(a) {{ return a[0]; }} {}", calling_with_each(arrays));
    assert_eq!(transitions("keyed", &script), ALL_STATES);
}

#[test]
fn keyed_by_shape_for_a_constant_name() {
    let script = format!("{SHAPES} let k = 'x'; function site(o) {{ return o[k]; }} {}", calling_with_each("objects"));
    assert_eq!(transitions("keyed", &script), ALL_STATES);
}

#[test]
fn keyed_with_a_second_name_is_megamorphic() {
    let script =
        format!("const o = {{ x: 1, y: 2 }}; function site(k) {{ return o[k]; }} {}", calling_with_each("'xy'"));
    assert_eq!(transitions("keyed", &script), ["uninitialized>monomorphic", "monomorphic>megamorphic"]);
}

#[test]
fn call() {
    let targets = "[() => 1, () => 2, () => 3, () => 4, () => 5]";
    assert_eq!(
        transitions("call", &format!("function site(f) {{ return f(); }} {}", calling_with_each(targets))),
        ALL_STATES
    );
}

#[test]
fn closures_of_one_function_are_one_call_target() {
    let script =
        format!("function site(f) {{ return f(); }} {}", calling_with_each("[1, 2, 3, 4, 5, 6].map((n) => () => n)"));
    assert_eq!(transitions("call", &script), ["uninitialized>monomorphic"]);
}

#[test]
fn global_stays_monomorphic_as_its_value_changes() {
    let script = format!("var g = 0; function site(n) {{ return g += n; }} {}", calling_with_each("[1, 2, 3]"));
    assert_eq!(transitions("global", &script), ["uninitialized>monomorphic"; 2]);
}

#[test]
fn code_that_runs_once_fills_no_cache() {
    assert!(transitions("load", "function site(o) { return o.x; } site({ x: 1 })").is_empty());
}

#[test]
fn a_major_collection_drops_dead_shapes() {
    let script = "function site(o) { return o.x; }
        function visit(key) { for (let i = 0; i < 5; i++) site({ [key]: 0, x: 1 }); }
        for (let n = 0; n < 20; n++) { visit('key' + n); gc(); }";
    assert!(!transitions("load", script).contains(&ALL_STATES[2].into()));
}
