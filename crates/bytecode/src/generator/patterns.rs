//! Destructuring.

use tackjs_syntax::Span;
use tackjs_syntax::ast::*;

use super::assembler::{LATER, Label};
use super::iteration::{Iteration, Protocol};
use super::references::Reference;
use super::{Dest, Generator};
use crate::opcodes::op;
use crate::operand::{Reg, Special, TypeTest};
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

/// What happens to the names in a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BindMode {
    /// They are looked up and assigned to, as in an assignment or a `var`.
    Assign,
    /// They belong to the current scope, and get their first value.
    Declare,
}

impl BindMode {
    pub fn of(kind: DeclarationKind) -> BindMode {
        if kind == DeclarationKind::Var { BindMode::Assign } else { BindMode::Declare }
    }
}

/// A value that is taken apart, and its text for an error.
#[derive(Clone, Copy)]
struct Whole {
    value: Reg,
    subject: Option<Span>,
}

impl Generator<'_> {
    /// Evaluates a target, unless it is an array or object pattern.
    pub(super) fn target_reference(&mut self, target: PatternId, mode: BindMode, until: u32) -> Option<Reference> {
        self.code.position = self.ast[target].position;
        match (self.ast[target].kind, mode) {
            (PatternKind::Identifier(name), BindMode::Assign) => Some(self.variable_reference(name, None)),
            (PatternKind::Identifier(name), BindMode::Declare) => Some(self.declared_reference(name)),
            (PatternKind::Expr(id), _) => Some(self.reference(id, until.max(self.ast[id].span.end))),
            _ => None,
        }
    }

    /// Evaluates a target, then lets `fetch` produce its value, applies the default and stores the result.
    pub(super) fn bind(
        &mut self,
        target: PatternId,
        default: Option<ExprId>,
        mode: BindMode,
        fetch: impl FnOnce(&mut Self, Dest) -> Reg,
    ) {
        let mark = self.mark();
        let reference = self.target_reference(target, mode, default.map_or(0, |default| self.ast[default].span.end));
        let mut dest = reference.as_ref().map_or(Dest::Any, |reference| self.store_dest(reference));
        if default.is_some() {
            dest = Dest::Into(self.scratch(dest));
        }
        let value = fetch(self, dest);
        if let Some(default) = default {
            self.skippable(|this, present| {
                this.jump_if_special(value, Special::Undefined, false, present);
                this.named_expression(default, this.naming_of(target), dest);
            });
        }
        self.code.position = self.ast[target].position;
        match reference {
            Some(reference) => self.store(&reference, value),
            None => self.destructure(target, Whole { value, subject: None }, mode),
        }
        self.release(mark);
    }

    /// Evaluates an expression, takes it apart, and gives its value.
    pub(super) fn destructure_expression(&mut self, pattern: PatternId, source: ExprId, mode: BindMode) -> Reg {
        let (value, span) = (self.value(source), self.ast[source].span);
        let value = self.protect(value, self.ast[pattern].position, span.start);
        self.with_temporaries(|this| this.destructure(pattern, Whole { value, subject: Some(span) }, mode));
        value
    }

    fn destructure(&mut self, pattern: PatternId, whole: Whole, mode: BindMode) {
        let Pattern { kind, position, .. } = self.ast[pattern];
        if !self.may_descend(position) {
            return;
        }
        self.code.position = position;
        match kind {
            PatternKind::Object { properties, rest } => self.object_pattern(&self.ast[properties], rest, whole, mode),
            PatternKind::Array { elements, rest } => {
                self.code.position = whole.subject.map_or(position, |subject| subject.start);
                self.array_pattern(&self.ast[elements], rest, whole, mode);
            }
            PatternKind::Identifier(_) | PatternKind::Expr(_) => unreachable!("a simple target has a reference"),
        }
    }

    fn object_pattern(
        &mut self,
        properties: &[PatternProperty],
        rest: Option<PatternId>,
        whole: Whole,
        mode: BindMode,
    ) {
        let object = whole.value;
        // Reading the first property throws just as well, if nothing runs before it.
        let starts_with_read = matches!(properties.first(), Some(PatternProperty { key: PropertyKey::Name(_), .. }));
        if mode == BindMode::Assign || !starts_with_read {
            self.skippable(|this, present| {
                this.jump_if_nullish(object, false, present);
                whole.subject.into_iter().for_each(|span| this.code.subject(span));
                this.throw_new(RuntimeFunction::NewDestructuringError, &[object]);
            });
        }
        let excluded = rest.map(|_| {
            let names = properties.iter().filter_map(|property| match property.key {
                PropertyKey::Name(name) => Some(Constant::String(self.text(name))),
                _ => None,
            });
            let names = names.collect();
            self.load_list(names, Dest::Any)
        });
        for property in properties {
            self.with_temporaries(|this| {
                let key = this.property_key(object, property.key);
                if let Some(array) = excluded.filter(|_| !matches!(property.key, PropertyKey::Name(_))) {
                    let value = this.key_register(key);
                    this.emit(op::Append { array, value });
                }
                this.bind(property.target, property.default, mode, |this, dest| {
                    this.load(&Reference::Property { object, key }, dest)
                });
            });
        }
        if let Some((rest, excluded)) = rest.zip(excluded) {
            self.bind(rest, None, mode, |this, dest| {
                let copy = this.new_object(Box::default(), &[], 4, Dest::Any);
                this.call_runtime(RuntimeFunction::CopyProperties, &[copy, object, excluded], dest)
            });
        }
    }

    fn array_pattern(&mut self, elements: &[PatternElement], rest: Option<PatternId>, whole: Whole, mode: BindMode) {
        let is_name = |element: &PatternElement| {
            element.default.is_none()
                && element.target.is_none_or(|target| matches!(self.ast[target].kind, PatternKind::Identifier(_)))
        };
        if rest.is_some() || elements.is_empty() || !elements.iter().all(is_name) {
            return self.iterate_into(elements, rest, whole, mode);
        }
        let count = elements.len() as i32;
        let is_private = |element: &PatternElement| element.target.is_some_and(|id| self.is_private_target(id));
        if mode == BindMode::Assign || !elements.iter().all(is_private) {
            return self.either(
                |this, generic| {
                    this.jump_if_long_array(whole.value, count, false, generic);
                    this.index_into(elements, whole.value, mode);
                },
                |this| this.iterate_into(elements, None, whole, mode),
            );
        }
        // Nothing can tell when these variables are written, so any other iterable is first read into an array.
        let array = self.temporary();
        self.copy(array, whole.value);
        self.skippable(|this, ready| {
            this.jump_if_long_array(array, count, true, ready);
            let count = this.load_int(count, Dest::Any);
            whole.subject.into_iter().for_each(|span| this.code.subject(span));
            this.call_runtime(RuntimeFunction::TakeValues, &[array, count], Dest::Into(array));
        });
        self.index_into(elements, array, mode);
    }

    /// Jumps if being a plain array with at least `count` elements equals `when`.
    fn jump_if_long_array(&mut self, value: Reg, count: i32, when: bool, label: Label) {
        self.skippable(|this, end| {
            this.jump_if_type(value, TypeTest::PlainArray, false, if when { end } else { label });
            let left = this.get_property(value, "length", Dest::Any);
            this.jump(op::JumpIfGreaterEqualInt { left, right: count, when, site: this.site(), target: LATER }, label);
        });
    }

    /// Whether a declared target is a variable that no closure can look at.
    fn is_private_target(&self, target: PatternId) -> bool {
        let PatternKind::Identifier(name) = self.ast[target].kind else { return false };
        self.declared_in(self.current_scope(), name).is_some_and(|binding| binding.slot.is_none())
    }

    fn index_into(&mut self, elements: &[PatternElement], array: Reg, mode: BindMode) {
        let key = self.temporary();
        for (index, element) in (0..).zip(elements) {
            self.load_int(index, Dest::Into(key));
            match element.target {
                Some(target) => self.bind(target, None, mode, |this, dest| this.get_keyed(array, key, dest)),
                None => _ = self.get_keyed(array, key, Dest::Into(key)),
            }
        }
    }

    fn iterate_into(&mut self, elements: &[PatternElement], rest: Option<PatternId>, whole: Whole, mode: BindMode) {
        let iterable = self.temporary();
        self.copy(iterable, whole.value);
        let iteration = &self.open_iterator(iterable, whole.subject, Protocol::SyncOrArray);
        let done = self.load_bool(false, Dest::Any);
        let close = |this: &mut Self, quiet: bool| {
            this.skippable(|this, closed| {
                this.jump_if_special(done, Special::True, true, closed);
                this.close_iterator(iteration, quiet);
            });
        };
        let bind_all = |this: &mut Self| {
            for element in elements {
                match element.target {
                    Some(target) => this.bind(target, element.default, mode, |this, dest| {
                        let value = this.target(dest);
                        this.next_element(iteration, done, Some(value));
                        value
                    }),
                    None => this.next_element(iteration, done, None),
                }
            }
            if let Some(rest) = rest {
                this.bind(rest, None, mode, |this, dest| this.remaining_elements(iteration, done, dest));
            }
        };
        self.closing(bind_all, close);
        if rest.is_none() {
            close(self, false);
        }
    }

    /// An iterator that throws must not be closed, so `done` is true while it runs.
    fn next_element(&mut self, iteration: &Iteration, done: Reg, value: Option<Reg>) {
        self.either(
            |this, exhausted| {
                this.jump_if_special(done, Special::True, true, exhausted);
                this.load_bool(true, Dest::Into(done));
                this.step_iterator(iteration, value, exhausted);
                this.load_bool(false, Dest::Into(done));
            },
            |this| value.into_iter().for_each(|value| _ = this.load_special(Special::Undefined, Dest::Into(value))),
        );
    }

    fn remaining_elements(&mut self, iteration: &Iteration, done: Reg, dest: Dest) -> Reg {
        let array = self.new_array(&[], Dest::Any);
        self.skippable(|this, exhausted| {
            this.jump_if_special(done, Special::True, true, exhausted);
            this.load_bool(true, Dest::Into(done));
            let (header, value) = (this.begin_loop(), this.temporary());
            this.step_iterator(iteration, Some(value), exhausted);
            this.emit(op::Append { array, value });
            this.code.loop_back(header);
        });
        self.deliver(array, dest)
    }
}
