//! Which sources each goal accepts, and what it says about the others.

use tackjs_syntax::ast::{ExportKind, RequestIndex};
use tackjs_syntax::{EvalContext, Name, ParseError, parse_dynamic_function, parse_eval, parse_module, parse_script};

use crate::source;

const SCRIPTS: &[&str] = &[
    "#!/usr/bin/env tack\n1",
    "--> comment\na <!-- comment\n/*\n*/ --> comment",
    "a\n++\nb",
    "do ; while (0) a",
    "a ?.5 : 1",
    "var \\u{61}b, ünï, 𐐀; a.\\u0069f",
    "010 + 09.5 + 0b1_0 + 1_0e1_0 + 0xFn + 1..x + '\\01\\8'",
    "a = b ? (c) : d => e",
    "x = /[/]\\//g / 2; y = /=/",
    "tag`\\u{ ${a}${`${b}`}`",
    "async\nfunction f() {}",
    "async => async; async (a, ...b) => 1; async(a, ...b, c); new async(a)",
    "({ a = 1, __proto__: b, __proto__: c } = d); ({ a = 1 }, [b = 2]) => 1",
    "[(a), (b.c) = 1, ...{ d }] = e",
    "({ get, set: 1, async, get get() {}, async *async() {}, 1n: 2 })",
    "f() = 1; f()++; f() += 1; for (f() in a);",
    "let\nlet_; if (a) let\nb",
    "for (let in a); for (var i = 0 in a); for (async of => 1;;);",
    "for (using of a); for (using of = a;;); for (using b of a); { using c = a; } using\nd",
    "async function f() { for await (async of a); await using b = c; await using\nd }",
    "a: b: for (;;) { continue a; }",
    "a: function f() {} if (a) function g() {} else function g() {}",
    "{ function f() {} function f() {} }",
    "try {} catch (e) { var e; } try {} catch {}",
    "function f(a, a) { var a; function a() {} { let a; } }",
    "{ var a; } { let a; }",
    "function* g() { yield\n/a/; yield* a; (function yield() {}); () => yield; }",
    "class A { static; get; set\n*a() {} static async *#b() {} static static() {} get #c() {} set #c(v) {} }",
    "class A { a() { return #b in this && this?.#b; } #b = new.target; static { var a; () => { let await; }; } }",
    "class A extends B { constructor() { (() => super())(); } }",
    "import('a', b,)",
];

