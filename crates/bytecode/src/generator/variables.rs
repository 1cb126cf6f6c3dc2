//! Finding, reading and writing variables.

use smallvec::SmallVec;
use tackjs_syntax::{Name, Text};

use super::scopes::Initialized;
use super::{Dest, Generator};
use crate::analysis::{ScopeId, VariableId};
use crate::environment::{BindingKind, HiddenSlot, ScopeObject};
use crate::error::CompileError;
use crate::opcodes::op;
use crate::operand::{Reg, Special};
use crate::runtime_function::RuntimeFunction;

/// A slot of a heap scope.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub scope: Reg,
    pub depth: u16,
    pub index: u32,
    pub fixed: bool,
    pub in_cell: bool,
}

/// A variable that is not global. It has a register, a slot, or both.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub name: Name,
    pub kind: BindingKind,
    pub register: Option<Reg>,
    pub slot: Option<Slot>,
    pub initialized: Initialized,
    /// Set if it belongs to the function being generated.
    pub variable: Option<VariableId>,
}

/// What a name can refer to.
#[derive(Clone, Default)]
pub(super) struct Resolution {
    /// The objects to search first, from the inside out.
    pub objects: SmallVec<[(Slot, ScopeObject); 1]>,
    /// `None` is a global.
    pub binding: Option<Binding>,
}

