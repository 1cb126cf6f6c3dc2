//! The `arguments` object, and the uses of it that the actual arguments can serve without one.

use tackjs_syntax::Name;
use tackjs_syntax::ast::{Expr, ExprId, ExprKind};

use super::assembler::LATER;
use super::calls::{Arguments, Callee};
use super::variables::Binding;
use super::{Dest, Generator, Mark};
use crate::analysis::{ArgumentsMode, ScopeId};
use crate::environment::BindingKind;
use crate::opcodes::op;
use crate::operand::{Reg, Special, TypeTest};
use crate::runtime_function::RuntimeFunction;
use crate::template::FunctionFlags;
use crate::unit::Constant;

impl Generator<'_> {
    fn arguments_binding(&self) -> Option<Binding> {
        self.declared_in(ScopeId::ROOT, Name::ARGUMENTS)
    }

    /// Gives the variable its first value.
    pub(super) fn initialize_arguments(&mut self) {
        let Some(binding) = self.arguments_binding() else { return };
        let dest = binding.register.map_or(Dest::Any, Dest::Into);
        self.with_temporaries(|this| match this.analysis.arguments {
            ArgumentsMode::Unused | ArgumentsMode::LengthOnly => {}
            ArgumentsMode::OnDemand => _ = this.load_special(Special::Hole, dest),
            ArgumentsMode::OnEntry => {
                let object = this.new_arguments(dest);
                this.write_binding(binding, object);
            }
        });
    }

    fn new_arguments(&mut self, dest: Dest) -> Reg {
        let dst = self.target(dest);
        let sloppy = !self.flags.contains(FunctionFlags::STRICT) && self.analysis.has_simple_parameters;
        self.emit(op::NewArguments { dst: dst.out(), callee: Reg::CALLEE, sloppy });
        if self.analysis.maps_arguments {
            let mut slots = vec![Constant::Number(-1.0); self.frame.parameter_count.into()];
            for variable in self.analysis.variables.iter().filter(|variable| variable.kind == BindingKind::Parameter) {
                if let Some((register, slot)) = variable.entry_register.zip(variable.slot) {
                    slots[register.index() - Reg::FIRST_PARAMETER.index()] = Constant::Number(slot.into());
                }
            }
            let scope = self.scopes[0].heap.as_ref().map_or(Reg::OUTER_SCOPE, |(scope, _)| *scope);
            let slots = self.load_list(slots.into(), Dest::Any);
            self.call_runtime(RuntimeFunction::MapArguments, &[dst, scope, slots], Dest::Into(dst));
        }
        dst
    }

    /// Makes the object, if it is made on demand and this is the first demand.
    pub(super) fn materialize_arguments(&mut self) {
        if self.analysis.arguments == ArgumentsMode::OnDemand
            && let Some(object) = self.arguments_binding().and_then(|binding| binding.register)
        {
            self.skippable(|this, exists| {
                this.jump_if_special(object, Special::Hole, false, exists);
                this.new_arguments(Dest::Into(object));
            });
        }
    }

    /// The register of the `arguments` object, if the expression names it and it may not have been made.
    fn unmade_arguments(&mut self, id: ExprId) -> Option<Reg> {
        let is_lazy = matches!(self.analysis.arguments, ArgumentsMode::LengthOnly | ArgumentsMode::OnDemand);
        if !is_lazy || !matches!(self.ast[id].kind, ExprKind::Identifier(Name::ARGUMENTS)) {
            return None;
        }
        self.resolve_statically(Name::ARGUMENTS).filter(|binding| binding.kind == BindingKind::Arguments)?.register
    }

    /// Whether the expression is `arguments.length` or `arguments[index]`, and can do without the object.
    pub(super) fn reads_actual_arguments(&mut self, id: ExprId) -> bool {
        match self.ast[id].kind {
            ExprKind::Member { object, name: Name::LENGTH, .. } | ExprKind::Index { object, .. } => {
                self.unmade_arguments(object).is_some()
            }
            _ => false,
        }
    }

    pub(super) fn read_actual_arguments(&mut self, id: ExprId, dest: Dest) -> Reg {
        let dst = self.target(dest);
        let index = if let ExprKind::Index { index, .. } = self.ast[id].kind { Some(self.value(index)) } else { None };
        let object = self.arguments_binding().and_then(|binding| binding.register);
        let Some(object) = object.filter(|_| self.analysis.arguments == ArgumentsMode::OnDemand) else {
            self.emit(op::ArgumentCount { dst: dst.out() });
            return dst;
        };
        self.code.position = self.ast[id].position;
        self.either(
            |this, generic| {
                this.jump_if_special(object, Special::Hole, false, generic);
                let Some(index) = index else { return this.emit(op::ArgumentCount { dst: dst.out() }) };
                this.jump(op::JumpUnlessArgument { index, site: this.site(), target: LATER }, generic);
                this.emit(op::GetArgument { dst: dst.out(), index });
            },
            |this| match index {
                Some(index) => {
                    this.materialize_arguments();
                    this.get_keyed(object, index, Dest::Into(dst));
                }
                None => _ = this.get_property(object, "length", Dest::Into(dst)),
            },
        );
        dst
    }

    /// Generates a call if it has the form `function.apply(receiver, arguments)`.
    pub(super) fn forward_arguments(
        &mut self,
        call: &Expr,
        callee_id: ExprId,
        apply: Callee,
        arguments: &[ExprId],
        mark: Mark,
        dest: Dest,
    ) -> Option<Reg> {
        let (ExprKind::Member { object: function_id, name, .. }, &[receiver, list]) =
            (self.ast[callee_id].kind, arguments)
        else {
            return None;
        };
        let (object, function) = (self.unmade_arguments(list)?, apply.this?);
        if name != self.source.intern("apply") || matches!(self.ast[receiver].kind, ExprKind::Spread(_)) {
            return None;
        }
        let (receiver, dst) = (self.value(receiver), self.target(dest));
        self.code.position = call.position;
        self.either(
            |this, generic| {
                this.jump_if_special(object, Special::Hole, false, generic);
                this.jump_if_type(apply.function, TypeTest::Apply, false, generic);
                this.code.subject(this.ast[function_id].span);
                this.emit(op::CallForwarding { dst: dst.out(), callee: function, this: receiver, site: this.site() });
            },
            |this| {
                this.materialize_arguments();
                let arguments = Arguments::Registers([receiver, object].into_iter().collect());
                this.finish_call(apply, &arguments, this.ast[callee_id].span, this.mark(), Dest::Into(dst));
            },
        );
        self.release(Mark(mark.0.max(dst.index() + 1)));
        Some(dst)
    }
}
