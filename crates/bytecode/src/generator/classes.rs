//! Class definitions, default constructors and the functions that initialize fields.

use std::rc::Rc;

use tackjs_syntax::ast::*;
use tackjs_syntax::{FunctionKind, Name, Span, Text};

use super::calls::Arguments;
use super::functions::Naming;
use super::references::Key;
use super::{Dest, Generator, Input};
use crate::analysis::{Analysis, ClassPlan, ScopeOwner, accessor_variable};
use crate::environment::{HiddenSlot, Inherited};
use crate::opcodes::op;
use crate::operand::{Reg, Special};
use crate::runtime_function::{MethodFlags, RuntimeFunction};
use crate::template::{FunctionFlags, FunctionTemplate, Origin};

/// A default derived constructor passes on up to this many arguments without making an array.
const FORWARDED_IN_REGISTERS: u16 = 4;

/// The name of a private method or accessor.
fn private_method_name(member: &ClassMember) -> Option<Name> {
    let ClassMemberKind::Method { key: PropertyKey::Private(name), .. } = member.kind else { return None };
    Some(name)
}

impl Generator<'_> {
    pub(super) fn class(&mut self, id: ClassId, naming: Naming, dest: Dest) -> Reg {
        let (class, plan) = (&self.ast[id], &self.analysis.classes[&id]);
        let constructor = self.scratch(dest);
        if !self.may_descend(class.span.start) {
            return constructor;
        }
        let outer_strict = std::mem::replace(&mut self.strict, true);
        self.enter_scope(plan.scope);
        let heritage = match class.heritage {
            Some(heritage) => self.value(heritage),
            None => self.load_special(Special::Hole, Dest::Any),
        };
        plan.member_scope.into_iter().for_each(|scope| self.enter_scope(scope));
        self.with_temporaries(|this| this.new_private_names(class));

        let naming = class.name.map_or(naming, Naming::Variable);
        let template = self.constructor_template(class, plan, naming);
        self.new_named_closure(template, naming, Dest::Into(constructor));
        self.code.position = class.heritage.map_or(class.span.start, |heritage| self.ast[heritage].position);
        let prototype = self.call_runtime(RuntimeFunction::InitializeClass, &[constructor, heritage], Dest::Any);
        self.define_members(class, plan, constructor, prototype);

        if let Some((variable, closure)) = plan.initializer.zip(self.initializer_closure(class, plan, false)) {
            self.write_binding(self.own_binding(variable), closure);
        }
        if let Some(binding) = class.name.and_then(|name| self.declared_in(plan.scope, name)) {
            self.initialize_binding(binding, constructor);
        }
        if let Some(closure) = self.initializer_closure(class, plan, true) {
            self.code.position = class.span.start;
            self.call(closure, Some(constructor), &[], Dest::Unused);
        }
        plan.member_scope.into_iter().for_each(|_| self.leave_scope());
        self.leave_scope();
        self.strict = outer_strict;
        self.deliver(constructor, dest)
    }

    /// Each field gets its own symbol. The methods of one side share one, which is their brand.
    fn new_private_names(&mut self, class: &Class) {
        let mut brands = [None, None];
        for member in &self.ast[class.members] {
            let (ClassMemberKind::Method { key: PropertyKey::Private(name), .. }
            | ClassMemberKind::Field { key: PropertyKey::Private(name), .. }) = member.kind
            else {
                continue;
            };
            let new_symbol = |this: &mut Self| {
                let description = this.load_name(name);
                this.call_runtime(RuntimeFunction::NewPrivateName, &[description], Dest::Into(description))
            };
            let symbol = match private_method_name(member) {
                Some(_) => *brands[usize::from(member.is_static)].get_or_insert_with(|| new_symbol(self)),
                None => self.with_temporaries(new_symbol),
            };
            self.write_class_variable(name, symbol);
        }
    }

    fn write_class_variable(&mut self, name: Name, value: Reg) {
        if let Some(binding) = self.declared_in(self.current_scope(), name) {
            self.write_binding(binding, value);
        }
    }

    fn home_slot(&self, plan: &ClassPlan, is_static: bool) -> Option<HiddenSlot> {
        self.hidden_slot(plan.side(is_static).home?)
    }

    fn define_members(&mut self, class: &Class, plan: &ClassPlan, constructor: Reg, prototype: Reg) {
        for (side, object) in [(&plan.statics, constructor), (&plan.instance, prototype)] {
            side.home.into_iter().for_each(|home| self.write_binding(self.own_binding(home), object));
        }
        for (member, &key_variable) in self.ast[class.members].iter().zip(&plan.keys) {
            let object = if member.is_static { constructor } else { prototype };
            let home = self.home_slot(plan, member.is_static);
            self.with_temporaries(|this| match (member.kind, key_variable) {
                (ClassMemberKind::Method { key: PropertyKey::Private(name), function }, _) => {
                    let closure = this.method(function, Some(name), home);
                    let is_setter = this.ast[function].kind == FunctionKind::Setter;
                    this.write_class_variable(accessor_variable(this.source, name, is_setter), closure);
                }
                (ClassMemberKind::Method { key, function }, _) => {
                    this.define_method(object, key, function, home, MethodFlags::empty());
                }
                (ClassMemberKind::Field { key, .. }, Some(variable)) => {
                    let key = this.property_key(object, key);
                    let key = this.key_register(key);
                    this.write_binding(this.own_binding(variable), key);
                }
                _ => {}
            });
        }
    }

    fn constructor_template(&mut self, class: &Class, plan: &ClassPlan, naming: Naming) -> FunctionTemplate {
        let name = self.static_name(naming);
        let inherited = Inherited {
            home_object: self.home_slot(plan, false),
            field_initializer: plan.initializer.and_then(|variable| self.hidden_slot(variable)),
            ..Inherited::default()
        };
        if let Some(constructor) = class.constructor {
            return FunctionTemplate { span: class.span, ..self.template_of(constructor, name, inherited) };
        }
        let mut flags = FunctionFlags::CONSTRUCTOR | FunctionFlags::CLASS_CONSTRUCTOR;
        flags.set(FunctionFlags::DERIVED, class.heritage.is_some());
        self.eager_template(name, class.span, flags, &Analysis::default(), inherited, |inner| {
            inner.default_constructor()
        })
    }

    /// Generates a strict inner function that has no text of its own to parse later.
    fn eager_template(
        &mut self,
        name: Text,
        span: Span,
        flags: FunctionFlags,
        analysis: &Analysis,
        inherited: Inherited,
        generate: impl FnOnce(&mut Generator<'_>),
    ) -> FunctionTemplate {
        let flags = flags | FunctionFlags::STRICT | (self.flags & FunctionFlags::BUILTIN);
        let environment = &self.inner_environment(Inherited { in_function: true, ..inherited });
        let input =
            Input { ast: self.ast, source: self.source, analysis, environment, flags, stack_limit: self.stack_limit };
        let mut inner = Generator::new(input, span.start, name.clone());
        generate(&mut inner);
        // After a failure the template has no code, but then it is dropped with the rest.
        let code =
            inner.finish().map(|code| Rc::new(code).into()).map_err(|error| self.fail(error)).unwrap_or_default();
        FunctionTemplate { name, length: 0, flags, source: self.source.clone(), span, origin: Origin::Eager, code }
    }

    /// What every class constructor does first.
    pub(super) fn start_constructor(&mut self) {
        self.skippable(|this, constructed| {
            this.jump_if_special(Reg::NEW_TARGET, Special::Undefined, false, constructed);
            this.throw_type_error(&match &this.name {
                name if name.is_empty() => "Class constructors cannot be invoked without 'new'".to_owned(),
                name => format!("Class constructor {name} cannot be invoked without 'new'"),
            });
        });
        if !self.flags.contains(FunctionFlags::DERIVED) {
            self.initialize_fields(Reg::THIS);
        }
    }

    pub(super) fn initialize_fields(&mut self, instance: Reg) {
        if let Some(slot) = self.environment.inherited.field_initializer {
            let initializer = self.with_temporaries(|this| this.read_hidden(slot));
            self.with_temporaries(|this| this.call(initializer, Some(instance), &[], Dest::Unused));
        }
    }

    fn default_constructor(&mut self) {
        if !self.flags.contains(FunctionFlags::DERIVED) {
            self.start_constructor();
            return self.emit(op::Return { value: Reg::THIS });
        }
        self.add_parameters(FORWARDED_IN_REGISTERS.into());
        self.start_constructor();
        let (parent, instance) = (self.get_prototype(Reg::CALLEE), self.temporary());
        let labels: Vec<_> = (0..=FORWARDED_IN_REGISTERS).map(|_| Some(self.code.label())).collect();
        self.emit(op::ArgumentCount { dst: instance.out() });
        self.code.switch(instance, 0, &labels);
        self.skippable(|this, constructed| {
            this.emit(op::NewRest { dst: instance.out(), start: 0 });
            this.construct(parent, Reg::NEW_TARGET, &Arguments::List(instance), Dest::Into(instance));
            for (count, label) in (0..).zip(labels.into_iter().flatten()) {
                this.code.goto(constructed);
                this.code.bind(label);
                let arguments = (0..count).map(|index| Reg(Reg::FIRST_PARAMETER.0 + index)).collect();
                this.construct(parent, Reg::NEW_TARGET, &Arguments::Registers(arguments), Dest::Into(instance));
            }
        });
        self.initialize_fields(instance);
        self.emit(op::Return { value: instance });
    }

    fn initializer_closure(&mut self, class: &Class, plan: &ClassPlan, is_static: bool) -> Option<Reg> {
        let analysis = plan.side(is_static).initializer.as_ref()?;
        let members: Vec<_> = (self.ast[class.members].iter().zip(&plan.keys))
            .filter(|(member, _)| member.is_static == is_static)
            .map(|(member, key)| (*member, key.and_then(|variable| self.hidden_slot(variable))))
            .collect();
        let name = Text::from(if is_static { "<static_initializer>" } else { "<instance_members_initializer>" });
        let inherited = Inherited {
            in_class_initializer: true,
            home_object: self.home_slot(plan, is_static),
            ..Inherited::default()
        };
        let template = self.eager_template(name, class.span, FunctionFlags::METHOD, analysis, inherited, |inner| {
            inner.initializer(&members)
        });
        Some(self.new_closure(template, Dest::Any))
    }

    /// The body of an initializer. Each member comes with the slot of its computed key.
    fn initializer(&mut self, members: &[(ClassMember, Option<HiddenSlot>)]) {
        self.enter_root_scope(false);
        if let Some(method) = members.iter().find_map(|(member, _)| private_method_name(member)) {
            let brand = self.read_special_name(method, Dest::Any);
            let value = self.load_bool(true, Dest::Any);
            self.define_keyed(Reg::THIS, brand, value);
        }
        for &(member, key_slot) in members {
            self.with_temporaries(|this| match member.kind {
                ClassMemberKind::Method { .. } => {}
                ClassMemberKind::Field { key, initializer } => {
                    let evaluated = match key_slot {
                        Some(slot) => Key::Computed(this.read_hidden(slot)),
                        None => this.property_key(Reg::THIS, key),
                    };
                    let value = match initializer {
                        Some(value) => this.named_expression(value, Naming::of_key(key, evaluated), Dest::Any),
                        None => this.load_special(Special::Undefined, Dest::Any),
                    };
                    this.code.position = member.span.start;
                    this.define(Reg::THIS, evaluated, value);
                }
                ClassMemberKind::StaticBlock(body) => {
                    this.in_scope(ScopeOwner::StaticBlock(member.span.start), |this| this.statements(body));
                }
            });
        }
        self.emit(op::Return { value: Reg::THIS });
    }
}