/// A `§` marks where the error is reported.
const BAD_SCRIPTS: &[(&str, &str)] = &[
    ("a §b", "Unexpected identifier 'b'"),
    ("(a§", "Unexpected end of input"),
    ("f(a §b)", "missing ) after argument list"),
    ("§'a\n'", "Invalid or unexpected token"),
    ("§/* a", "Invalid or unexpected token"),
    ("§3in a", "Invalid or unexpected token"),
    ("§1__0", "Only one underscore"),
    ("§`a\\", "Unterminated template"),
    ("`§\\1`", "Octal escape"),
    ("'§\\u{110000}'", "Undefined Unicode code-point"),
    ("'§\\01'; 'use strict'", "Octal escape"),
    ("'use strict'; §010", "Octal literals"),
    ("§v\\u0061r a", "Keyword must not contain escaped characters"),
    ("§/(/", "Invalid regular expression: /(/: "),
    ("/a/§gg", "Invalid regular expression flags"),
    ("a ?? b §|| c", "Unexpected token '||'"),
    ("§-a ** b", "Unary operator used immediately before exponentiation"),
    ("§a?.b = 1", "Invalid left-hand side in assignment"),
    ("§f() &&= 1", "Invalid left-hand side in assignment"),
    ("'use strict'; §f() = 1", "Invalid left-hand side in assignment"),
    ("[§f() = 1] = a", "Invalid destructuring assignment target"),
    ("§[...a,] = b", "Rest element must be last"),
    ("({ a §= 1 })", "Invalid shorthand property initializer"),
    ("[{ a §= 1 }.b] = c", "Invalid shorthand property initializer"),
    ("class A extends { a §= 1 } {}", "Invalid shorthand property initializer"),
    ("({ __proto__: a, §'__proto__': b })", "Duplicate __proto__"),
    ("({ set a§(b,) {} })", "Setter must have exactly one"),
    ("new a§?.b()", "Invalid optional chain"),
    ("(a,§)", "Unexpected token ')'"),
    ("§1 + (a) => b", "Malformed arrow function parameter list"),
    ("([(§a)]) => 1", "Invalid destructuring assignment target"),
    ("a\n§=> b", "Unexpected token '=>'"),
    ("() => {} §(a)", "Unexpected token '('"),
    ("(a, §a) => 1", "Duplicate parameter name"),
    ("async (a = §await => 1) => 1", "'await' is not a valid identifier"),
    ("function* g() { (a = §yield) => 1 }", "Yield expression not allowed"),
    ("function f(§eval) { 'use strict' }", "Unexpected eval or arguments"),
    ("function §static() { 'use strict' }", "Unexpected strict mode reserved word"),
    ("function f(a = 1) { §'use strict' }", "Illegal 'use strict' directive"),
    ("function f() { §await a }", "await is only valid in async functions"),
    ("function f(a) { let §a }", "Identifier 'a' has already been declared"),
    ("() => () => { { var a } let §a }", "Identifier 'a' has already been declared"),
    ("for (let a;;) { var §a }", "Identifier 'a' has already been declared"),
    ("try {} catch ([e]) { var §e }", "Identifier 'e' has already been declared"),
    ("const §a", "Missing initializer in const"),
    ("let §let", "let is disallowed"),
    ("§using a = b", "Using declarations are not allowed"),
    ("while (a) b: §function f() {}", "In non-strict mode code, functions"),
    ("for (let §a = 1 of b);", "for-of loop variable declaration"),
    ("a: { () => { break §a } }", "Undefined label 'a'"),
    ("a: { for (;;) continue §a }", "Illegal continue statement"),
    ("§return", "Illegal return statement"),
    ("() => §new.target", "new.target expression is not allowed"),
    ("class A { constructor() { §super() } }", "'super' keyword unexpected"),
    ("class A { a = () => §arguments }", "'arguments' is not allowed"),
    ("class A extends this.§#a { #a }", "Private field '#a' must be declared"),
    ("class A { get #a() {} static set §#a(v) {} }", "Identifier '#a' has already been declared"),
    ("class A { #a; b() { 1 + §#a in c } }", "Unexpected identifier '#a'"),
    ("class A { static { §await } }", "Unexpected reserved word"),
    ("§import a from 'b'", "Cannot use import statement outside a module"),
];

const BAD_MODULES: &[(&str, &str)] = &[
    ("export { §a }", "Export 'a' is not defined"),
    ("export let a; export { §a }", "Duplicate export of 'a'"),
    ("export default 1; export §default 2", "Duplicate export of 'default'"),
    ("export { §'a' }", "Unexpected string"),
    ("export §using a = b", "Unexpected identifier 'using'"),
    ("export * as §'\\uD800' from 'a'", "Invalid module export name"),
    ("import a, { §a } from 'b'", "Identifier 'a' has already been declared"),
    ("import 'a' with { b: 'c', §'b': 'd' }", "Import attributes have a duplicate key"),
    ("function f() {} function §f() {}", "Identifier 'f' has already been declared"),
    ("function f() { §await }", "Unexpected reserved word"),
    ("{ §export let a }", "Unexpected token 'export'"),
];

fn assert_rejected(cases: &[(&str, &str)], parse: impl Fn(&str) -> Option<ParseError>) {
    for (marked, message) in cases {
        let error = parse(&marked.replace('§', "")).unwrap_or_else(|| panic!("accepted: {marked}"));
        assert!(error.message.starts_with(message), "{marked}: {error}");
        assert_eq!(Some(error.offset as usize), marked.find('§'), "{marked}");
    }
}

