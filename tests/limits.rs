//! What generated code contains must work, and what is past a limit must throw. `docs/limits.md` lists the limits.
//!
//! Every script runs on a thread with a 2 MiB stack, Rust's default.

use std::thread;
use std::time::Duration;

use tackjs::{Context, ErrorKind, Runtime};
use tackjs_tests::Watchdog;

const STACK_OVERFLOW: &str = "RangeError: Maximum call stack size exceeded";

/// Helpers that write source text.
const PRELUDE: &str = r#"
    const list = (count, item, separator = "") => Array.from({ length: count }, (_, i) => item(i)).join(separator);
    const nest = (depth, open, middle, close) => open.repeat(depth) + middle + close.repeat(depth);
    const wrap = (depth, value, layer) => { while (depth--) value = layer(value); return value; };
"#;

fn on_small_stack(test: impl FnOnce(&Runtime, &Context) + Send) {
    let run = || {
        let runtime = Runtime::new();
        let context = runtime.context();
        context.install_shell(|_| {}).expect("the shell's globals can be defined");
        context.eval("prelude.js", PRELUDE).expect("the prelude runs");
        test(&runtime, &context);
        assert_eq!(outcome(&context, "6 * 7"), "42", "the runtime is still usable");
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, run).expect("a thread can start");
    });
}

/// The script's completion value, or the error that it caught, as text.
fn outcome(context: &Context, script: &str) -> String {
    let guarded = format!("try {{ {script} }} catch (error) {{ error }}");
    let text = context.eval("case.js", &guarded).and_then(|value| value.to_string(context));
    text.unwrap_or_else(|error| panic!("{script}\nended with {error}"))
}

fn assert_all(scripts: &[&str], expected: &str) {
    on_small_stack(|_, context| {
        for script in scripts {
            assert_eq!(outcome(context, script), expected, "{script}");
        }
    });
}

/// Each script would run for a long time or for ever, so only the interrupt can end it.
fn assert_interrupted(scripts: &[&str]) {
    on_small_stack(|runtime, context| {
        for script in scripts {
            let guarded = format!("try {{ {script} }} catch {{}}");
            let _watchdog = Watchdog::start(runtime.interrupt_handle(), Duration::from_millis(30));
            let result = context.eval("case.js", &guarded).and_then(|_| runtime.run_jobs());
            assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::Interrupted), "{script}");
        }
    });
}

#[test]
fn long_operator_chains() {
    let scripts = [
        "Function('x', 'return ' + list(20_000, () => 'x', ' + '))(1)",
        "eval(list(20_000, () => '1', ' + '))",
        "eval(list(20_000, () => `'a'`, ' + ')).length",
        "Function('x', 'return ' + list(20_000, () => 'x', ' || ') + ' || 20000')(0)",
        "Function('x', 'return ' + list(20_000, () => '++x', ', '))(0)",
        "Function('x', 'return `' + '${x}'.repeat(20_000) + '`')(1).length",
    ];
    assert_all(&scripts, "20000");
}

#[test]
fn thousands_of_locals_and_arms() {
    let scripts = [
        "Function(list(5001, (i) => `let v${i} = ${i};`) + 'return v5000 + v0')()",
        "Function(list(5001, (i) => `var v${i} = ${i};`) + 'return () => v5000 + v0')()()",
        "Function('x', list(5001, (i) => `if (x === ${i}) return ${i};`, ' else '))(5000)",
        "Function('x', 'return ' + list(5001, (i) => `x === ${i} ? ${i} : `) + '-1')(5000)",
        "Function('x', `switch (x) { ${list(5001, (i) => `case 'k${i}': return ${i};`)} }`)('k5000')",
        "Function('x', 'return x' + '.next()'.repeat(5000) + '.n')({ n: 0, next() { this.n++; return this; } })",
    ];
    assert_all(&scripts, "5000");
}

