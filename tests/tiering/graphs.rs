//! Source in, optimized graph out: one snapshot for what each pass does.

use crate::recorder::run;

/// The first graph that is compiled, which is that of `f`.
fn graph(definitions: &str, call: &str) -> String {
    let run = run(&format!("{definitions}; const call = new Proxy(f, {{}}); hot(() => call({call}))"));
    let from_queued =
        run.events.iter().skip_while(|event| (event.get("event"), event.get("function")) != ("queued", "f"));
    from_queued.map(|event| event.get("graph")).find(|graph| !graph.is_empty()).expect("`f` was compiled").into()
}

#[test]
fn repeated_guards_and_loads_go() {
    insta::assert_snapshot!(graph("function f(o) { return o.x * o.x + o.y; }", "{ x: 2, y: 3 }"));
}

#[test]
fn a_loop_keeps_unboxed_values_and_no_invariant_work() {
    let sum = "function f(a) { let sum = 0; for (let i = 0; i < a.length; i++) sum += a[i]; return sum; }";
    insta::assert_snapshot!(graph(sum, "[0.5, 1.5, 2.5]"));
}

#[test]
fn truncated_sums_and_bounded_products_lose_their_checks() {
    insta::assert_snapshot!(graph("function f(a, b) { return (a + b + (a & 255) * (b & 255)) | 0; }", "2e9, 2e9"));
}

#[test]
fn an_object_that_does_not_escape_is_not_made() {
    let definitions = "class P { constructor(x) { this.x = x; } } function f(x) { return new P(x).x; }";
    insta::assert_snapshot!(graph(definitions, "1"));
}
