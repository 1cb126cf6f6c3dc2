//! Function summaries, and reparsing from them.

use std::rc::Rc;

use tackjs_syntax::ast::ExprKind;
use tackjs_syntax::{FunctionKind, FunctionSummary, Source, parse_function};

use crate::{first_expression, source};

fn summary_of(source: &Source) -> Rc<FunctionSummary> {
    let (program, expr) = first_expression(source);
    let ExprKind::Function(function) = program.ast[expr].kind else { panic!("not a function") };
    Rc::clone(&program.ast[function])
}

#[test]
fn free_names_are_those_that_nothing_inside_binds() {
    // A `=` follows the names that are assigned.
    for (text, expected) in [
        ("(function f(a) { var b; f(a, b, c, this, arguments, new.target); })", "c"),
        ("() => { a; var a; { let b; b; } b; label: c.d; }", "b c"),
        ("() => { a = 1; b++; c ||= d; [e, { f, g: h.i }] = j; for (k of l); }", "a= b= c= d e= f= h j k= l"),
        ("(function (a = b, c = d, d) { var b; })", "b"),
        ("(a = b, { c = () => d + a }) => { let b; }", "b d"),
        ("async (a) => () => { a = b = 1; }", "b="),
        ("() => { try {} catch ([a = b, c = a]) { let b; } }", "b"),
        ("() => { switch (a) { case b: let a, b; } for (let c of d) c; }", "a d"),
        ("() => () => this + arguments", "arguments this"),
        ("() => class A extends b { [c] = this.#e + A + d; #e; static { var f; f; } }", "b c d"),
        ("() => class { [this.a]() {} }", "this"),
    ] {
        let source = source(text);
        assert_eq!(free_names(&source, &summary_of(&source)), expected, "{text}");
    }
}

fn free_names(source: &Source, summary: &FunctionSummary) -> String {
    let spelled = summary
        .free_names
        .iter()
        .map(|free| format!("{}{}", source.name_text(free.name), if free.assigned { "=" } else { "" }));
    let mut names: Vec<_> = spelled.collect();
    names.sort();
    names.join(" ")
}

#[test]
fn arrows_inherit_pseudo_names_from_methods() {
    let source = source("() => class extends A { #p; constructor() { () => super(); () => super.a.#p; } }");
    let constructor = &summary_of(&source).inner[0];
    assert_eq!((constructor.kind, constructor.strict), (FunctionKind::DerivedConstructor, true));
    assert_eq!(free_names(&source, constructor), "#p");
    assert_eq!(free_names(&source, &constructor.inner[0]), "new.target super() this=");
    assert_eq!(free_names(&source, &constructor.inner[1]), "#p super. this");
}

#[test]
fn direct_eval_marks_the_functions_around_it() {
    for (text, expected) in [
        ("() => function () { eval(a); }", true),
        ("(a = eval(b)) => 1", true),
        ("() => (eval)(a)", true),
        ("() => eval?.(a) + (0, eval)(a) + a.eval(b) + new eval(a)", false),
    ] {
        assert_eq!(summary_of(&source(text)).contains_eval, expected, "{text}");
    }
}

#[test]
fn summaries_describe_the_signature() {
    let source = source("(async function* f(a, [b], c = 1, d) { (class { static get [e]() {} }); })");
    let summary = summary_of(&source);
    assert!(summary.is_async && summary.is_generator && summary.binds_own_name);
    assert!(!summary.simple_parameters && !summary.strict);
    assert_eq!((summary.name, summary.length), (Some(source.intern("f")), 2));
    assert_eq!(source.text(summary.inner[0].span), "get [e]() {}".into());
}

#[test]
fn a_reparse_builds_the_tree_that_a_first_parse_would() {
    let prefix = "(function () {";
    for body in [
        "a = [1, 'b', /c/g, `d${e}`, 2n]; for (const { f = 1, ...g } of h) if (f) break; else continue;",
        "'use strict'; function i() { return () => j; } class K { l = function () {}; [m]() {} static { n; } }",
        "yield / await / 2; try { o: switch (p) { default: break o; } } finally { q?.(...r); }",
    ] {
        let wrapped = source(&format!("{prefix}{body}}})"));
        let function = parse_function(&wrapped, &summary_of(&wrapped), 0).unwrap();
        let (program, _) = first_expression(&source(&format!("{}{body}", " ".repeat(prefix.len()))));
        assert_eq!(format!("{:?}", (function.ast, function.body)), format!("{:?}", (program.ast, program.body)));
    }
}

#[test]
fn a_reparse_reuses_the_summaries_of_inner_functions() {
    let source = source(
        "(a = (b = () => 1) => 2, { [function () {}]: c }) => {
            for (var d = e => e in {}); async f => async (g) => h; ({ [i => 1]() {}, async *j() { yield /k/; } });
        }",
    );
    let mut work = vec![summary_of(&source)];
    let mut reparsed = 0;
    while let Some(summary) = work.pop() {
        let counts: Vec<_> = summary.inner.iter().map(Rc::strong_count).collect();
        let function = parse_function(&source, &summary, 0).unwrap();
        assert_eq!(function.ast.count::<Rc<FunctionSummary>>(), summary.inner.len());
        assert!(summary.inner.iter().zip(counts).all(|(inner, count)| Rc::strong_count(inner) == count + 1));
        work.extend(summary.inner.iter().cloned());
        reparsed += 1;
    }
    assert_eq!(reparsed, 10);
}
