//! Scripts, evals and modules, and the declarations that reach outside of them.

use rustc_hash::FxHashSet;
use tackjs_syntax::Name;
use tackjs_syntax::ast::{FunctionId, Program};

use super::references::Reference;
use super::variables::Slot;
use super::{Dest, Generator};
use crate::analysis::{ProgramKind, ScopeId, ScopeKind};
use crate::environment::{BindingKind, HiddenSlot, ScopeInfo, ScopeObject};
use crate::error::CompileError;
use crate::opcodes::op;
use crate::operand::{Reg, Special};
use crate::runtime_function::RuntimeFunction;
use crate::unit::{Bytecode, Constant};

impl<'a> Generator<'a> {
    pub(crate) fn program(mut self, program: &Program, kind: ProgramKind<'_>) -> Result<Bytecode, CompileError> {
        match kind {
            ProgramKind::Module(_) => self.module(program),
            _ => self.script(program, kind),
        }
        self.finish()
    }

    fn module(&mut self, program: &Program) {
        self.enter_root_scope(false);
        self.hoist_functions();
        let coroutine = self.new_coroutine();
        let pair = self.new_array(&[coroutine, self.scope_register()], Dest::Any);
        self.suspend(pair, Dest::Into(pair));
        let evaluate = |this: &mut Self| {
            this.with_resources(|this| this.statements(program.body));
            this.return_undefined();
        };
        if self.is_async_function() { self.rejecting_on_throw(evaluate) } else { evaluate(self) }
    }

    fn script(&mut self, program: &Program, kind: ProgramKind<'_>) {
        // An undefined receiver becomes the global object.
        self.enter_root_scope(true);
        let mark = self.mark();
        match (self.analysis.scope(ScopeId::ROOT).kind, self.callers_variables()) {
            (ScopeKind::Variables, _) => self.hoist_functions(),
            (_, Some(scope)) => self.declare_in_caller(scope),
            (_, None) => self.declare_globals(matches!(kind, ProgramKind::Eval { .. })),
        }
        self.release(mark);
        let value = self.load_special(Special::Undefined, Dest::Any);
        self.completion = Some(value);
        self.with_resources(|this| this.statements(program.body));
        self.emit(op::Return { value });
    }

    /// The scope that receives the variables of a sloppy `eval`, unless they are global.
    fn callers_variables(&self) -> Option<&'a ScopeInfo> {
        self.environment.scopes().find(|scope| scope.object == Some(ScopeObject::EvalVariables))
    }

    /// Whether a declaration around the call of `eval` forbids a variable of this name.
    fn conflicts_with_caller(&mut self, name: Name) -> bool {
        let text = self.text(name);
        for scope in self.environment.scopes() {
            let kind = scope.variables.get(&text).map(|variable| variable.kind);
            if kind.is_some_and(|kind| kind.is_lexical() || (scope.parameters_only && kind != BindingKind::OwnName)) {
                return true;
            }
            if scope.object == Some(ScopeObject::EvalVariables) {
                break;
            }
        }
        false
    }

    /// Checks the outer declarations, and gives the functions and the block functions that remain.
    fn check_outer_declarations(&mut self) -> (Vec<(Name, FunctionId)>, Vec<Name>) {
        let (outer, mut seen) = (&self.analysis.outer, FxHashSet::default());
        let functions = self.analysis.scope(ScopeId::ROOT).functions.iter().rev();
        let mut functions: Vec<_> = functions.filter(|(name, _)| seen.insert(*name)).copied().collect();
        functions.reverse();
        let mut names = functions.iter().map(|&(name, _)| name).chain(outer.variables.iter().copied());
        if let Some(name) = names.find(|&name| self.conflicts_with_caller(name)) {
            let name = self.text(name);
            self.fail(CompileError::syntax(format!("Identifier '{name}' has already been declared"), 0));
        }
        let block_functions = outer.block_functions.iter().copied().filter(|&name| !self.conflicts_with_caller(name));
        (functions, block_functions.collect())
    }

    fn load_names(&mut self, names: impl IntoIterator<Item = Name>) -> Reg {
        let names = names.into_iter().map(|name| Constant::String(self.text(name))).collect();
        self.load_list(names, Dest::Any)
    }

    fn declare_globals(&mut self, deletable: bool) {
        let (outer, (functions, block_functions)) = (&self.analysis.outer, self.check_outer_declarations());
        let lists = [&outer.lets, &outer.constants, &outer.variables, &block_functions];
        if functions.is_empty() && lists.iter().all(|list| list.is_empty()) {
            return;
        }
        let array = self.new_array(&[], Dest::Any);
        for &(name, function) in &functions {
            let value = self.with_temporaries(|this| this.declared_function(name, function, Dest::Any));
            self.emit(op::Append { array, value });
        }
        let [lets, constants, variables, block_functions] = lists.map(|list| self.load_names(list.iter().copied()));
        let function_names = self.load_names(functions.iter().map(|&(name, _)| name));
        let deletable = self.load_bool(deletable, Dest::Any);
        let arguments = [lets, constants, function_names, array, variables, block_functions, deletable];
        self.call_runtime(RuntimeFunction::DeclareGlobals, &arguments, Dest::Unused);
    }

    /// The slot of a variable that the caller of `eval` has declared itself.
    fn callers_slot(&mut self, scope: &ScopeInfo, name: Name) -> Option<Slot> {
        let variable =
            scope.variables.get(&self.text(name)).filter(|variable| variable.kind != BindingKind::OwnName)?;
        Some(self.outer_slot(HiddenSlot { level: scope.level, slot: variable.slot }))
    }

    fn callers_object(&mut self, scope: &ScopeInfo) -> Reg {
        self.read_hidden(HiddenSlot { level: scope.level, slot: 0 })
    }

    fn declare_in_caller(&mut self, scope: &ScopeInfo) {
        let (functions, block_functions) = self.check_outer_declarations();
        for &name in block_functions.iter().chain(&self.analysis.outer.variables) {
            if self.callers_slot(scope, name).is_none() {
                self.skippable(|this, exists| {
                    let (object, key) = (this.callers_object(scope), this.load_name(name));
                    let has = this.has_keyed(object, key, Dest::Any);
                    this.jump_if_truthy(has, true, exists);
                    let value = this.value_or_undefined(None);
                    this.define_keyed(object, key, value);
                });
            }
        }
        for (name, function) in functions {
            self.with_temporaries(|this| {
                let closure = this.declared_function(name, function, Dest::Any);
                this.assign_in_caller(scope, name, closure);
            });
        }
    }

    fn assign_in_caller(&mut self, scope: &ScopeInfo, name: Name, value: Reg) {
        match self.callers_slot(scope, name) {
            Some(slot) => self.write_slot(slot, value),
            None => {
                let (object, key) = (self.callers_object(scope), self.load_name(name));
                self.define_keyed(object, key, value);
            }
        }
    }

    /// Copies a function that a block declares to the `var` of the same name.
    pub(super) fn hoist_from_block(&mut self, name: Name) {
        let binding = self.declared_in(self.current_scope(), name);
        let value = self.load(&Reference::Variable { name, binding, holder: None }, Dest::Any);
        if let Some(variable) = self.declared_in(self.analysis.variable_scope(self.current_scope()), name) {
            return self.write_binding(variable, value);
        }
        if self.conflicts_with_caller(name) {
            return;
        }
        match self.callers_variables() {
            Some(scope) => self.assign_in_caller(scope, name, value),
            None => {
                let name = self.load_name(name);
                self.call_runtime(RuntimeFunction::SetGlobalBlockFunction, &[name, value], Dest::Unused);
            }
        }
    }
}
