//! References: the places that an expression can read, write or delete.

use tackjs_syntax::ast::{ExprId, ExprKind};
use tackjs_syntax::{Name, Text};

use super::folding::{Literal, is_array_index};
use super::scopes::Initialized;
use super::variables::Binding;
use super::{Dest, Generator};
use crate::analysis::accessor_variable;
use crate::environment::{BindingKind, PrivateKind};
use crate::opcodes::op;
use crate::operand::{ConstantId, Reg, Special};
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

/// An evaluated property key.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// A string that is no array index.
    Named(ConstantId),
    Computed(Reg),
}

/// A place whose parts have been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Reference {
    /// No binding means a global. `holder` has the object that the name was found in, or the hole.
    Variable {
        name: Name,
        binding: Option<Binding>,
        holder: Option<Reg>,
    },
    /// A variable that is getting its first value.
    Declared {
        name: Name,
        binding: Option<Binding>,
    },
    Property {
        object: Reg,
        key: Key,
    },
    Private {
        object: Reg,
        name: Name,
    },
    Super {
        object: Reg,
        key: Key,
        this: Reg,
    },
    /// A call that is assigned to. Evaluating it has thrown.
    Invalid,
}

impl Generator<'_> {
    pub(super) fn variable_reference(&mut self, name: Name, receiver: Option<Reg>) -> Reference {
        let resolution = self.resolve(name);
        let holder = (!resolution.objects.is_empty()).then(|| self.find_holder(name, &resolution.objects, receiver));
        Reference::Variable { name, binding: resolution.binding, holder }
    }

    /// The variable that a declaration in the current scope makes.
    pub(super) fn declared_reference(&mut self, name: Name) -> Reference {
        Reference::Declared { name, binding: self.declared_in(self.current_scope(), name) }
    }

    /// Evaluates the parts of a reference, which stay valid until the source offset `until`.
    pub(super) fn reference(&mut self, id: ExprId, until: u32) -> Reference {
        match self.ast[id].kind {
            ExprKind::Identifier(name) => self.variable_reference(name, None),
            ExprKind::Member { object, .. }
            | ExprKind::Index { object, .. }
            | ExprKind::PrivateMember { object, .. } => {
                let object = self.operand(object, until);
                self.member_reference(id, object, until)
            }
            ExprKind::SuperMember(_) | ExprKind::SuperIndex(_) => {
                self.code.position = self.ast[id].span.start;
                let this = self.read_special_name(Name::THIS, Dest::Any);
                let key = self.member_key(id, until);
                let home = match self.environment.inherited.home_object {
                    Some(home) => self.read_hidden(home),
                    None => Reg::CALLEE,
                };
                Reference::Super { object: self.get_prototype(home), key, this }
            }
            _ => {
                self.effect(id);
                self.throw_message(RuntimeFunction::NewReferenceError, "Invalid left-hand side in assignment");
                Reference::Invalid
            }
        }
    }

    /// Completes the reference of a member access whose object has been evaluated.
    pub(super) fn member_reference(&mut self, id: ExprId, object: Reg, until: u32) -> Reference {
        match self.ast[id].kind {
            ExprKind::PrivateMember { name, .. } => Reference::Private { object, name },
            _ => Reference::Property { object, key: self.member_key(id, until) },
        }
    }

    fn member_key(&mut self, id: ExprId, until: u32) -> Key {
        match self.ast[id].kind {
            ExprKind::Member { name, .. } | ExprKind::SuperMember(name) => Key::Named(self.name_constant(name)),
            ExprKind::Index { index, .. } | ExprKind::SuperIndex(index) => match self.literal(index) {
                Some(Literal::String(text)) => self.text_key(text),
                _ => Key::Computed(self.operand(index, until)),
            },
            _ => unreachable!("only member accesses have keys"),
        }
    }

    pub(super) fn text_key(&mut self, text: Text) -> Key {
        if is_array_index(&text) {
            Key::Computed(self.load_constant(Constant::String(text), Dest::Any))
        } else {
            Key::Named(self.code.constant(Constant::String(text)))
        }
    }

    pub(super) fn key_register(&mut self, key: Key) -> Reg {
        match key {
            Key::Computed(key) => key,
            Key::Named(constant) => {
                let dst = self.temporary();
                self.emit(op::LoadConstant { dst: dst.out(), constant });
                dst
            }
        }
    }

    /// Like `reference`, for a place that is both read and written: its key is converted only once.
    pub(super) fn updated_reference(&mut self, id: ExprId, until: u32) -> Reference {
        let mut reference = self.reference(id, until);
        self.code.position = self.ast[id].position;
        if let ExprKind::Index { index, .. } | ExprKind::SuperIndex(index) = self.ast[id].kind
            && !self.is_primitive(index)
            && let Reference::Property { object, key: Key::Computed(key) }
            | Reference::Super { object, key: Key::Computed(key), .. } = &mut reference
        {
            *key = self.convert_key(*object, *key);
        }
        reference
    }

    pub(super) fn load(&mut self, reference: &Reference, dest: Dest) -> Reg {
        match *reference {
            Reference::Variable { name, binding, holder } => self.load_variable(name, binding, holder, false, dest),
            Reference::Property { object, key: Key::Named(name) } => self.get_named(object, name, dest),
            Reference::Property { object, key: Key::Computed(key) } => self.get_keyed(object, key, dest),
            Reference::Private { object, name } => self.load_private(object, name, dest),
            Reference::Super { object, key: Key::Named(name), this } => {
                let dst = self.target(dest);
                self.emit(op::GetSuper { dst: dst.out(), object, this, name, site: self.site() });
                dst
            }
            Reference::Super { object, key: Key::Computed(key), this } => {
                self.call_runtime(RuntimeFunction::GetSuperKeyed, &[object, key, this], dest)
            }
            Reference::Declared { .. } | Reference::Invalid => self.load_special(Special::Undefined, dest),
        }
    }

    pub(super) fn load_variable(
        &mut self,
        name: Name,
        binding: Option<Binding>,
        holder: Option<Reg>,
        for_typeof: bool,
        dest: Dest,
    ) -> Reg {
        if let Some(holder) = holder {
            let dst = self.target(dest);
            self.either(
                |this, absent| {
                    this.jump_if_special(holder, Special::Hole, true, absent);
                    let arguments = [holder, this.load_name(name), this.load_bool(this.strict, Dest::Any)];
                    this.call_runtime(RuntimeFunction::GetObjectBinding, &arguments, Dest::Into(dst));
                },
                |this| _ = this.load_variable(name, binding, None, for_typeof, Dest::Into(dst)),
            );
            return dst;
        }
        if let Some(binding) = binding {
            return self.read_binding(binding, dest);
        }
        if let Some(helper) = self.builtin_helper(name) {
            return self.load_constant(Constant::Builtin(helper), dest);
        }
        let (dst, name) = (self.target(dest), self.name_constant(name));
        self.emit(op::GetGlobal { dst: dst.out(), name, for_typeof, site: self.site() });
        dst
    }

    /// Where to compute a value that is then stored in the reference.
    pub(super) fn store_dest(&self, reference: &Reference) -> Dest {
        let binding = match *reference {
            Reference::Declared { binding, .. } => binding,
            Reference::Variable { binding, holder: None, .. } => {
                binding.filter(|binding| binding.initialized == Initialized::Yes && !binding.kind.is_immutable())
            }
            _ => None,
        };
        binding.and_then(|binding| binding.register).map_or(Dest::Any, Dest::Into)
    }

    pub(super) fn store(&mut self, reference: &Reference, value: Reg) {
        let (strict, mark) = (self.strict, self.mark());
        match *reference {
            Reference::Variable { name, binding, holder: Some(holder) } => self.either(
                |this, absent| {
                    this.jump_if_special(holder, Special::Hole, true, absent);
                    let arguments = [holder, this.load_name(name), value, this.load_bool(strict, Dest::Any)];
                    this.call_runtime(RuntimeFunction::SetObjectBinding, &arguments, Dest::Unused);
                },
                |this| this.store(&Reference::Variable { name, binding, holder: None }, value),
            ),
            Reference::Variable { binding: Some(binding), .. } => self.assign_binding(binding, value),
            Reference::Variable { name, binding: None, .. } => {
                let name = self.name_constant(name);
                self.emit(op::SetGlobal { name, value, strict, site: self.site() });
            }
            Reference::Declared { binding: Some(binding), .. } => self.initialize_binding(binding, value),
            Reference::Declared { name, binding: None } => {
                let name = self.load_name(name);
                self.call_runtime(RuntimeFunction::InitializeGlobal, &[name, value], Dest::Unused);
            }
            Reference::Property { object, key: Key::Named(name) } => {
                self.emit(op::SetProperty { object, name, value, strict, site: self.site() });
            }
            Reference::Property { object, key: Key::Computed(key) } => {
                self.emit(op::SetKeyed { object, key, value, strict, site: self.site() });
            }
            Reference::Private { object, name } => self.store_private(object, name, value),
            Reference::Super { object, key, this } => {
                let arguments = [object, self.key_register(key), value, this, self.load_bool(strict, Dest::Any)];
                self.call_runtime(RuntimeFunction::SetSuper, &arguments, Dest::Unused);
            }
            Reference::Invalid => {}
        }
        self.release(mark);
    }

    pub(super) fn delete_reference(&mut self, reference: &Reference, dest: Dest) -> Reg {
        match *reference {
            Reference::Variable { name, binding, holder: Some(object) } => {
                let dst = self.target(dest);
                let key = Key::Named(self.name_constant(name));
                self.either(
                    |this, absent| {
                        this.jump_if_special(object, Special::Hole, true, absent);
                        this.delete_reference(&Reference::Property { object, key }, Dest::Into(dst));
                    },
                    |this| {
                        _ = this.delete_reference(&Reference::Variable { name, binding, holder: None }, Dest::Into(dst))
                    },
                );
                dst
            }
            Reference::Variable { name, binding: None, .. } => {
                let name = self.load_name(name);
                self.call_runtime(RuntimeFunction::DeleteGlobal, &[name], dest)
            }
            Reference::Property { object, key } => {
                let arguments = [object, self.key_register(key), self.load_bool(self.strict, Dest::Any)];
                self.call_runtime(RuntimeFunction::Delete, &arguments, dest)
            }
            Reference::Super { .. } => {
                self.throw_message(RuntimeFunction::NewReferenceError, "Unsupported reference to 'super'");
                self.target(dest)
            }
            _ => self.load_bool(false, dest),
        }
    }

    /// Loads the symbol of a private name. Unless it is a field, this also checks that the object has the brand.
    fn private_symbol(&mut self, object: Reg, name: Name) -> (Reg, PrivateKind) {
        let symbol = self.read_special_name(name, Dest::Any);
        match self.resolve(name).binding.map(|binding| binding.kind) {
            Some(BindingKind::Private(kind)) if kind != PrivateKind::Field => {
                self.get_keyed(object, symbol, Dest::Unused);
                (symbol, kind)
            }
            _ => (symbol, PrivateKind::Field),
        }
    }

    fn private_function(&mut self, name: Name, is_setter: bool, dest: Dest) -> Reg {
        self.read_special_name(accessor_variable(self.source, name, is_setter), dest)
    }

    fn load_private(&mut self, object: Reg, name: Name, dest: Dest) -> Reg {
        let (symbol, kind) = self.with_temporaries(|this| this.private_symbol(object, name));
        match kind {
            PrivateKind::Field => self.get_keyed(object, symbol, dest),
            PrivateKind::Method => self.private_function(name, false, dest),
            PrivateKind::Accessor { getter: true, .. } => {
                let getter = self.with_temporaries(|this| this.private_function(name, false, Dest::Any));
                self.call(getter, Some(object), &[], dest)
            }
            PrivateKind::Accessor { .. } => {
                let name = self.text(name);
                self.throw_type_error(&format!("'{name}' was defined without a getter"));
                self.target(dest)
            }
        }
    }

    fn store_private(&mut self, object: Reg, name: Name, value: Reg) {
        let ((key, kind), text) = (self.private_symbol(object, name), self.text(name));
        match kind {
            PrivateKind::Field => self.emit(op::SetKeyed { object, key, value, strict: true, site: self.site() }),
            PrivateKind::Method => self.throw_type_error(&format!("Private method '{text}' is not writable")),
            PrivateKind::Accessor { setter: true, .. } => {
                let setter = self.private_function(name, true, Dest::Any);
                self.call(setter, Some(object), &[value], Dest::Unused);
            }
            PrivateKind::Accessor { .. } => self.throw_type_error(&format!("'{text}' was defined without a setter")),
        }
    }
}
