//! Code is compiled, entered, discarded, compiled again and freed.

use std::cell::Cell;
use std::rc::Rc;

use tackjs::{Runtime, Stress, Value};

use crate::recorder::run;

const READER: &str = "function f(o) { return o.x; } const first = { x: 1 }, second = { y: 0, x: 2 };";

#[test]
fn a_hot_function_is_compiled_and_a_cold_one_is_not() {
    let run = run("function f() { return 1; } function cold() { return 2; } hot(new Proxy(f, {})) + cold()");
    assert_eq!(run.field("tier_up", "f", "osr"), ["false"]);
    assert_eq!(run.of("queued", "cold").count(), 0);
}

#[test]
fn a_long_loop_goes_on_in_compiled_code() {
    let run = run("function f() { let sum = 0; for (let i = 0; i < 20000; i++) sum += i; return sum; } f()");
    assert_eq!(run.field("tier_up", "f", "osr"), ["true"]);
    assert_eq!((run.result.as_str(), run.stat("osr_entries")), ("199990000", 1));
}

#[test]
fn a_generator_resumes_in_compiled_code() {
    let run =
        run("function* f() { for (let i = 0; ; i++) yield i; } const numbers = f(); hot(() => numbers.next().value)");
    assert_eq!(run.field("tier_up", "f", "osr"), ["true"]);
    assert!(run.stat("osr_entries") > 1000);
}

#[test]
fn one_outlier_costs_one_exit() {
    let run = run(&format!("{READER} hot(() => f(first)); f(second); hot(() => f(first))"));
    assert_eq!((run.of("deopt", "f").count(), run.of("invalidated", "f").count()), (1, 0));
}

#[test]
fn a_lasting_change_leads_to_a_wait_and_new_code() {
    let run = run(&format!(
        "{READER} let o = first; const call = new Proxy(f, {{}}); hot(() => call(o)); o = second; hot(() => call(o))"
    ));
    let events = run.events.iter().filter(|event| event.get("function") == "f" && event.get("event") != "ic");
    let names: Vec<&str> = events.map(|event| event.get("event")).collect();
    assert_eq!(names, ["queued", "tier_up", "deopt", "deopt", "deopt", "invalidated", "backoff", "queued", "tier_up"]);
}

#[test]
fn a_site_that_keeps_failing_gets_a_fallback() {
    let run = run("function f(a) { return a.x; } const call = new Proxy(f, {});
        for (const key of 'abc') { const o = { [key]: 0, x: 1 }; for (let i = 0; i < 3; i++) hot(() => call(o)); }
        hot(() => call({ d: 0, x: 1 }))");
    // The third shape takes confidence below the threshold, so the fourth costs no exit.
    assert_eq!(run.of("deopt", "f").count(), 6);
    assert_eq!(run.field("backoff", "f", "level"), ["1", "2"]);
}

#[test]
fn discarded_code_is_freed() {
    let run = run("var limit = () => 0; const f = new Proxy(() => limit(), {});
        for (let n = 0; n < 3; n++) { for (let i = 0; i < 4; i++) hot(f); limit = () => n; } limit()");
    let installed: u64 = run.events.iter().filter_map(|event| event.get("code_bytes").parse::<u64>().ok()).sum();
    assert!(run.stat("invalidations") >= 3 && run.stat("peak_code_bytes") < installed);
}

#[test]
fn the_script_runs_on_while_the_compiler_works() {
    let runtime = Runtime::new();
    let context = runtime.context();
    context
        .eval("test.js", "function f(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i; return sum; }")
        .unwrap();
    while runtime.stats().get("tier_ups") == Some(0) {
        assert_eq!(context.eval("call.js", "f(100)").unwrap().to_string(&context).unwrap(), "4950");
    }
    assert_eq!(runtime.stats().get("compiles_failed"), Some(0));
}

#[test]
fn osr_and_deopt_cycles_grow_neither_the_stack_nor_the_code() {
    let runtime = Runtime::builder().stress("jit,deopt".parse::<Stress>().unwrap()).build();
    let context = runtime.context();
    let (lowest, early_code) = (Rc::new(Cell::new(usize::MAX)), Rc::new(Cell::new(0)));
    let (lowest_seen, early_seen, start) =
        (Rc::clone(&lowest), Rc::clone(&early_code), std::ptr::from_ref(&runtime).addr());
    let goes_on = context.function("goesOn", move |call| {
        let stats = call.context().runtime().stats();
        let cycles = stats.get("deopts").unwrap().min(stats.get("osr_entries").unwrap());
        lowest_seen.set(lowest_seen.get().min(std::ptr::from_ref(&stats).addr()));
        if cycles < 1000 {
            early_seen.set(stats.get("peak_code_bytes").unwrap());
        }
        Ok(Value::from(cycles < 100_000))
    });
    context.define_global("goesOn", &goes_on).unwrap();
    let script = "function add(o, n) { o.sum += n; return o.sum & 0xffff; }
        const o = { sum: 0 }; for (let i = 0; i % 16 != 0 || goesOn(); i++) o.sum = add(o, i & 7);";
    context.eval("test.js", script).unwrap();
    assert!(start - lowest.get() < 128 << 10, "the stack grew by {} bytes", start - lowest.get());
    assert_eq!(runtime.stats().get("peak_code_bytes"), Some(early_code.get()));
}

#[test]
fn nothing_is_compiled_at_the_end_of_the_native_stack() {
    let run = run("function f(a) { return a + 1; } const call = new Proxy(f, {}); let total = 0;
        const dive = new Proxy(() => {
            try { dive(); } catch { for (let i = total; i < 5000; i++) total = call(total); }
        }, {});
        dive(); total");
    assert_eq!((run.result.as_str(), run.of("queued", "f").count()), ("5000", 0));
}

#[test]
fn loops_that_nest_too_deeply_stay_in_the_interpreter() {
    let nested = |depth: usize| {
        let loops: String =
            (0..depth).map(|level| format!("for (let i{level} = 0; i{level} < 1; i{level}++) ")).collect();
        run(&format!("function f() {{ let n = 0; {loops} n++; return n; }} hot(new Proxy(f, {{}}))"))
    };
    assert_eq!([20, 200].map(|depth| nested(depth).of("tier_up", "f").count()), [1, 0]);
}
