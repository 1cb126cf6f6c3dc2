//! Closures, and the code that every function starts and ends with.

use std::cell::OnceCell;
use std::rc::Rc;

use tackjs_syntax::ast::*;
use tackjs_syntax::{FunctionKind, FunctionSummary, Name, Source, Text};

use super::patterns::BindMode;
use super::references::Key;
use super::scopes::Initialized;
use super::variables::Binding;
use super::{Dest, Generator};
use crate::analysis::ScopeId;
use crate::environment::{Environment, HiddenSlot, Inherited};
use crate::error::CompileError;
use crate::opcodes::op;
use crate::operand::{self, Reg, Special, TypeTest};
use crate::runtime_function::RuntimeFunction;
use crate::template::{FunctionFlags, FunctionTemplate, Origin};
use crate::unit::Bytecode;

/// Where an anonymous function or class gets its name from.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    Anonymous,
    Variable(Name),
    Property(Name),
    /// A key that is known only at run time.
    Computed(Reg),
}

impl Naming {
    pub fn of_key(key: PropertyKey, evaluated: Key) -> Naming {
        match (key, evaluated) {
            (PropertyKey::Name(name) | PropertyKey::Private(name), _) => Naming::Property(name),
            (_, Key::Computed(key)) => Naming::Computed(key),
            (_, Key::Named(_)) => Naming::Anonymous,
        }
    }
}

/// The template of a function that is compiled on its first call. `in_builtin` is set for library code.
pub(crate) fn lazy_template(
    source: &Rc<Source>,
    summary: &Rc<FunctionSummary>,
    name: Text,
    mut environment: Environment,
    in_builtin: bool,
) -> FunctionTemplate {
    let class_constructor = FunctionFlags::CONSTRUCTOR | FunctionFlags::CLASS_CONSTRUCTOR;
    let mut flags = match summary.kind {
        FunctionKind::Normal if summary.is_async || summary.is_generator || in_builtin => FunctionFlags::empty(),
        FunctionKind::Normal => FunctionFlags::CONSTRUCTOR,
        FunctionKind::Arrow => FunctionFlags::ARROW,
        FunctionKind::Method | FunctionKind::Getter | FunctionKind::Setter => FunctionFlags::METHOD,
        FunctionKind::BaseConstructor => class_constructor,
        FunctionKind::DerivedConstructor => class_constructor | FunctionFlags::DERIVED,
    };
    flags.set(FunctionFlags::STRICT, summary.strict || in_builtin);
    flags.set(FunctionFlags::ASYNC, summary.is_async);
    flags.set(FunctionFlags::GENERATOR, summary.is_generator);
    flags.set(FunctionFlags::BUILTIN, in_builtin);
    environment.inherited.in_function |= summary.kind != FunctionKind::Arrow;
    environment.inherited.in_derived_constructor |= summary.kind == FunctionKind::DerivedConstructor;
    FunctionTemplate {
        name,
        length: u16::try_from(summary.length).unwrap_or(u16::MAX),
        flags,
        source: source.clone(),
        span: summary.span,
        origin: Origin::Lazy(summary.clone(), environment),
        code: OnceCell::new(),
    }
}