#[test]
fn a_hundred_thousand_arguments() {
    let scripts = [
        "((...rest) => rest.length)(...Array(100_000).fill(1))",
        "(function () { return arguments.length; }).apply(null, Array(100_000))",
        "new (class extends Array {})(...Array(100_000).fill(1)).length",
        "Math.max(...Array(100_000).keys()) + 1",
        "[].push(...Array(100_000).fill(1))",
        "String.fromCharCode(...Array(100_000).fill(955)).length",
        "eval(`[${list(100_000, (i) => i, ',')}]`).length",
    ];
    assert_all(&scripts, "100000");
}

#[test]
fn an_object_with_a_million_keys() {
    assert_all(&["const o = {}; for (let i = 0; i < 1e6; i++) o['k' + i] = i; Object.keys(o).length"], "1000000");
}

#[test]
fn structures_a_million_deep() {
    let scripts = [
        "let node = wrap(1e6, null, (next) => ({ next })), n = 0; gc(); for (; node; node = node.next) n++; n",
        "const rope = wrap(1e6, '', (text) => text + 'a'); gc(); rope.lastIndexOf('a') + 1",
        "const rope = wrap(1e6, '', (text) => 'λ' + text); gc(); rope.lastIndexOf('λ') + 1",
    ];
    assert_all(&scripts, "1000000");
}

#[test]
fn recursion_ten_thousand_calls_deep() {
    let scripts = [
        "const depth = (n) => n ? depth(n - 1) + 1 : 0; depth(10_000)",
        "const depth = (n) => n ? depth(n - 1) + 1 : 0; wrap(100, 10_000, depth)",
        "class Link { constructor(n) { this.depth = n ? new Link(n - 1).depth + 1 : 0; } } new Link(10_000).depth",
    ];
    assert_all(&scripts, "10000");
}

#[test]
fn nesting_in_source_is_limited() {
    let scripts = [
        "eval(nest(1e5, '(', '1', ')'))",
        "eval(nest(1e5, '[', '', ']'))",
        "eval(nest(1e5, '{', '', '}'))",
        "eval(nest(1e5, '({a:', '1', '})'))",
        "eval(nest(1e5, '`${', '1', '}`'))",
        "eval(nest(1e5, 'function f() {', '', '}'))",
        "eval(nest(1e5, '(class extends ', 'null', '{})'))",
        "eval(`let ${nest(1e5, '[', 'x', ']')} = []`)",
        "eval('x => '.repeat(1e5) + '1')",
        "eval('!'.repeat(1e5) + '1')",
        "eval('new '.repeat(1e5) + 'Object')",
        "eval('if (1) '.repeat(1e5) + ';')",
    ];
    assert_all(&scripts, STACK_OVERFLOW);
}

#[test]
fn nesting_in_data_is_limited() {
    let scripts = [
        "JSON.parse(nest(1e5, '[', '', ']'))",
        "JSON.parse(nest(1e5, '{\"a\":', '1', '}'), (key, value) => value)",
        "JSON.stringify(wrap(1e5, 1, (inner) => [inner]))",
        "JSON.stringify(wrap(1e5, 1, (inner) => ({ inner })))",
        "String(wrap(1e5, 1, (inner) => [inner]))",
    ];
    assert_all(&scripts, STACK_OVERFLOW);
}

#[test]
fn patterns_are_limited() {
    assert_all(&["RegExp(nest(256, '(', 'a', ')')).test('a')", "/^(?:a|b)*$/.test('ab'.repeat(1e5))"], "true");
    let is_refused = |pattern: &str| format!("try {{ RegExp({pattern}) }} catch (error) {{ error.name }}");
    let patterns =
        ["nest(257, '(', 'a', ')')", "nest(1e5, '(?=', 'a', ')')", "nest(1e5, '[', 'a', ']'), 'v'", "'()'.repeat(1e5)"];
    on_small_stack(|_, context| {
        for pattern in patterns {
            assert_eq!(outcome(context, &is_refused(pattern)), "SyntaxError", "{pattern}");
        }
    });
}

#[test]
fn string_length_is_limited() {
    let scripts = [
        "'a'.repeat(2 ** 29)",
        "'a'.padEnd(2 ** 29)",
        "wrap(40, 'a', (text) => text + text)",
        "wrap(40, 'a', (text) => `${text}${text}`)",
        "wrap(40, 'a', (text) => text.concat(text))",
        "Array(2 ** 30).join('ab')",
    ];
    assert_all(&scripts, "RangeError: Invalid string length");
}

