//! Calls, `new`, `super()` and direct `eval`.

use smallvec::SmallVec;
use tackjs_syntax::ast::*;
use tackjs_syntax::{Name, Span};

use super::emit::list_entries;
use super::{Dest, Generator, MAX_LIST_LENGTH, Mark};
use crate::environment::EvalSite;
use crate::opcodes::op;
use crate::operand::{Reg, RegList, Special};
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

/// A function and its receiver.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub function: Reg,
    pub this: Option<Reg>,
}

/// Evaluated arguments.
pub(super) enum Arguments {
    Registers(SmallVec<[Reg; 8]>),
    /// An array, for a spread or for more arguments than an instruction can list.
    List(Reg),
}

impl Generator<'_> {
    /// Evaluates arguments, after the `first` if that has been evaluated already.
    pub(super) fn arguments(&mut self, first: Option<Reg>, list: &[ExprId], until: u32) -> Arguments {
        if list.len() >= MAX_LIST_LENGTH || list.iter().any(|&id| matches!(self.ast[id].kind, ExprKind::Spread(_))) {
            let Some(first) = first else { return Arguments::List(self.array(list, until, Dest::Any)) };
            let array = self.new_array(&[first], Dest::Any);
            self.append_elements(array, list);
            return Arguments::List(array);
        }
        Arguments::Registers(first.into_iter().chain(list.iter().map(|&id| self.operand(id, until))).collect())
    }

    /// Generates a call or a tagged template whose callee has been evaluated. The result may reuse the registers
    /// above `mark`.
    pub(super) fn call_link(
        &mut self,
        link: ExprId,
        callee_id: ExprId,
        mut callee: Callee,
        mark: Mark,
        dest: Dest,
    ) -> Reg {
        let (expr, subject) = (&self.ast[link], self.ast[callee_id].span);
        let arguments = match expr.kind {
            ExprKind::Template { strings, expressions, .. } => {
                let strings = self.template_object(strings);
                self.arguments(Some(strings), &self.ast[expressions], expr.span.end)
            }
            ExprKind::Call { arguments, optional, .. } => {
                if let Some(result) = self.forward_arguments(expr, callee_id, callee, &self.ast[arguments], mark, dest)
                {
                    return result;
                }
                let arguments = self.arguments(None, &self.ast[arguments], expr.span.end);
                if !optional && matches!(self.ast[callee_id].kind, ExprKind::Identifier(Name::EVAL)) {
                    self.code.position = expr.position;
                    callee.function = self.resolve_eval(callee.function, &arguments);
                }
                arguments
            }
            _ => unreachable!("only calls and tagged templates call"),
        };
        self.code.position = expr.position;
        self.finish_call(callee, &arguments, subject, mark, dest)
    }

    pub(super) fn finish_call(
        &mut self,
        callee: Callee,
        arguments: &Arguments,
        subject: Span,
        mark: Mark,
        dest: Dest,
    ) -> Reg {
        match *arguments {
            Arguments::Registers(ref registers) => {
                self.release(mark);
                self.code.subject(subject);
                self.call(callee.function, callee.this, registers, dest)
            }
            Arguments::List(list) => {
                let this = callee.this.unwrap_or_else(|| self.load_special(Special::Undefined, Dest::Any));
                self.release(mark);
                self.code.subject(subject);
                self.call_runtime(RuntimeFunction::CallWithList, &[callee.function, this, list], dest)
            }
        }
    }

    fn template_object(&mut self, strings: List<TemplateString>) -> Reg {
        let ast = self.ast;
        let cooked = ast[strings].iter().map(|string| string.cooked.map(|text| ast[text].clone())).collect();
        let raw = ast[strings].iter().map(|string| ast[string.raw].clone()).collect();
        self.load_constant(Constant::TemplateObject { cooked, raw }, Dest::Any)
    }

    /// Gives the function that a call of the name `eval` really runs.
    fn resolve_eval(&mut self, callee: Reg, arguments: &Arguments) -> Reg {
        let text = match *arguments {
            Arguments::Registers(ref registers) if registers.is_empty() => return callee,
            Arguments::Registers(ref registers) => registers[0],
            Arguments::List(list) => {
                let index = self.load_int(0, Dest::Any);
                self.get_keyed(list, index, Dest::Any)
            }
        };
        let site = self.load_int(self.code.eval_sites.len() as i32, Dest::Any);
        let environment = self.inner_environment(self.environment.inherited);
        self.code.eval_sites.push(EvalSite { environment, strict: self.strict });
        let arguments = [callee, text, self.scope_register(), Reg::CALLEE, site];
        self.call_runtime(RuntimeFunction::ResolveEval, &arguments, Dest::Any)
    }

    pub(super) fn construct(&mut self, callee: Reg, new_target: Reg, arguments: &Arguments, dest: Dest) -> Reg {
        match *arguments {
            Arguments::Registers(ref registers) => {
                let (dst, entries) = (self.target(dest), list_entries(registers));
                self.emit(op::Construct {
                    dst: dst.out(),
                    callee,
                    new_target,
                    site: self.site(),
                    arguments: RegList(&entries),
                });
                dst
            }
            Arguments::List(list) => {
                self.call_runtime(RuntimeFunction::ConstructWithList, &[callee, new_target, list], dest)
            }
        }
    }

    pub(super) fn new_expression(&mut self, expr: &Expr, callee: ExprId, arguments: List<ExprId>, dest: Dest) -> Reg {
        let mark = self.mark();
        let constructor = self.operand(callee, expr.span.end);
        let arguments = self.arguments(None, &self.ast[arguments], expr.span.end);
        self.release(mark);
        self.code.position = expr.position;
        self.code.subject(self.ast[callee].span);
        self.construct(constructor, constructor, &arguments, dest)
    }

    pub(super) fn super_call(&mut self, expr: &Expr, arguments: List<ExprId>, dest: Dest) -> Reg {
        let constructor = self.read_special_name(Name::SUPER_CALL, Dest::Any);
        let parent = self.get_prototype(constructor);
        let arguments = self.arguments(None, &self.ast[arguments], expr.span.end);
        let new_target = self.read_special_name(Name::NEW_TARGET, Dest::Any);
        self.code.position = expr.position;
        self.code.subject(Span { start: expr.span.start, end: expr.span.start + "super".len() as u32 });
        let instance = self.construct(parent, new_target, &arguments, Dest::Any);
        if let Some(binding) = self.resolve(Name::THIS).binding {
            self.skippable(|this, first_call| {
                let old = binding.register.or_else(|| binding.slot.map(|slot| this.read_slot(slot, Dest::Any)));
                this.jump_if_special(old.unwrap_or(Reg::THIS), Special::Hole, true, first_call);
                this.throw_message(RuntimeFunction::NewReferenceError, "Super constructor may only be called once");
            });
            self.write_binding(binding, instance);
        }
        self.initialize_fields(instance);
        self.deliver(instance, dest)
    }
}
