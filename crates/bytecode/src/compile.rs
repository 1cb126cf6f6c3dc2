//! The entry points: from a source to a template that runs as an ordinary closure.
//!
//! `stack_limit` is always the lowest native stack address that compiling may use.

use std::rc::Rc;

use tackjs_syntax::ast::{ExprKind, Program, StmtKind};
use tackjs_syntax::{EvalContext, FunctionSummary, Name, Source, Span};

use crate::analysis::{Analyzer, ProgramKind};
use crate::environment::{BindingKind, Environment, EvalSite};
use crate::error::CompileError;
use crate::generator::{Generator, Input, lazy_template};
use crate::module::ModuleTables;
use crate::template::{FunctionFlags, FunctionTemplate, Origin};
use crate::unit::Bytecode;

type Compiled = Result<Rc<FunctionTemplate>, CompileError>;

/// Compiles a script. Its closure has no scope, takes undefined as its receiver and returns the completion value.
pub fn compile_script(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    let program = tackjs_syntax::parse_script(source, stack_limit)?;
    compile_program(source, &program, ProgramKind::Script, &Environment::default(), stack_limit)
}

/// Compiles a module. [`ModuleTables`] tells how to link and run it.
pub fn compile_module(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    let module = tackjs_syntax::parse_module(source, stack_limit)?;
    compile_program(source, &module.program, ProgramKind::Module(&module), &Environment::default(), stack_limit)
}

/// Compiles the argument of `eval`. With a site, its closure closes over the scope of that call; without, it runs
/// like a script.
pub fn compile_eval(source: &Rc<Source>, site: Option<&EvalSite>, stack_limit: usize) -> Compiled {
    let context = site.map_or_else(EvalContext::default, |site| eval_context(source, site));
    let program = tackjs_syntax::parse_eval(source, &context, stack_limit)?;
    let environment = site.map_or_else(Environment::default, |site| site.environment.clone());
    compile_program(source, &program, ProgramKind::Eval { direct: site.is_some() }, &environment, stack_limit)
}

fn eval_context(source: &Source, site: &EvalSite) -> EvalContext {
    let inherited = site.environment.inherited;
    let variables = site.environment.scopes().flat_map(|scope| &scope.variables);
    let private_names = variables.filter(|(_, variable)| matches!(variable.kind, BindingKind::Private(_)));
    EvalContext {
        strict: site.strict,
        allow_new_target: inherited.in_function,
        allow_super_property: inherited.home_object.is_some(),
        allow_super_call: inherited.in_derived_constructor,
        forbid_arguments: inherited.in_class_initializer,
        private_names: private_names.map(|(name, _)| source.intern_text(name)).collect(),
    }
}

/// Compiles a standard-library function. The source is that one function, which is strict and no constructor.
///
/// Names that start with `$` are special. `$call(f, receiver, ...)`, `$define(object, key, value)`, `$isObject(x)`,
/// `$isCallable(x)` and `$argumentCount()` become instructions, and any other is a `Constant::Builtin`.
pub fn compile_builtin(source: &Rc<Source>, stack_limit: usize) -> Compiled {
    let Program { ast, body, .. } = tackjs_syntax::parse_script(source, stack_limit)?;
    let function = match ast[body].first().map(|&statement| ast[statement].kind) {
        Some(StmtKind::Function { function, .. }) => function,
        Some(StmtKind::Expr(id)) if let ExprKind::Function(function) = ast[id].kind => function,
        _ => return Err(CompileError::syntax("Expected a function".into(), 0)),
    };
    let name = source.name_text(ast[function].name.unwrap_or(Name::EMPTY));
    Ok(Rc::new(lazy_template(source, &ast[function], name, Environment::default(), true)))
}

/// Compiles `[async ]function[*] anonymous(PARAMETERS\n) {\nBODY\n}`, given the offsets of that `)` and that `{`.
pub fn compile_dynamic_function(
    source: &Rc<Source>,
    parameters_end: u32,
    body_start: u32,
    stack_limit: usize,
) -> Compiled {
    let summary = tackjs_syntax::parse_dynamic_function(source, parameters_end, body_start, stack_limit)?;
    Ok(Rc::new(lazy_template(source, &summary, source.name_text(Name::ANONYMOUS), Environment::default(), false)))
}

fn compile_program(
    source: &Rc<Source>,
    program: &Program,
    kind: ProgramKind<'_>,
    environment: &Environment,
    stack_limit: usize,
) -> Compiled {
    let analysis = &Analyzer::new(&program.ast, source, program.strict, stack_limit).program(program, kind)?;
    let (mut flags, origin) = match kind {
        ProgramKind::Module(module) => {
            let flags = if module.has_top_level_await { FunctionFlags::ASYNC } else { FunctionFlags::GENERATOR };
            (flags, Origin::Module(Box::new(ModuleTables::new(source, module, analysis))))
        }
        _ => (FunctionFlags::empty(), Origin::Eager),
    };
    flags |= FunctionFlags::TOP_LEVEL;
    flags.set(FunctionFlags::STRICT, program.strict);
    let name = source.name_text(Name::EMPTY);
    let input = Input { ast: &program.ast, source, analysis, environment, flags, stack_limit };
    let code = Rc::new(Generator::new(input, 0, name.clone()).program(program, kind)?).into();
    let span = Span { start: 0, end: source.bytes().len() as u32 };
    Ok(Rc::new(FunctionTemplate { name, length: 0, flags, source: source.clone(), span, origin, code }))
}

pub(crate) fn compile_function(
    template: &FunctionTemplate,
    summary: &FunctionSummary,
    environment: &Environment,
    stack_limit: usize,
) -> Result<Bytecode, CompileError> {
    let (source, flags) = (&template.source, template.flags);
    let function = tackjs_syntax::parse_function(source, summary, stack_limit)?;
    let analyzer = Analyzer::new(&function.ast, source, flags.contains(FunctionFlags::STRICT), stack_limit);
    let analysis = &analyzer.function(summary, &function)?;
    let input = Input { ast: &function.ast, source, analysis, environment, flags, stack_limit };
    Generator::new(input, summary.parameters_start, template.name.clone()).function(&function, summary.span.end)
}
