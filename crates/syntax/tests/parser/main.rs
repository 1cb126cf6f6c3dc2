//! Tests of the parser through its public interface.

mod grammar;
mod nesting;
mod sources;
mod summaries;
mod trees;

use tackjs_syntax::ast::{ExprId, Program, StmtKind};
use tackjs_syntax::{Source, parse_script};

fn source(text: &str) -> Source {
    Source::new("test.js", text.to_owned())
}

/// Parses a script that starts with an expression statement.
fn first_expression(source: &Source) -> (Program, ExprId) {
    let program = parse_script(source, 0).unwrap_or_else(|error| panic!("{}: {error}", source.line_text(1)));
    match program.ast[program.ast[program.body][0]].kind {
        StmtKind::Expr(expr) => (program, expr),
        other => panic!("not an expression: {other:?}"),
    }
}
