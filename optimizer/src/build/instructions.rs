//! The lowering of each opcode.

use tackjs_bytecode::{
    BranchSite, Comparison, ConstantId, Instruction, Jump, Out, Reg, RegList, TypeSite, TypeTest, op,
};
use tackjs_profiler::{ExitReason, TypeSet};
use tackjs_runtime::ic::{Access, FeedbackPtr};
use tackjs_runtime::ops::{BinaryOp, UnaryOp};
use tackjs_runtime::{ElementKind, PropertyKey, Value};

use super::calls::CallSite;
use super::elements::Keyed;
use super::guards::Check;
use super::properties::Named;
use super::{Builder, Flow};
use crate::helpers;
use crate::ir::{Field, Inputs, NodeId, Op, Parameter, Rep, Terminator};

impl Builder<'_> {
    /// Builds one instruction, and says whether control goes on to the next.
    pub(super) fn translate(&mut self, instruction: Instruction<'_>) -> Flow {
        use Instruction as I;
        let (code, feedback) = (self.frame().code, self.frame().feedback);
        let name = |id: ConstantId| PropertyKey::from_stored(code.constant(id));
        let (dst, value): (Out, NodeId) = match instruction {
            I::Move(o) => (o.dst, self.get(o.src)),
            I::LoadInt(o) => (o.dst, self.graph.int32(o.value)),
            I::LoadSpecial(o) => (o.dst, self.graph.immediate(Value::special(o.value))),
            I::LoadConstant(o) => (o.dst, self.constant(code.constant(o.constant))),

            I::Add(o) => (o.dst, self.on_registers(BinaryOp::Add, o.left, o.right, o.site)?),
            I::Sub(o) => (o.dst, self.on_registers(BinaryOp::Sub, o.left, o.right, o.site)?),
            I::Mul(o) => (o.dst, self.on_registers(BinaryOp::Mul, o.left, o.right, o.site)?),
            I::Div(o) => (o.dst, self.on_registers(BinaryOp::Div, o.left, o.right, o.site)?),
            I::Mod(o) => (o.dst, self.on_registers(BinaryOp::Mod, o.left, o.right, o.site)?),
            I::Pow(o) => (o.dst, self.on_registers(BinaryOp::Pow, o.left, o.right, o.site)?),
            I::BitAnd(o) => (o.dst, self.on_registers(BinaryOp::BitAnd, o.left, o.right, o.site)?),
            I::BitOr(o) => (o.dst, self.on_registers(BinaryOp::BitOr, o.left, o.right, o.site)?),
            I::BitXor(o) => (o.dst, self.on_registers(BinaryOp::BitXor, o.left, o.right, o.site)?),
            I::Shl(o) => (o.dst, self.on_registers(BinaryOp::Shl, o.left, o.right, o.site)?),
            I::Sar(o) => (o.dst, self.on_registers(BinaryOp::Sar, o.left, o.right, o.site)?),
            I::Shr(o) => (o.dst, self.on_registers(BinaryOp::Shr, o.left, o.right, o.site)?),
            I::AddInt(o) => (o.dst, self.on_literal(BinaryOp::Add, o.left, o.right, o.site)?),
            I::SubInt(o) => (o.dst, self.on_literal(BinaryOp::Sub, o.left, o.right, o.site)?),
            I::MulInt(o) => (o.dst, self.on_literal(BinaryOp::Mul, o.left, o.right, o.site)?),
            I::ModInt(o) => (o.dst, self.on_literal(BinaryOp::Mod, o.left, o.right, o.site)?),
            I::BitAndInt(o) => (o.dst, self.on_literal(BinaryOp::BitAnd, o.left, o.right, o.site)?),
            I::BitOrInt(o) => (o.dst, self.on_literal(BinaryOp::BitOr, o.left, o.right, o.site)?),
            I::ShlInt(o) => (o.dst, self.on_literal(BinaryOp::Shl, o.left, o.right, o.site)?),
            I::SarInt(o) => (o.dst, self.on_literal(BinaryOp::Sar, o.left, o.right, o.site)?),
            I::ShrInt(o) => (o.dst, self.on_literal(BinaryOp::Shr, o.left, o.right, o.site)?),
            I::Negate(o) => (o.dst, self.unary(UnaryOp::Negate, self.get(o.src), o.site)?),
            I::BitNot(o) => (o.dst, self.unary(UnaryOp::BitNot, self.get(o.src), o.site)?),
            I::Increment(o) => (o.dst, self.unary(UnaryOp::Increment, self.get(o.src), o.site)?),
            I::Decrement(o) => (o.dst, self.unary(UnaryOp::Decrement, self.get(o.src), o.site)?),
            I::ToNumber(o) => (o.dst, self.unary(UnaryOp::ToNumber, self.get(o.src), o.site)?),
            I::ToNumeric(o) => (o.dst, self.unary(UnaryOp::ToNumeric, self.get(o.src), o.site)?),
            I::ToString(o) => (o.dst, self.string_of(self.get(o.src), o.site)?),
            I::ToKey(o) => (o.dst, self.stable_key(self.get(o.src), self.get(o.object), o.site)?),
            I::Concat(o) => (o.dst, self.call_giving(TypeSet::STRING, helpers::concat_all(), &self.list(o.parts))?),
            I::Not(o) => {
                let truth = self.is_truthy(self.get(o.src), o.site);
                (o.dst, self.test(Op::Not, &[truth]))
            }
            I::TypeOf(o) => (o.dst, self.call_giving(TypeSet::STRING, helpers::type_name(), &[self.get(o.src)])?),
            I::Compare(o) => {
                let result = self.compare(o.comparison, self.get(o.left), self.get(o.right), o.site)?;
                (o.dst, if o.when { result } else { self.test(Op::Not, &[result]) })
            }
            I::InstanceOf(o) => {
                (o.dst, self.instance_of(self.get(o.value), self.get(o.constructor), feedback.call(o.site))?)
            }

            I::NewScope(o) => (o.dst, self.new_scope(self.get(o.parent), o.slot_count, o.undefined_count)?),
            I::CopyScope(o) => (o.dst, self.copy_scope(self.get(o.scope), o.slot_count)?),
            I::GetScoped(o) => (o.dst, self.scoped(self.get(o.scope), o.depth, o.slot, o.fixed)),
            I::GetScopedChecked(o) => {
                let value = self.scoped(self.get(o.scope), o.depth, o.slot, o.fixed);
                (o.dst, self.initialized(value, name(o.name))?)
            }
            I::SetScoped(o) => {
                let scope = self.outer_scope(self.get(o.scope), o.depth);
                self.store_with_barrier(scope, Field::ScopeSlot(o.slot), self.get(o.value));
                return Some(());
            }
            I::CheckInitialized(o) => return self.initialized(self.get(o.value), name(o.name)).map(drop),
            I::GetGlobal(o) => {
                (o.dst, self.access_global(feedback.property(o.site), name(o.name), None, o.for_typeof)?)
            }
            I::SetGlobal(o) => {
                return self
                    .access_global(feedback.property(o.site), name(o.name), Some(self.get(o.value)), o.strict)
                    .map(drop);
            }

            I::GetProperty(op::GetProperty { dst, object: object @ this, name: key, site })
            | I::GetSuper(op::GetSuper { dst, object, this, name: key, site }) => {
                (dst, self.named(Access::Get, (object, this), name(key), Some(dst), site, false)?)
            }
            I::SetProperty(o) => {
                return self.named(Access::Set, (o.object, o.value), name(o.name), None, o.site, o.strict).map(drop);
            }
            I::DefineProperty(o) => {
                return self.named(Access::Define, (o.object, o.value), name(o.name), None, o.site, true).map(drop);
            }
            I::GetKeyed(o) => {
                (o.dst, self.keyed(Access::Get, [o.object, o.key, o.object], Some(o.dst), o.site, false)?)
            }
            I::HasKeyed(o) => {
                (o.dst, self.keyed(Access::Has, [o.object, o.key, o.object], Some(o.dst), o.site, false)?)
            }
            I::SetKeyed(o) => {
                return self.keyed(Access::Set, [o.object, o.key, o.value], None, o.site, o.strict).map(drop);
            }
            I::DefineKeyed(o) => {
                return self.keyed(Access::Define, [o.object, o.key, o.value], None, o.site, true).map(drop);
            }
            I::GetPrototype(o) => (o.dst, self.prototype_of(self.get(o.object), feedback.literal(o.site))?),

            I::NewObject(o) => {
                let cache = feedback.literal(o.site);
                let shape =
                    cache.shape().unwrap_or_else(|| cache.learn_shape(self.vm, code.constant(o.keys), o.capacity));
                (o.dst, self.new_object(shape, &self.list(o.values))?)
            }
            I::NewArray(o) => (o.dst, self.new_array(&self.list(o.values), Some(feedback.literal(o.site)))?),
            I::NewArrayOf(o) => {
                let list = self.constant(code.constant(o.list));
                (o.dst, self.call_giving(TypeSet::OBJECT, helpers::new_array_of(), &[list])?)
            }
            I::Append(o) => {
                self.call_helper(helpers::append(), &[self.get(o.array), self.get(o.value)])?;
                self.path.checkpoint = None;
                return Some(());
            }
            I::NewClosure(o) => (o.dst, self.new_closure(o.function, self.get(o.scope))?),

            I::Call(o) => (
                o.dst,
                self.call(self.call_site(o.callee, self.get(o.this), o.arguments, o.dst), Some(feedback.call(o.site)))?,
            ),
            I::CallPlain(o) => {
                let this = self.undefined();
                (o.dst, self.call(self.call_site(o.callee, this, o.arguments, o.dst), Some(feedback.call(o.site)))?)
            }
            I::CallForwarding(o) => match self.frame().arguments.clone() {
                Some(arguments) => {
                    let call = CallSite::new(self.get(o.callee), self.get(o.this), &arguments, Some(o.dst.reg()));
                    (o.dst, self.call(call, Some(feedback.call(o.site)))?)
                }
                None => (o.dst, self.forward_arguments(self.get(o.callee), self.get(o.this))?),
            },
            I::Construct(o) => {
                let (this, new_target) = (self.undefined(), Some(self.get(o.new_target)));
                (
                    o.dst,
                    self.call(
                        CallSite { new_target, ..self.call_site(o.callee, this, o.arguments, o.dst) },
                        Some(feedback.call(o.site)),
                    )?,
                )
            }
            I::CallRuntime(o) => {
                let inputs = [&[self.graph.word(o.function as usize)], &self.list(o.arguments)[..]].concat();
                (o.dst, self.call_helper(helpers::call_runtime(), &inputs)?)
            }
            I::CoerceThis(o) => {
                let this = self.get(o.src);
                let coerce = |builder: &mut Self| builder.call_giving(TypeSet::OBJECT, helpers::coerce_this(), &[this]);
                let is_global = self.types(this).is_within(TypeSet::NULLISH);
                (
                    o.dst,
                    if is_global {
                        self.constant(code.realm.global().into())
                    } else {
                        self.unless_type(this, TypeSet::OBJECT, o.site, coerce)?
                    },
                )
            }

            I::ArgumentCount(o) => (o.dst, self.argument_count()),
            I::GetArgument(o) => (o.dst, self.argument(self.get(o.index))?),
            I::NewRest(o) => match self.frame().arguments.clone() {
                Some(arguments) => (o.dst, self.new_array(arguments.get(o.start.into()..).unwrap_or(&[]), None)?),
                None => {
                    let start = self.graph.int32(o.start.into());
                    (o.dst, self.call_with_arguments(helpers::new_rest(), start)?)
                }
            },
            I::NewArguments(o) => {
                let callee = if o.sloppy { self.get(o.callee) } else { self.graph.immediate(Value::HOLE) };
                (o.dst, self.call_with_arguments(helpers::new_arguments(), callee)?)
            }
            I::ForInPrepare(o) => (o.dst, self.call_helper(helpers::for_in_keys(), &[self.get(o.object)])?),
            I::ForInNext(o) => (o.dst, self.for_in_next([o.object, o.keys, o.index].map(|reg| self.get(reg)))?),
            I::Catch(o) => {
                let exception = self.call_helper(helpers::catch(), &[])?;
                self.path.checkpoint = None;
                (o.dst, exception)
            }
            I::ResumeMode(o) => {
                (o.dst, self.call_giving(TypeSet::INT32, helpers::resume_mode(), &[self.get(o.generator)])?)
            }
            control => return self.translate_control(control),
        };
        self.path.registers[dst.reg().index()] = value;
        Some(())
    }

    fn translate_control(&mut self, instruction: Instruction<'_>) -> Flow {
        use Instruction as I;
        let (code, pc) = (self.frame().code, self.frame().pc);
        let (condition, when, site, jump): (NodeId, bool, BranchSite, Jump) = match instruction {
            I::Goto(o) => {
                self.jump_to(pc.after_jump(o.target));
                return None;
            }
            I::Loop(_) => {
                self.frame_mut().back_edge = Some(self.path.clone());
                return None;
            }
            I::Switch(o) => return self.switch(o),
            I::Return(o) => return self.return_value(self.get(o.value)),
            I::Throw(o) if o.rethrow => return self.throw_with(helpers::rethrow(), &[self.get(o.value)]),
            I::Throw(o) => {
                let inputs = [self.get(o.value), self.cell(code), self.graph.int32(pc.0 as i32)];
                return self.throw_with(helpers::throw(), &inputs);
            }
            I::Suspend(o) => {
                let (live, undefined) = (self.live_before(0, self.frame().next_pc), self.undefined());
                let held = |(index, &value): (u16, &NodeId)| if live.contains(Reg(index)) { value } else { undefined };
                let mut inputs = vec![self.get(o.generator), self.graph.int32(pc.0 as i32)];
                inputs.extend([
                    self.frame().callee,
                    self.get(Reg::THIS),
                    self.get(Reg::NEW_TARGET),
                    self.scope_of(self.frame().callee),
                ]);
                inputs.extend((0..).zip(&self.path.registers).skip(Reg::FIRST_PARAMETER.index()).map(held));
                self.call_helper(helpers::suspend(), &inputs)?;
                return self.return_value(self.get(o.value));
            }

            I::JumpIfTruthy(o) => {
                (self.is_truthy(self.get(o.value), FeedbackPtr::operands_of(o.site)), o.when, o.site, o.target)
            }
            I::JumpIfNullish(o) => (self.is_type(self.get(o.value), TypeSet::NULLISH), o.when, o.site, o.target),
            I::JumpIfSpecial(o) => {
                (self.is_value(self.get(o.value), Value::special(o.special)), o.when, o.site, o.target)
            }
            I::JumpIfType(o) => (self.passes(self.get(o.value), o.test)?, o.when, o.site, o.target),
            I::JumpIfLess(o) => {
                (self.compare_at(Comparison::Less, o.left, self.get(o.right), o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfLessEqual(o) => {
                (self.compare_at(Comparison::LessEqual, o.left, self.get(o.right), o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfGreater(o) => {
                (self.compare_at(Comparison::Greater, o.left, self.get(o.right), o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfGreaterEqual(o) => (
                self.compare_at(Comparison::GreaterEqual, o.left, self.get(o.right), o.site)?,
                o.when,
                o.site,
                o.target,
            ),
            I::JumpIfEqual(o) => {
                (self.compare_at(Comparison::Equal, o.left, self.get(o.right), o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfStrictEqual(o) => {
                (self.compare_at(Comparison::StrictEqual, o.left, self.get(o.right), o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfLessInt(o) => {
                (self.compare_to(Comparison::Less, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfLessEqualInt(o) => {
                (self.compare_to(Comparison::LessEqual, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfGreaterInt(o) => {
                (self.compare_to(Comparison::Greater, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfGreaterEqualInt(o) => {
                (self.compare_to(Comparison::GreaterEqual, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfEqualInt(o) => {
                (self.compare_to(Comparison::Equal, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfStrictEqualInt(o) => {
                (self.compare_to(Comparison::StrictEqual, o.left, o.right, o.site)?, o.when, o.site, o.target)
            }
            I::JumpIfString(o) => {
                let inputs = [self.boxed(self.get(o.left)), self.constant(code.constant(o.right))];
                (self.test(Op::StrictEqual { expects_strings: true }, &inputs), o.when, o.site, o.target)
            }
            I::JumpUnlessArgument(o) => (self.is_argument(self.get(o.index))?, false, o.site, o.target),
            other => unreachable!("`translate` has built {:?}", other.opcode()),
        };
        self.branch(condition, when, site, jump)
    }

    fn list(&self, registers: RegList<'_>) -> Inputs {
        registers.iter().map(|reg| self.get(reg)).collect()
    }

    fn call_site(&self, callee: Reg, this: NodeId, arguments: RegList<'_>, dst: Out) -> CallSite {
        CallSite::new(self.get(callee), this, &self.list(arguments), Some(dst.reg()))
    }

    fn on_registers(&mut self, op: BinaryOp, left: Reg, right: Reg, site: TypeSite) -> Flow<NodeId> {
        self.binary(op, self.get(left), self.get(right), site)
    }

    fn on_literal(&mut self, op: BinaryOp, left: Reg, right: i32, site: TypeSite) -> Flow<NodeId> {
        let right = self.graph.int32(right);
        self.binary(op, self.get(left), right, site)
    }

    fn compare_at(&mut self, comparison: Comparison, left: Reg, right: NodeId, site: BranchSite) -> Flow<NodeId> {
        self.compare(comparison, self.get(left), right, FeedbackPtr::operands_of(site))
    }

    fn compare_to(&mut self, comparison: Comparison, left: Reg, right: i32, site: BranchSite) -> Flow<NodeId> {
        let right = self.graph.int32(right);
        self.compare_at(comparison, left, right, site)
    }

    fn named(
        &mut self,
        access: Access,
        (receiver, operand): (Reg, Reg),
        key: PropertyKey,
        dst: Option<Out>,
        site: tackjs_bytecode::PropertySite,
        strict: bool,
    ) -> Flow<NodeId> {
        let (receiver, operand, cache) = (self.get(receiver), self.get(operand), self.frame().feedback.property(site));
        self.access_named(Named { access, receiver, key, operand, result: dst.map(Out::reg), cache }, |this| {
            let inputs = [
                this.address_of(cache),
                receiver,
                this.constant(key.to_stored()),
                operand,
                this.graph.word(strict.into()),
            ];
            match access {
                Access::Set => this.call_helper(helpers::set_property(), &inputs),
                Access::Define => this.call_helper(helpers::define_property(), &inputs[..4]),
                Access::Get | Access::Has => this.call_helper(helpers::get_property(), &inputs[..4]),
            }
        })
    }

    fn keyed(
        &mut self,
        access: Access,
        operands: [Reg; 3],
        dst: Option<Out>,
        site: tackjs_bytecode::KeyedSite,
        strict: bool,
    ) -> Flow<NodeId> {
        let ([receiver, key, operand], cache) = (operands.map(|reg| self.get(reg)), self.frame().feedback.keyed(site));
        self.access_keyed(Keyed { access, receiver, key, operand, result: dst.map(Out::reg), strict, cache })
    }

    fn initialized(&mut self, value: NodeId, name: PropertyKey) -> Flow<NodeId> {
        let is_hole = self.is_value(value, Value::HOLE);
        let check = Check::text(ExitReason::Exception, "an initialized variable");
        self.speculate(
            !self.prunes_cold_code,
            |this| this.require(is_hole, false, check).map(|()| value),
            |this| {
                let name = this.constant(name.to_stored());
                this.throw_with(helpers::throw_uninitialized(), &[name])
            },
        )
    }

    fn passes(&mut self, value: NodeId, test: TypeTest) -> Flow<NodeId> {
        let value = self.boxed(value);
        if let Some(constant) = self.graph.value_of(value).filter(|_| test != TypeTest::PlainArray) {
            return Some(self.graph.boolean(constant.passes(self.vm, test)));
        }
        let types = match test {
            TypeTest::Boolean => TypeSet::BOOLEAN,
            TypeTest::Number => TypeSet::NUMBER,
            TypeTest::BigInt => TypeSet::BIGINT,
            TypeTest::String => TypeSet::STRING,
            TypeTest::Symbol => TypeSet::SYMBOL,
            TypeTest::Receiver => TypeSet::OBJECT,
            TypeTest::Function if self.new_closures.contains_key(&value) => return Some(self.graph.boolean(true)),
            TypeTest::Function => return Some(self.test(Op::IsCallable, &[value])),
            TypeTest::Object => return Some(self.test(Op::IsTypeofObject, &[value])),
            TypeTest::PlainArray => return self.is_plain_array(value),
            TypeTest::Apply => {
                let answer = self.call_helper(helpers::is_apply(), &[value])?;
                return Some(self.is_value(answer, Value::TRUE));
            }
        };
        Some(self.is_type(value, types))
    }

    fn return_value(&mut self, value: NodeId) -> Flow {
        if self.frames.len() > 1 {
            let end = (self.path.clone(), value);
            self.frame_mut().returns.push(end);
        } else {
            let value = self.boxed(value);
            self.terminate(self.path.block, Terminator::Return(value));
        }
        None
    }

    fn argument_count(&mut self) -> NodeId {
        match self.frame().arguments.as_ref().map(Inputs::len) {
            Some(count) => self.graph.int32(count as i32),
            None => self.parameter(Parameter::ArgumentCount),
        }
    }

    fn is_argument(&mut self, index: NodeId) -> Flow<NodeId> {
        let fast = |this: &mut Self| {
            let inputs = [this.int32(index)?, this.argument_count()];
            Some(this.test(Op::Below, &inputs))
        };
        // The instruction's other path is right for any index.
        let result = self.speculate(false, fast, |this| Some(this.graph.boolean(false)))?;
        Some(self.is_value(result, Value::TRUE))
    }

    fn argument(&mut self, index: NodeId) -> Flow<NodeId> {
        let index = self.int32(index)?;
        let Some(arguments) = self.frame().arguments.clone() else {
            let data = self.parameter(Parameter::Arguments);
            return Some(self.emit(Op::LoadElement(ElementKind::Any), &[data, index], Rep::Tagged));
        };
        let cases: Vec<(i32, NodeId)> = (0..).zip(arguments).collect();
        if cases.is_empty() {
            return self.leave(Check::unreached());
        }
        let test = |this: &mut Self, &(at, _): &(i32, NodeId)| Some(this.compare_int32(index, Comparison::Equal, at));
        self.dispatch(&cases, Check::unreached(), test, |_, &(_, value)| Some(value))
    }
}