impl Generator<'_> {
    pub(super) fn template_of(&mut self, function: FunctionId, name: Text, inherited: Inherited) -> FunctionTemplate {
        let in_builtin = self.flags.contains(FunctionFlags::BUILTIN);
        lazy_template(self.source, &self.ast[function], name, self.inner_environment(inherited), in_builtin)
    }

    pub(super) fn new_closure(&mut self, template: FunctionTemplate, dest: Dest) -> Reg {
        let (dst, function) = (self.target(dest), operand::FunctionId(self.code.functions.len() as u32));
        self.code.functions.push(Rc::new(template));
        self.emit(op::NewClosure { dst: dst.out(), scope: self.scope_register(), function });
        dst
    }

    /// The name that goes into a template.
    pub(super) fn static_name(&mut self, naming: Naming) -> Text {
        self.text(match naming {
            Naming::Variable(Name::DEFAULT_EXPORT) => Name::DEFAULT,
            Naming::Variable(name) | Naming::Property(name) => name,
            Naming::Anonymous | Naming::Computed(_) => Name::EMPTY,
        })
    }

    /// Like `new_closure`, and gives the function a computed name.
    pub(super) fn new_named_closure(&mut self, template: FunctionTemplate, naming: Naming, dest: Dest) -> Reg {
        let closure = self.new_closure(template, dest);
        if let Naming::Computed(key) = naming {
            self.with_temporaries(|this| {
                this.call_runtime(RuntimeFunction::SetFunctionName, &[closure, key], Dest::Unused)
            });
        }
        closure
    }

    pub(super) fn declared_function(&mut self, name: Name, function: FunctionId, dest: Dest) -> Reg {
        self.closure(function, Naming::Variable(name), dest)
    }

    fn closure(&mut self, function: FunctionId, naming: Naming, dest: Dest) -> Reg {
        let summary = &self.ast[function];
        let naming = summary.name.map_or(naming, Naming::Variable);
        let inherited =
            if summary.kind == FunctionKind::Arrow { self.environment.inherited } else { Inherited::default() };
        let name = self.static_name(naming);
        let template = self.template_of(function, name, inherited);
        self.new_named_closure(template, naming, dest)
    }

    /// A method or an accessor. One with a computed key has no name yet.
    pub(super) fn method(&mut self, function: FunctionId, key: Option<Name>, home_object: Option<HiddenSlot>) -> Reg {
        let text = self.text(key.unwrap_or(Name::EMPTY));
        let prefixed = |prefix: &str| Text::from_utf16(&prefix.encode_utf16().chain(text.units()).collect::<Vec<_>>());
        let name = match self.ast[function].kind {
            FunctionKind::Getter => prefixed("get "),
            FunctionKind::Setter => prefixed("set "),
            _ => text,
        };
        let template = self.template_of(function, name, Inherited { home_object, ..Inherited::default() });
        self.new_closure(template, Dest::Any)
    }

    /// Evaluates an expression, and names it if it defines a function or a class without a name.
    pub(super) fn named_expression(&mut self, id: ExprId, naming: Naming, dest: Dest) -> Reg {
        match self.ast[id].kind {
            ExprKind::Function(function) => self.closure(function, naming, dest),
            ExprKind::Class(class) => self.class(class, naming, dest),
            _ => self.expression(id, dest),
        }
    }

    /// The name that a function gets from being assigned to the pattern.
    pub(super) fn naming_of(&self, target: PatternId) -> Naming {
        match self.ast[target] {
            Pattern { kind: PatternKind::Identifier(name), parenthesized: false, .. } => Naming::Variable(name),
            _ => Naming::Anonymous,
        }
    }

    /// Enters the outermost scope, and moves the captured values that the caller passed to their slots.
    pub(super) fn enter_root_scope(&mut self, coerces_this: bool) {
        let this = self.analysis.declared(ScopeId::ROOT, Name::THIS);
        if coerces_this && this.is_some_and(|id| self.analysis.variable(id).used) {
            self.emit(op::CoerceThis { dst: Reg::THIS.out(), src: Reg::THIS, site: self.site() });
        }
        self.enter_scope(ScopeId::ROOT);
        for &id in &self.analysis.scope(ScopeId::ROOT).variables {
            let binding = self.own_binding(id);
            if let (Some(value), Initialized::Yes) = (self.analysis.variable(id).entry_register, binding.initialized) {
                self.write_binding(binding, value);
            }
        }
    }

    /// Generates a whole function.
    pub(crate) fn function(mut self, function: &Function, end: u32) -> Result<Bytecode, CompileError> {
        self.add_parameters(function.parameters.len());
        if self.is_async_function() {
            self.new_coroutine();
            self.rejecting_on_throw(|this| this.function_body(function, end));
        } else {
            self.function_body(function, end);
        }
        self.finish()
    }

    fn function_body(&mut self, function: &Function, end: u32) {
        self.enter_root_scope(!self.strict);
        if self.flags.contains(FunctionFlags::CLASS_CONSTRUCTOR) {
            self.start_constructor();
        }
        self.initialize_arguments();
        if !self.analysis.has_simple_parameters {
            self.bind_parameters(function);
        }
        if let Some(body) = self.analysis.body_scope {
            self.enter_body_scope(body);
        }
        self.hoist_functions();
        if self.flags.contains(FunctionFlags::GENERATOR) {
            let coroutine = self.new_coroutine();
            let generator = self.call_runtime(RuntimeFunction::NewGenerator, &[coroutine], Dest::Any);
            self.suspend(generator, Dest::Into(generator));
        }
        match self.declared_in(ScopeId::ROOT, Name::THIS).filter(|_| self.flags.contains(FunctionFlags::DERIVED)) {
            Some(receiver) => self.derived_constructor_body(function.body, receiver, end),
            None => {
                self.with_resources(|this| this.statements(function.body));
                self.return_undefined();
            }
        }
    }

    fn bind_parameters(&mut self, function: &Function) {
        for (index, parameter) in self.ast[function.parameters].iter().enumerate() {
            let Some(target) = parameter.target else { continue };
            let argument = Reg(Reg::FIRST_PARAMETER.0 + index as u16);
            self.bind(target, parameter.default, BindMode::Declare, |this, dest| this.deliver(argument, dest));
        }
        if let Some(rest) = function.rest {
            self.bind(rest, None, BindMode::Declare, |this, dest| {
                let dst = this.target(dest);
                this.emit(op::NewRest { dst: dst.out(), start: this.frame.parameter_count });
                dst
            });
        }
    }

    fn enter_body_scope(&mut self, body: ScopeId) {
        self.enter_scope(body);
        for &id in &self.analysis.scope(body).variables {
            if let Some(parameter) =
                self.analysis.copied_parameter(id).and_then(|name| self.declared_in(ScopeId::ROOT, name))
            {
                let value = self.with_temporaries(|this| this.read_binding(parameter, Dest::Any));
                self.write_binding(self.own_binding(id), value);
            }
        }
    }

    /// The result is checked after the body, where no `catch` of the body can see a failure.
    fn derived_constructor_body(&mut self, body: List<StmtId>, receiver: Binding, end: u32) {
        let result = self.temporary();
        let exits = self.intercepting(result, |this| {
            this.with_resources(|this| {
                for &statement in &this.ast[body] {
                    this.statement(statement);
                    if let Some(id) = receiver.variable.filter(|_| this.is_super_call(statement)) {
                        this.mark_initialized(id);
                    }
                }
            });
        });
        self.code.position = end.saturating_sub(1);
        let at_end = self.resolve(Name::THIS).binding;
        self.return_receiver(at_end.unwrap_or(receiver));

        exits.into_iter().for_each(|(_, label)| self.code.bind(label));
        self.skippable(|this, primitive| {
            this.jump_if_type(result, TypeTest::Receiver, false, primitive);
            this.emit(op::Return { value: result });
        });
        self.skippable(|this, undefined| {
            this.jump_if_special(result, Special::Undefined, true, undefined);
            this.throw_new(RuntimeFunction::NewConstructorResultError, &[result]);
        });
        self.return_receiver(receiver);
    }

    /// Ends a derived constructor with its `this`. If that is missing, the error belongs to the caller's realm.
    fn return_receiver(&mut self, receiver: Binding) {
        let value = match receiver.initialized {
            Initialized::No => self.load_special(Special::Hole, Dest::Any),
            _ => self.read_binding(Binding { initialized: Initialized::Yes, ..receiver }, Dest::Any),
        };
        if !matches!(receiver.initialized, Initialized::Yes) {
            self.skippable(|this, present| {
                this.jump_if_special(value, Special::Hole, false, present);
                this.throw_new(RuntimeFunction::NewConstructorResultError, &[value]);
            });
        }
        self.emit(op::Return { value });
    }

    fn is_super_call(&self, statement: StmtId) -> bool {
        matches!(self.ast[statement].kind, StmtKind::Expr(id) if matches!(self.ast[id].kind, ExprKind::SuperCall(_)))
    }
}
