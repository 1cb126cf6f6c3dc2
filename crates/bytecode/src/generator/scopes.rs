//! Entering and leaving scopes.

use std::cell::Cell;
use std::rc::Rc;

use super::{Dest, Generator, Mark};
use crate::analysis::{ScopeId, ScopeKind, ScopeOwner, Variable, VariableId};
use crate::environment::{BindingKind, Environment, HiddenSlot, Inherited, ScopeInfo, ScopeObject, SlotInfo};
use crate::opcodes::op;
use crate::operand::{Reg, Special};
use crate::runtime_function::RuntimeFunction;

/// A scope around the code that is being generated.
pub(super) struct OpenScope {
    pub id: ScopeId,
    /// The innermost heap scope of this function, which may be that of an enclosing scope.
    pub heap: Option<(Reg, Rc<ScopeInfo>)>,
    /// Holds the stack of the scope's `using` declarations.
    pub resources: Option<Reg>,
    mark: Mark,
}

/// Whether a variable has a value at the point that the generator has reached.
///
/// Code runs in the order in which it is generated, and each turn of a loop has fresh variables. So a use in the
/// variable's own function needs no test at run time, unless a `switch` can jump over the declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Initialized {
    #[default]
    No,
    Maybe,
    Yes,
}

#[derive(Clone, Copy, Default)]
pub(super) struct VariableState {
    pub register: Option<Reg>,
    /// Holds the heap scope that the variable belongs to.
    pub scope_register: Option<Reg>,
    pub initialized: Initialized,
}