#[test]
fn array_length_is_limited() {
    let scripts = [
        "Array(2 ** 32)",
        "[].length = 2 ** 32",
        "Array(2 ** 32 - 1).push(1)",
        "Array.from({ length: 2 ** 32 })",
        "[].toSorted.call({ length: 2 ** 32 })",
    ];
    assert_all(&scripts, "RangeError: Invalid array length");
    let scripts =
        ["new ArrayBuffer(2 ** 31)", "new Float64Array(2 ** 28)", "Math.max.apply(null, { length: 2 ** 30 })"];
    on_small_stack(|_, context| {
        for script in scripts {
            assert!(outcome(context, script).starts_with("RangeError: "), "{script}");
        }
    });
}

#[test]
fn bigint_length_is_limited() {
    let scripts = [
        "1n << 2n ** 20n",
        "1n << 2n ** 100n",
        "3n ** 2n ** 40n",
        "const big = 1n << 2n ** 19n; big * big",
        "BigInt.asUintN(2 ** 40, -1n)",
    ];
    assert_all(&scripts, "RangeError: Maximum BigInt size exceeded");
}

#[test]
fn runaway_recursion_throws() {
    let scripts = [
        "const f = () => f() + 1; f()",
        "class A { constructor() { new A(); } } new A()",
        "class A { field = new A(); } new A()",
        "({ get x() { return this.x; } }).x",
        "({ set x(value) { this.x = value; } }).x = 1",
        "const proxy = new Proxy({}, { get: () => proxy.x }); proxy.x",
        "const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); o.x",
        "wrap(1e5, {}, (target) => new Proxy(target, {})).x",
        "Object.keys(wrap(1e5, {}, (target) => new Proxy(target, {})))",
        "wrap(1e5, () => {}, (target) => new Proxy(target, {}))()",
        "const f = () => bound(), bound = f.bind(null); f()",
        "const f = () => Reflect.apply(f, null, []); f()",
        "String({ toString() { return `${this}`; } })",
        "+{ valueOf() { return +this; } }",
        "const error = new Error(); error.name = error; String(error)",
        "const compare = () => [2, 1].sort(compare); compare()",
        "const f = () => [1].map(f); f()",
        "const f = () => 'a'.replace(/a/, f); f()",
        "JSON.stringify({ toJSON() { return [this]; } })",
        "function* walk() { yield* walk(); } walk().next()",
        "wrap(1e5, [1].values(), (iterator) => iterator.drop(0)).next()",
        "const source = 'eval(source)'; eval(source)",
        "globalThis.text = '(0, eval)(text)'; eval(text)",
    ];
    assert_all(&scripts, STACK_OVERFLOW);
}

#[test]
fn an_interrupt_ends_a_loop() {
    assert_interrupted(&["for (;;);", "try { for (;;); } finally { for (;;); }"]);
}

#[test]
fn an_interrupt_ends_a_match() {
    assert_interrupted(&["/(a*)*\\1[^a]/.test('a'.repeat(100))"]);
}

#[test]
fn an_interrupt_ends_a_long_builtin() {
    let scripts = [
        "[].indexOf.call({ length: 2 ** 53 }, 1)",
        "[].lastIndexOf.call({ length: 2 ** 53 }, 1)",
        "[].reverse.call({ length: 2 ** 53 })",
        "[].copyWithin.call({ length: 2 ** 53 }, 1, 0)",
        "[].join.call({ length: 2 ** 53 }, '')",
        "[].sort.call({ length: 2 ** 53 })",
        "Array(2 ** 32 - 1).includes(1)",
        "Array(2 ** 32 - 1).concat([])",
        "new Set({ [Symbol.iterator]: () => ({ next: Object }) })",
        "Iterator.from({ next: Object }).drop(Infinity).next()",
    ];
    assert_interrupted(&scripts);
}

#[test]
fn an_interrupt_ends_a_promise_chain() {
    let scripts = [
        "const step = () => { Promise.resolve().then(step); }; step()",
        "(async () => { for (;;) await null; })().catch(() => {})",
    ];
    assert_interrupted(&scripts);
}
