//! The shape of expressions and the values of literals.

use tackjs_syntax::ast::{Ast, ExprId, ExprKind};
use tackjs_syntax::{Source, Text};

use crate::{first_expression, source};

/// Prints operators in prefix form, and everything else as it was written.
fn print(source: &Source, ast: &Ast, expr: ExprId) -> String {
    let (operator, operands) = match ast[expr].kind {
        ExprKind::Unary { op, operand } => (format!("{op:?}"), vec![operand]),
        ExprKind::Binary { op, left, right } => (format!("{op:?}"), vec![left, right]),
        ExprKind::Logical { op, left, right } => (format!("{op:?}"), vec![left, right]),
        ExprKind::CompoundAssign { op, target, value } => (format!("{op:?}="), vec![target, value]),
        ExprKind::Conditional { test, consequent, alternate } => ("If".to_owned(), vec![test, consequent, alternate]),
        ExprKind::Member { object, name, optional } => {
            (format!("{}.{}", if optional { "?" } else { "" }, source.name_text(name)), vec![object])
        }
        ExprKind::Call { callee, arguments, .. } => ("Call".to_owned(), [&[callee], &ast[arguments]].concat()),
        ExprKind::New { callee, arguments } => ("New".to_owned(), [&[callee], &ast[arguments]].concat()),
        ExprKind::OptionalChain(chain) => ("Chain".to_owned(), vec![chain]),
        ExprKind::Sequence(items) => ("Sequence".to_owned(), ast[items].to_vec()),
        _ => return source.text(ast[expr].span).to_string(),
    };
    let operands: Vec<_> = operands.into_iter().map(|operand| print(source, ast, operand)).collect();
    format!("({operator} {})", operands.join(" "))
}

#[test]
fn operators_group_by_precedence() {
    for (text, expected) in [
        ("a - b - c * d", "(Sub (Sub a b) (Mul c d))"),
        ("a * b ** c ** -d", "(Mul a (Exp b (Exp c (Minus d))))"),
        ("a || b && c | d ^ e & f", "(Or a (And b (BitOr c (BitXor d (BitAnd e f)))))"),
        ("a == b in c >>> d + e", "(Eq a (In b (UShr c (Add d e))))"),
        ("a ? b : c ? d : e += f", "(If a b (If c d (Add= e f)))"),
        ("new new a.b(c)(d).e(f)", "(Call (.e (New (New (.b a) c) d)) f)"),
        ("(a?.b.c).d", "(.d (Chain (.c (?.b a))))"),
        ("async(a, (b, c)), x => y, z", "(Sequence (Call async a (Sequence b c)) x => y z)"),
    ] {
        let source = source(text);
        let (program, expr) = first_expression(&source);
        assert_eq!(print(&source, &program.ast, expr), expected);
    }
}

#[test]
fn numbers_are_rounded_once() {
    for (text, expected) in [
        (".5e1", 5.0),
        ("5.", 5.0),
        ("1_000", 1000.0),
        ("017", 15.0),
        ("019", 19.0),
        ("0b11", 3.0),
        ("1e400", f64::INFINITY),
        ("0x20000000000001", 2f64.powi(53)),
        ("0x2000000000000100000001", 2f64.powi(85) + 2f64.powi(33)),
    ] {
        let (program, expr) = first_expression(&source(text));
        assert!(matches!(program.ast[expr].kind, ExprKind::Number(value) if value == expected), "{text}");
    }
}

#[test]
fn strings_are_unescaped() {
    for (text, expected) in [
        ("'é\\xe9'", Text::Latin1([0xE9, 0xE9].into())),
        ("'\\101\\400\\0\\\r\n\\q'", "A 0\0q".into()),
        ("'\\uD83D\\uDE00\\u{1F600}😀'", "😀😀😀".into()),
        ("'\\uDE00'", Text::from_utf16(&[0xDE00])),
    ] {
        let (program, expr) = first_expression(&source(text));
        assert!(matches!(program.ast[expr].kind, ExprKind::String(value) if program.ast[value] == expected), "{text}");
    }
}

#[test]
fn templates_keep_raw_and_cooked_text() {
    let (program, expr) = first_expression(&source("tag`a\r\n\\t${b}\\x`"));
    let ast = &program.ast;
    let ExprKind::Template { strings, .. } = ast[expr].kind else { panic!("not a template") };
    let texts: Vec<_> =
        ast[strings].iter().map(|text| (text.cooked.map(|id| ast[id].clone()), ast[text.raw].clone())).collect();
    assert_eq!(texts, [(Some("a\n\t".into()), "a\n\\t".into()), (None, "\\x".into())]);
}

#[test]
fn exceptions_point_at_operators_and_names() {
    for (text, position) in [("a + b", 2), ("a.b", 2), ("a.b()", 2), ("a[b]", 1), ("a()()", 3), ("a = b", 2)] {
        let (program, expr) = first_expression(&source(text));
        assert_eq!(program.ast[expr].position, position, "{text}");
    }
}
