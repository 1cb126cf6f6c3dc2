//! Each kind of exit happens, is reported at its place, and leaves the right result.

use tackjs::{Runtime, Stress};

use crate::recorder::{Run, run, run_with};

/// Defines `f`, compiles it on `usual`, and then evaluates `unusual`.
fn after(definitions: &str, usual: &str, unusual: &str) -> Run {
    run(&format!("{definitions}; hot(() => {usual}); {unusual}"))
}

#[track_caller]
fn assert_exit(run: &Run, reason: &str, result: &str) {
    assert_eq!((run.field("deopt", "f", "reason"), run.result.as_str()), (vec![reason], result));
}

#[test]
fn wrong_shape() {
    let run = after("function f(o) {\n  return o.x; }", "f({ x: 1 })", "f({ y: 0, x: 2 })");
    assert_exit(&run, "wrong shape", "2");
    let event = run.of("deopt", "f").next().unwrap();
    assert_eq!(["expected", "seen", "confidence", "line"].map(|field| event.get(field)), ["{x}", "{y, x}", "0.8", "2"]);
}

#[test]
fn wrong_type() {
    let run = after("function f(a) { return a + 1; }", "f(1)", "f('1')");
    assert_exit(&run, "wrong type", "11");
    assert_eq!([run.field("deopt", "f", "expected"), run.field("deopt", "f", "seen")], [["an int32"], ["a string"]]);
}

#[test]
fn wrong_kind_of_elements() {
    assert_exit(
        &after("function f(a) { return a[0]; }", "f([1])", "f(Uint8Array.of(3))"),
        "wrong kind of elements",
        "3",
    );
}

#[test]
fn wrong_key() {
    assert_exit(
        &after("const o = { x: 1, y: 2 }; function f(k) { return o[k]; }", "f('x')", "f('y')"),
        "wrong key",
        "2",
    );
}

#[test]
fn wrong_call_target() {
    assert_exit(
        &after("const one = () => 1; function f(g) { return g(); }", "f(one)", "f(() => 2)"),
        "wrong call target",
        "2",
    );
}

#[test]
fn overflow() {
    assert_exit(&after("function f(a) { return a * a; }", "f(3)", "f(65536)"), "overflow", "4294967296");
}

#[test]
fn negative_zero() {
    assert_exit(&after("function f(a) { return a * -1; }", "f(3)", "1 / f(0)"), "overflow", "-Infinity");
}

#[test]
fn not_an_int32() {
    assert_exit(
        &after("function f(a) { return Math.floor(a); }", "f(1.5)", "f(1e10 + 0.5)"),
        "not an int32",
        "10000000000",
    );
}

#[test]
fn out_of_bounds() {
    assert_exit(&after("function f(a, i) { return a[i]; }", "f([1], 0)", "f([1], 1)"), "out of bounds", "undefined");
}

#[test]
fn second_closure() {
    let definitions = "function make(n) { return function f() { return n; }; } const first = new Proxy(make(1), {})";
    assert_exit(&after(definitions, "first()", "make(2)()"), "second closure", "2");
}

#[test]
fn new_path_costs_no_confidence() {
    let run = after("function f(a) { return a ? 1 : 2; }", "f(true)", "f(false)");
    assert_exit(&run, "new path", "2");
    assert_eq!(run.field("deopt", "f", "confidence"), ["1.0"]);
}

#[test]
fn exception_reaches_a_handler_that_never_ran() {
    let definitions = "function f(text) { try { return JSON.parse(text); } catch (error) { return error.name; } }";
    assert_exit(&after(definitions, "f('1')", "f('{')"), "exception", "SyntaxError");
}

#[test]
fn code_on_the_stack_notices_that_it_is_invalid() {
    let definitions = "class A { m() { return 1; } } const a = new A(); let patch = false;
        const effect = new Proxy(() => { if (patch) A.prototype.m = () => 10; }, {});
        function f() { const first = a.m(); effect(); return first + a.m(); }";
    let run = after(definitions, "f()", "patch = true; f()");
    assert_exit(&run, "invalidated", "11");
    assert!(run.field("invalidated", "f", "reason")[0].contains("`m` was changed"));
}

#[test]
fn stress_fails_guards_without_penalty() {
    let builder = Runtime::builder().stress("jit,deopt".parse::<Stress>().unwrap());
    let run = run_with(builder, "function f(o) { return o.x + 1; } hot(() => f({ x: 1 }))");
    assert!(run.events.iter().filter(|event| event.get("reason") == "stress").count() > 10);
    assert_eq!(run.of("invalidated", "f").count(), 0);
}

#[test]
fn an_exit_rebuilds_inlined_frames_and_repeats_no_effect() {
    let definitions = "const log = { writes: 0 };
        function f(o) { log.writes++; return o.x; }
        class Box { constructor(o) { this.before = 1; this.value = f(o) + 1; } }
        const holder = new (class { o = null; get box() { return new Box(this.o); } })();
        function outer(o) { holder.o = o; return holder.box.value * 10; }";
    let run = after(definitions, "outer({ x: 1 })", "log.writes = 0; [outer({ y: 0, x: 4 }), log.writes]");
    assert_eq!(run.field("tier_up", "outer", "inlined"), ["3"]);
    assert_exit(&run, "wrong shape", "50,1");
}

#[test]
fn a_stack_trace_shows_inlined_frames() {
    let definitions = "function f(text) { return JSON.parse(text); } function outer(text) { return f(text); }";
    let names = "try { outer('{'); } catch (error) { error.stack.match(/at (f|outer) .*/g).join(); }";
    let run = after(definitions, "outer('1')", names);
    assert_eq!(run.field("tier_up", "outer", "inlined"), ["1"]);
    assert_eq!((run.result.as_str(), run.stat("deopts")), ("at f (test.js:1:32),at outer (test.js:1:77)", 0));
}