#[test]
fn accepts_valid_scripts() {
    for text in SCRIPTS {
        assert_eq!(parse_script(&source(text), 0).err(), None, "{text}");
    }
}

#[test]
fn rejects_invalid_scripts() {
    assert_rejected(BAD_SCRIPTS, |text| parse_script(&source(text), 0).err());
}

#[test]
fn rejects_invalid_modules() {
    assert_rejected(BAD_MODULES, |text| parse_module(&source(text), 0).err());
}

#[test]
fn errors_in_truncated_sources_lie_inside_them() {
    for text in SCRIPTS {
        for (end, _) in text.char_indices() {
            let offset = parse_script(&source(&text[..end]), 0).err().map_or(0, |error| error.offset);
            assert!(offset as usize <= end, "{}", &text[..end]);
        }
    }
}

#[test]
fn module_tables_list_imports_and_exports() {
    let source = source(
        "import a, * as b from 'x' with { type: 'json' }; export * from 'y'; export { c as 'd e' } from 'z';
         export const [f] = await g; export default class {}",
    );
    let module = parse_module(&source, 0).unwrap();
    let name = |text| source.intern(text);
    assert!(module.has_top_level_await);
    assert_eq!(module.requests[0].attributes, [("type".into(), "json".into())]);
    assert_eq!(module.requests[2].specifier, "z".into());
    let imports: Vec<_> =
        module.imports.iter().map(|import| (import.request.0, import.imported, import.local)).collect();
    assert_eq!(imports, [(0, Some(Name::DEFAULT), name("a")), (0, None, name("b"))]);
    assert_eq!(
        module.exports.iter().map(|export| export.kind).collect::<Vec<_>>(),
        [
            ExportKind::Star { request: RequestIndex(1) },
            ExportKind::Indirect { exported: name("d e"), request: RequestIndex(2), imported: Some(name("c")) },
            ExportKind::Local { exported: name("f"), local: name("f") },
            ExportKind::Local { exported: Name::DEFAULT, local: Name::DEFAULT_EXPORT },
        ]
    );
}

#[test]
fn await_in_a_function_is_not_top_level() {
    assert!(!parse_module(&source("async () => await a"), 0).unwrap().has_top_level_await);
}

#[test]
fn eval_follows_its_context() {
    for text in ["new.target", "super.a", "() => super()", "this.#a"] {
        let source = source(text);
        let context = EvalContext {
            allow_new_target: true,
            allow_super_property: true,
            allow_super_call: true,
            private_names: vec![source.intern("#a")],
            ..EvalContext::default()
        };
        assert!(parse_eval(&source, &context, 0).is_ok(), "{text}");
        assert!(parse_eval(&source, &EvalContext::default(), 0).is_err(), "{text}");
    }
    for text in ["arguments", "with (a);"] {
        let context = EvalContext { strict: true, forbid_arguments: true, ..EvalContext::default() };
        assert!(parse_eval(&source(text), &context, 0).is_err(), "{text}");
        assert!(parse_eval(&source(text), &EvalContext::default(), 0).is_ok(), "{text}");
    }
}

#[test]
fn parts_of_a_dynamic_function_stay_in_bounds() {
    let parse = |parameters: &str, body: &str| {
        let head = format!("function anonymous({parameters}\n");
        let end = head.len() as u32;
        parse_dynamic_function(&source(&format!("{head}) {{\n{body}\n}}")), end, end + 2, 0)
    };
    let function = parse("a, b // comment", "return anonymous").unwrap();
    assert_eq!((function.length, function.free_names[0].name), (2, Name::ANONYMOUS));
    for (parameters, body) in [("/*", "*/) {"), ("a) { (function (", "})"), ("", "}; {"), ("a = `", "`) {")] {
        assert!(parse(parameters, body).is_err(), "{parameters} | {body}");
    }
}