impl Generator<'_> {
    pub(super) fn current_scope(&self) -> ScopeId {
        self.scopes.last().map_or(ScopeId::ROOT, |scope| scope.id)
    }

    fn heap_scope(&self) -> Option<&(Reg, Rc<ScopeInfo>)> {
        self.scopes.last()?.heap.as_ref()
    }

    /// Holds the scope that a closure made here closes over.
    pub(super) fn scope_register(&self) -> Reg {
        self.heap_scope().map_or(Reg::OUTER_SCOPE, |(reg, _)| *reg)
    }

    /// The surroundings of a closure made here.
    pub(super) fn inner_environment(&self, inherited: Inherited) -> Environment {
        match self.heap_scope() {
            Some((_, info)) => Environment { scope: Some(info.clone()), closed_at: self.now, inherited },
            None => Environment { inherited, ..self.environment.clone() },
        }
    }

    /// Where inner functions find a nameless variable of the current scope.
    pub(super) fn hidden_slot(&self, id: VariableId) -> Option<HiddenSlot> {
        Some(HiddenSlot { level: self.heap_scope()?.1.level, slot: self.analysis.variable(id).slot? })
    }

    /// Whether code can read the variable in a register, so that it must not hold a half-made value.
    pub(super) fn is_observable(&self, reg: Reg) -> bool {
        self.variable_in(reg).is_some_and(|id| self.variables[id.0 as usize].initialized != Initialized::No)
    }

    pub(super) fn enter_scope(&mut self, id: ScopeId) {
        let (scope, mark) = (self.analysis.scope(id), self.mark());
        // Variables that start as undefined come first, where the function's entry can fill them.
        for hoisted in [true, false] {
            for &variable in &scope.variables {
                if (self.analysis.variable(variable).kind == BindingKind::Var) == hoisted {
                    self.allocate_variable(variable);
                }
            }
        }
        let heap = if scope.slot_count == 0 { self.heap_scope().cloned() } else { Some(self.new_heap_scope(id)) };
        self.scopes.push(OpenScope { id, heap, resources: None, mark });
    }

    pub(super) fn leave_scope(&mut self) {
        if let Some(scope) = self.scopes.pop() {
            self.release(scope.mark);
        }
    }

    fn allocate_variable(&mut self, id: VariableId) {
        let variable = self.analysis.variable(id);
        let initialized = match variable.kind {
            kind if !kind.has_dead_zone() => Initialized::Yes,
            BindingKind::Import | BindingKind::DerivedThis => Initialized::Maybe,
            _ if variable.can_be_skipped => Initialized::Maybe,
            _ => Initialized::No,
        };
        let register = variable.in_register.then(|| {
            let register = variable.entry_register.unwrap_or_else(|| self.new_register(variable, initialized));
            self.registers[register.index()] = Some(id);
            register
        });
        self.variables[id.0 as usize] = VariableState { register, scope_register: None, initialized };
    }

    fn new_register(&mut self, variable: &Variable, initialized: Initialized) -> Reg {
        let is_untouched = self.registers.len() == usize::from(self.frame.register_count);
        let register = self.temporary();
        match variable.kind {
            BindingKind::Var if is_untouched => self.frame.initialized_count = self.frame.register_count,
            BindingKind::Var => _ = self.load_special(Special::Undefined, Dest::Into(register)),
            _ if initialized == Initialized::Maybe => _ = self.load_special(Special::Hole, Dest::Into(register)),
            _ => {}
        }
        register
    }

    fn new_heap_scope(&mut self, id: ScopeId) -> (Reg, Rc<ScopeInfo>) {
        let scope = self.analysis.scope(id);
        let (dst, parent) = (self.temporary(), self.scope_register());
        self.emit(op::NewScope {
            dst: dst.out(),
            parent,
            slot_count: scope.slot_count,
            undefined_count: scope.undefined_count,
        });
        if scope.object == Some(ScopeObject::EvalVariables) {
            let value =
                self.with_temporaries(|this| this.call_runtime(RuntimeFunction::NewVariableObject, &[], Dest::Any));
            self.emit(op::SetScoped { scope: dst, depth: 0, slot: 0, value });
        }

        let parent = self.inner_environment(Inherited::default()).scope;
        let mut info = ScopeInfo {
            level: parent.as_ref().map_or(0, |parent| parent.level + 1),
            parent,
            closed_at: self.heap_scope().is_none().then_some(self.environment.closed_at),
            variables: Default::default(),
            object: scope.object,
            parameters_only: scope.kind == ScopeKind::Parameters,
        };
        info.variables.reserve(scope.slot_count as usize);
        for &id in &scope.variables {
            let variable @ &Variable { kind, in_cell, .. } = self.analysis.variable(id);
            let Some(slot) = variable.slot else { continue };
            self.variables[id.0 as usize].scope_register = Some(dst);
            if in_cell && kind != BindingKind::Import {
                let (cell, undefined_count) =
                    (self.with_temporaries(Self::temporary), u32::from(!kind.has_dead_zone()));
                self.emit(op::NewScope { dst: cell.out(), parent: Reg::OUTER_SCOPE, slot_count: 1, undefined_count });
                self.emit(op::SetScoped { scope: dst, depth: 0, slot, value: cell });
            }
            if let Some(name) = variable.name {
                let slot =
                    SlotInfo { slot, kind, fixed: variable.is_fixed(), in_cell, initialized_at: Cell::new(None) };
                info.variables.insert(self.text(name), slot);
            }
        }
        (dst, Rc::new(info))
    }

    /// Notes that all code generated from here on runs after the variable got its value.
    pub(super) fn mark_initialized(&mut self, id: VariableId) {
        let variable = self.analysis.variable(id);
        if variable.can_be_skipped || !variable.kind.has_dead_zone() {
            return;
        }
        self.variables[id.0 as usize].initialized = Initialized::Yes;
        let (Some(name), Some(_)) = (variable.name, variable.slot) else { return };
        let text = self.text(name);
        let heap = self.scopes.iter().rfind(|scope| scope.id == variable.scope).and_then(|scope| scope.heap.as_ref());
        if let Some(slot) = heap.and_then(|(_, info)| info.variables.get(&text)) {
            self.now.0 += 1;
            slot.initialized_at.set(Some(self.now));
        }
    }

    /// Enters the scope that a piece of syntax opens.
    pub(super) fn enter_scope_of(&mut self, owner: ScopeOwner) {
        self.enter_scope(self.analysis.scope_of(owner).expect("the analysis has visited every statement"));
    }

    /// Generates code in a scope, after its functions are made and before its resources are disposed.
    pub(super) fn in_scope(&mut self, owner: ScopeOwner, generate: impl FnOnce(&mut Self)) {
        self.enter_scope_of(owner);
        self.hoist_functions();
        self.with_resources(generate);
        self.leave_scope();
    }

    pub(super) fn hoist_functions(&mut self) {
        for &(name, function) in &self.analysis.scope(self.current_scope()).functions {
            self.with_temporaries(|this| {
                let reference = this.declared_reference(name);
                let closure = this.declared_function(name, function, this.store_dest(&reference));
                this.store(&reference, closure);
            });
        }
    }

    /// Gives the next turn of a loop its own copy of the current scope.
    pub(super) fn copy_scope(&mut self) {
        let slot_count = self.analysis.scope(self.current_scope()).slot_count;
        if slot_count > 0 {
            let scope = self.scope_register();
            self.emit(op::CopyScope { dst: scope.out(), scope, slot_count });
        }
    }
}