impl Generator<'_> {
    pub(super) fn own_binding(&self, id: VariableId) -> Binding {
        let (variable, state) = (self.analysis.variable(id), self.variables[id.0 as usize]);
        let (fixed, in_cell) = (variable.is_fixed(), variable.in_cell);
        Binding {
            name: variable.name.unwrap_or(Name::EMPTY),
            kind: variable.kind,
            register: state.register,
            slot: variable.slot.zip(state.scope_register).map(|(index, scope)| Slot {
                scope,
                depth: 0,
                index,
                fixed,
                in_cell,
            }),
            initialized: state.initialized,
            variable: Some(id),
        }
    }

    /// The variable that a scope of this function declares under a name.
    pub(super) fn declared_in(&self, scope: ScopeId, name: Name) -> Option<Binding> {
        self.analysis.declared(scope, name).map(|id| self.own_binding(id))
    }

    pub(super) fn resolve(&mut self, name: Name) -> Resolution {
        let mut objects = SmallVec::new();
        for scope in self.scopes.iter().rev() {
            let binding = self.declared_in(scope.id, name);
            if let (Some(object), Some((reg, _))) = (self.analysis.scope(scope.id).object, &scope.heap)
                && object_comes_first(binding.map(|binding| binding.kind))
            {
                objects.push((Slot { scope: *reg, depth: 0, index: 0, fixed: true, in_cell: false }, object));
            }
            if binding.is_some() {
                return Resolution { objects, binding };
            }
        }
        if self.environment.scope.is_none() {
            return Resolution { objects, binding: None };
        }
        if !self.outer_names.contains_key(&name) {
            let text = self.text(name);
            let resolution = self.resolve_outside(name, &text);
            self.outer_names.insert(name, resolution);
        }
        let outer = &self.outer_names[&name];
        objects.extend_from_slice(&outer.objects);
        Resolution { objects, binding: outer.binding }
    }

    fn resolve_outside(&mut self, name: Name, text: &Text) -> Resolution {
        let mut resolution = Resolution::default();
        let mut closed_at = self.environment.closed_at;
        for scope in self.environment.scopes() {
            let found = scope.variables.get(text);
            if let Some(object) = scope.object.filter(|_| object_comes_first(found.map(|info| info.kind))) {
                resolution.objects.push((self.outer_slot(HiddenSlot { level: scope.level, slot: 0 }), object));
            }
            if let Some(info) = found {
                let slot = self.outer_slot(HiddenSlot { level: scope.level, slot: info.slot });
                let is_safe = !info.kind.has_dead_zone() || info.initialized_at.get().is_some_and(|at| at <= closed_at);
                resolution.binding = Some(Binding {
                    name,
                    kind: info.kind,
                    register: None,
                    slot: Some(Slot { fixed: info.fixed, in_cell: info.in_cell, ..slot }),
                    initialized: if is_safe { Initialized::Yes } else { Initialized::Maybe },
                    variable: None,
                });
                break;
            }
            closed_at = scope.closed_at.unwrap_or(closed_at);
        }
        resolution
    }

    /// A slot of a scope outside this function, whose value never changes.
    pub(super) fn outer_slot(&mut self, hidden: HiddenSlot) -> Slot {
        let level = self.environment.scope.as_ref().map_or(0, |scope| scope.level);
        let depth = u16::try_from(level - hidden.level).unwrap_or_else(|_| {
            self.fail(CompileError::too_large(self.code.position));
            0
        });
        Slot { scope: Reg::OUTER_SCOPE, depth, index: hidden.slot, fixed: true, in_cell: false }
    }

    /// The binding of a name, if no object can intercept it.
    pub(super) fn resolve_statically(&mut self, name: Name) -> Option<Binding> {
        let resolution = self.resolve(name);
        resolution.binding.filter(|_| resolution.objects.is_empty())
    }

    /// Whether a name is certain to be looked up among the globals.
    pub(super) fn is_global(&mut self, name: Name) -> bool {
        let resolution = self.resolve(name);
        resolution.objects.is_empty() && resolution.binding.is_none()
    }

    /// For a slot that holds a module cell, loads the cell and gives its slot.
    fn open_cell(&mut self, slot: Slot) -> Slot {
        if !slot.in_cell {
            return slot;
        }
        let scope =
            self.with_temporaries(|this| this.read_slot(Slot { fixed: true, in_cell: false, ..slot }, Dest::Any));
        Slot { scope, depth: 0, index: 0, fixed: slot.fixed, in_cell: false }
    }

    pub(super) fn read_slot(&mut self, slot: Slot, dest: Dest) -> Reg {
        let Slot { scope, depth, index, fixed, .. } = self.open_cell(slot);
        let dst = self.target(dest);
        self.emit(op::GetScoped { dst: dst.out(), scope, depth, slot: index, fixed });
        dst
    }

    pub(super) fn write_slot(&mut self, slot: Slot, value: Reg) {
        let Slot { scope, depth, index, .. } = self.open_cell(slot);
        self.emit(op::SetScoped { scope, depth, slot: index, value });
    }

    pub(super) fn read_hidden(&mut self, hidden: HiddenSlot) -> Reg {
        let slot = self.outer_slot(hidden);
        self.read_slot(slot, Dest::Any)
    }

    /// Reads `this`, a private name or another variable that no object can intercept.
    pub(super) fn read_special_name(&mut self, name: Name, dest: Dest) -> Reg {
        match self.resolve(name).binding {
            Some(binding) => self.read_binding(binding, dest),
            None => self.load_special(Special::Undefined, dest),
        }
    }

    pub(super) fn read_binding(&mut self, binding: Binding, dest: Dest) -> Reg {
        if binding.kind == BindingKind::Arguments && binding.variable.is_some() {
            self.materialize_arguments();
        }
        let value = match (binding.initialized, binding.register, binding.slot) {
            (Initialized::Yes, Some(register), _) => return self.deliver(register, dest),
            (Initialized::Yes, None, Some(slot)) => return self.read_slot(slot, dest),
            (Initialized::Maybe, None, Some(slot)) => {
                let Slot { scope, depth, index, fixed, .. } = self.open_cell(slot);
                let (dst, name) = (self.target(dest), self.name_constant(binding.name));
                self.emit(op::GetScopedChecked { dst: dst.out(), scope, depth, slot: index, fixed, name });
                return dst;
            }
            (Initialized::Maybe, Some(register), _) => register,
            _ => self.load_special(Special::Hole, Dest::Any),
        };
        let name = self.name_constant(binding.name);
        self.emit(op::CheckInitialized { value, name });
        self.deliver(value, dest)
    }

    /// Stores a value without any check.
    pub(super) fn write_binding(&mut self, binding: Binding, value: Reg) {
        if let Some(register) = binding.register {
            self.copy(register, value);
        }
        if let Some(slot) = binding.slot {
            self.write_slot(slot, value);
        }
    }

    pub(super) fn initialize_binding(&mut self, binding: Binding, value: Reg) {
        self.write_binding(binding, value);
        if let Some(id) = binding.variable {
            self.mark_initialized(id);
        }
    }

    pub(super) fn assign_binding(&mut self, binding: Binding, value: Reg) {
        if binding.initialized != Initialized::Yes && binding.kind != BindingKind::Import {
            self.with_temporaries(|this| this.read_binding(binding, Dest::Any));
        }
        match binding.kind {
            BindingKind::OwnName if !self.strict => {}
            kind if kind.is_immutable() => self.throw_type_error("Assignment to constant variable."),
            _ => self.write_binding(binding, value),
        }
    }

    /// Finds the first of the objects that has the name. The result is the hole if none has.
    /// `receiver` gets the object if it is that of a `with`, and is left alone otherwise.
    pub(super) fn find_holder(&mut self, name: Name, objects: &[(Slot, ScopeObject)], receiver: Option<Reg>) -> Reg {
        let holder = self.temporary();
        self.skippable(|this, found| {
            let key = this.load_name(name);
            for &(slot, kind) in objects {
                this.skippable(|this, next| {
                    this.read_slot(slot, Dest::Into(holder));
                    let has = match kind {
                        ScopeObject::With => {
                            this.call_runtime(RuntimeFunction::HasWithBinding, &[holder, key], Dest::Any)
                        }
                        ScopeObject::EvalVariables => this.has_keyed(holder, key, Dest::Any),
                    };
                    let Some(receiver) = receiver.filter(|_| kind == ScopeObject::With) else {
                        return this.jump_if_truthy(has, true, found);
                    };
                    this.jump_if_truthy(has, false, next);
                    this.copy(receiver, holder);
                    this.code.goto(found);
                });
            }
            this.load_special(Special::Hole, Dest::Into(holder));
        });
        holder
    }
}

/// Whether the object of a scope is searched, given what the scope itself declares under the name.
fn object_comes_first(declared: Option<BindingKind>) -> bool {
    // A function's own name belongs to a scope of its own, just outside the function's variables.
    declared.is_none_or(|kind| kind == BindingKind::OwnName)
}
