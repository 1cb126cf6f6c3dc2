//! Calls to helpers and to functions, and where their exceptions go.

use tackjs_bytecode::{Instruction, Pc, Reg};
use tackjs_profiler::{ExitReason, IcState, TypeSet};
use tackjs_runtime::frames::CompiledSite;
use tackjs_runtime::ic::CallIc;
use tackjs_runtime::{Closure, Code, FunctionFlags, Gc, Known, NativeFunction, Value};

use super::guards::Check;
use super::{Builder, Flow, direct_arity};
use crate::adapters;
use crate::breadth::instruction_at;
use crate::helpers::{self, Helper};
use crate::ir::{Call, Field, Inputs, Node, NodeId, Op, Parameter, Rep, Target, Terminator, Writes};

/// One call or construction.
#[derive(Clone)]
pub(super) struct CallSite {
    pub(super) callee: NodeId,
    pub(super) this: NodeId,
    pub(super) arguments: Inputs,
    pub(super) new_target: Option<NodeId>,
    /// The register that the instruction puts the result in.
    pub(super) result: Option<Reg>,
}

impl CallSite {
    pub(super) fn new(callee: NodeId, this: NodeId, arguments: &[NodeId], result: Option<Reg>) -> CallSite {
        CallSite { callee, this, arguments: arguments.into(), new_target: None, result }
    }
}

/// How a call node behaves, apart from its target.
#[derive(Clone, Copy)]
struct Manner {
    writes: Writes,
    throws: bool,
    is_rare: bool,
    gives: TypeSet,
}

const SCRIPT_CALL: Manner = Manner { writes: Writes::Anything, throws: true, is_rare: false, gives: TypeSet::all() };

impl Builder<'_> {
    /// The owner for this frame while the running instruction calls out.
    pub(super) fn site(&mut self) -> usize {
        let frames = self.frames.iter().rev().map(|frame| (frame.code, frame.pc));
        if !self.tables.sites.last().is_some_and(|last| last.frames.iter().copied().eq(frames.clone())) {
            self.tables.sites.push(Box::new(CompiledSite { frames: frames.collect(), code_id: self.compiled.id() }));
        }
        self.tables.sites.last().expect("there is one now").as_owner()
    }

    /// The innermost handler for a throw from here, with the depth of its frame.
    fn handler(&self) -> Option<(usize, Pc)> {
        self.frames
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, frame)| Some((depth, frame.code.bytecode().handler_at(frame.pc)?)))
    }

    fn emit_call(&mut self, target: Target, inputs: &[NodeId], manner: Manner) -> Flow<NodeId> {
        let Manner { writes, throws, is_rare, gives } = manner;
        let handler = self.handler().filter(|_| throws);
        let call = Call { target, site: self.site(), writes, propagates: throws && handler.is_none(), is_rare };
        let types = if handler.is_some() { gives | TypeSet::INTERNAL } else { gives };
        let result = self.emit_node(Node { types, ..Node::new(Op::Call(call), inputs, Rep::Tagged) });
        if writes == Writes::Anything {
            self.path.shapes.clear();
            (self.path.checkpoint, self.path.may_be_invalid) = (None, true);
        }
        handler.map_or(Some(()), |(depth, handler)| self.catch_from(result, depth, handler)).map(|()| result)
    }

    /// Sends a call that threw to its handler: in the interpreter if that has never run.
    fn catch_from(&mut self, result: NodeId, depth: usize, handler: Pc) -> Flow {
        let has_thrown = self.is_value(result, Value::THROWN);
        let frame = &self.frames[depth];
        let first = instruction_at(frame.code, handler);
        if self.prunes_cold_code
            && matches!(first, Instruction::Catch(catch) if frame.feedback.count_of(catch.site, 0) == 0)
        {
            let state = self.frame_state(depth, handler, self.live_before(depth, handler).iter(), None);
            let exit = Some(self.exit_to(state, Check::text(ExitReason::Exception, "no exception")));
            self.emit_node(Node { exit, ..Node::new(Op::Guard(false), &[has_thrown], Rep::None) });
            return Some(());
        }
        let (thrown, returned) = self.split_on(has_thrown, true, 0.01);
        if let Some(mut path) = thrown {
            path.checkpoint = None;
            if depth + 1 < self.frames.len() {
                path.registers = self.frames[depth].suspended.clone();
            }
            self.frames[depth].pending.entry(handler).or_default().push(path);
        }
        returned.map(|path| self.path = path)
    }

    fn emit_helper(&mut self, helper: Helper, inputs: &[NodeId], is_rare: bool, gives: TypeSet) -> Flow<NodeId> {
        let Helper { name, address, fixed, has_list, writes, throws } = helper;
        let inputs: Inputs = inputs.iter().map(|&input| self.boxed(input)).collect();
        self.emit_call(
            Target::Helper { name, address, fixed, has_list },
            &inputs,
            Manner { writes, throws, is_rare, gives },
        )
    }

    /// Calls a helper. A boxed int32 also serves for a parameter that is a 32-bit integer.
    pub(super) fn call_helper(&mut self, helper: Helper, inputs: &[NodeId]) -> Flow<NodeId> {
        self.emit_helper(helper, inputs, false, TypeSet::all())
    }

    pub(super) fn call_giving(&mut self, types: TypeSet, helper: Helper, inputs: &[NodeId]) -> Flow<NodeId> {
        self.emit_helper(helper, inputs, false, types)
    }

    /// Calls a helper of up to three inputs from a cold path, without costing the hot one any registers.
    pub(super) fn call_rarely(&mut self, helper: Helper, inputs: &[NodeId]) -> Flow<NodeId> {
        self.emit_helper(helper, inputs, true, TypeSet::all())
    }

    /// Calls a helper whose list is the running function's actual arguments.
    pub(super) fn call_with_arguments(&mut self, helper: Helper, first: NodeId) -> Flow<NodeId> {
        if let Some(arguments) = &self.frame().arguments {
            return self.call_giving(TypeSet::OBJECT, helper, &[&[first], &arguments[..]].concat());
        }
        let (name, address, first) = (helper.name, helper.address, self.boxed(first));
        let inputs = [first, self.parameter(Parameter::Arguments), self.parameter(Parameter::ArgumentCount)];
        let manner = Manner { writes: helper.writes, throws: helper.throws, is_rare: false, gives: TypeSet::OBJECT };
        self.emit_call(Target::Helper { name, address, fixed: 3, has_list: false }, &inputs, manner)
    }

    /// Ends the path with a helper that always throws.
    pub(super) fn throw_with<T>(&mut self, helper: Helper, inputs: &[NodeId]) -> Flow<T> {
        let thrown = self.emit_helper(helper, inputs, inputs.len() <= 3, TypeSet::all())?;
        self.terminate(self.path.block, Terminator::Return(thrown));
        None
    }

    fn call_entry(&mut self, call: &CallSite) -> Flow<NodeId> {
        let head = [call.callee, call.this, call.new_target.unwrap_or(self.undefined())];
        let inputs: Inputs = head.iter().chain(&call.arguments).map(|&input| self.boxed(input)).collect();
        self.emit_call(Target::Entry, &inputs, SCRIPT_CALL)
    }

    /// Calls with the actual arguments of a function that is not inlined.
    pub(super) fn forward_arguments(&mut self, callee: NodeId, this: NodeId) -> Flow<NodeId> {
        let list = [self.parameter(Parameter::ArgumentCount), self.parameter(Parameter::Arguments)];
        let inputs = [self.boxed(callee), self.boxed(this), self.undefined(), list[0], list[1]];
        self.emit_call(Target::Forward, &inputs, SCRIPT_CALL)
    }

    fn call_unknown(&mut self, call: &CallSite) -> Flow<NodeId> {
        match call.new_target {
            Some(new_target) => self.call_giving(
                TypeSet::OBJECT,
                helpers::construct(),
                &[&[call.callee, new_target], &call.arguments[..]].concat(),
            ),
            None => self.call_entry(call),
        }
    }

    /// Calls or constructs: straight to the callee if it is known, and otherwise behind guards from the cache.
    pub(super) fn call(&mut self, call: CallSite, cache: Option<&CallIc>) -> Flow<NodeId> {
        let callee = self.boxed(call.callee);
        let made_here = self.new_closures.get(&callee).map(|&(code, _)| Value::from_cell(code));
        if let Some(target) = self.graph.value_of(callee).or(made_here) {
            return self.call_target(target, call, cache);
        }
        self.note_breadth();
        let targets = cache.map(CallIc::targets).unwrap_or_default();
        if targets.is_empty() {
            let is_unreached = cache.is_some_and(|cache| cache.state() == IcState::Uninitialized);
            return if is_unreached { self.prune_unreached() } else { Some(()) }
                .and_then(|()| self.call_unknown(&call));
        }
        let check = Check::value(ExitReason::WrongCallTarget, targets[0], callee);
        let test = |this: &mut Self, &target: &Value| {
            if target.is_object() {
                return Some(this.is_value(callee, target));
            }
            this.require_cell(callee, check.clone())?;
            let code = this.constant(target);
            Some(this.test(Op::HasCode, &[callee, code]))
        };
        let body = |this: &mut Self, &target: &Value| {
            let mut call = call.clone();
            if target.is_object() {
                let constant = this.constant(target);
                call.new_target =
                    call.new_target.map(|new_target| if new_target == call.callee { constant } else { new_target });
                call.callee = constant;
            }
            this.call_target(target, call, cache)
        };
        let is_megamorphic = cache.is_some_and(|cache| cache.state() == IcState::Megamorphic);
        self.speculate(
            is_megamorphic,
            |this| this.dispatch(&targets, check.clone(), test, body),
            |this| this.call_unknown(&call),
        )
    }

    /// `target` is the callee, or its code.
    fn call_target(&mut self, target: Value, call: CallSite, cache: Option<&CallIc>) -> Flow<NodeId> {
        let code = target.downcast::<Closure>().map(|closure| closure.code).or(target.downcast::<Code>());
        match (code, target.downcast::<NativeFunction>(), call.new_target) {
            (Some(code), _, None) => self.call_code(code, call),
            (Some(code), _, Some(new_target)) if code.flags.contains(FunctionFlags::CONSTRUCTOR) => {
                self.construct(code, new_target, call)
            }
            (_, Some(native), new_target) => {
                let is_own = native.realm == self.frame().code.realm && self.is_confident();
                match (native.known.filter(|_| is_own), new_target) {
                    (Some(Known::ArrayConstructor), _)
                        if call.arguments.is_empty() && new_target.is_none_or(|node| node == call.callee) =>
                    {
                        self.new_array(&[], None)
                    }
                    (_, Some(_)) => self.call_unknown(&call),
                    (Some(&known), None) => self.call_known(known, &call, cache),
                    (None, None) => self.call_native(&call),
                }
            }
            _ => self.call_unknown(&call),
        }
    }

    pub(super) fn call_native(&mut self, call: &CallSite) -> Flow<NodeId> {
        self.call_helper(helpers::call_native(), &[&[call.callee, call.this], &call.arguments[..]].concat())
    }

    fn call_code(&mut self, code: Gc<Code>, call: CallSite) -> Flow<NodeId> {
        self.refer_to(Value::from_cell(code));
        if self.should_inline(code) {
            return self.inline(code, call);
        }
        let Some(arity) = direct_arity(code) else { return self.call_entry(&call) };
        if code.direct_entry.get() == 0 {
            code.direct_entry.set(adapters::from_direct(arity));
        }
        let undefined = self.undefined();
        let parameters = (0..arity).map(|index| call.arguments.get(index).copied().unwrap_or(undefined));
        let inputs: Inputs =
            [call.callee, call.this].into_iter().chain(parameters).map(|input| self.boxed(input)).collect();
        self.emit_call(Target::Direct(code.direct_entry.as_ptr().expose_provenance()), &inputs, SCRIPT_CALL)
    }

    fn construct(&mut self, code: Gc<Code>, new_target: NodeId, call: CallSite) -> Flow<NodeId> {
        if code.flags.contains(FunctionFlags::DERIVED) {
            let this = self.graph.immediate(Value::HOLE);
            return self.call_code(code, CallSite { this, ..call });
        }
        let constructor = self.graph.value_of(new_target).and_then(Value::as_object);
        let this = match constructor
            .and_then(|constructor| constructor.cached_construction(self.vm))
            .filter(|known| known.is_settled)
        {
            Some(known) => {
                self.depend_on(known.validity);
                self.new_object(known.instance_shape, &[])?
            }
            None => self.call_giving(TypeSet::OBJECT, helpers::new_instance(), &[new_target])?,
        };
        let result = self.call_code(code, CallSite { this, ..call })?;
        let is_object = self.is_type(result, TypeSet::OBJECT);
        self.if_else((is_object, 0.05), |_| Some(result), |_| Some(this))
    }

    pub(super) fn instance_of(&mut self, value: NodeId, constructor: NodeId, cache: &CallIc) -> Flow<NodeId> {
        let (value, constructor) = (self.boxed(value), self.boxed(constructor));
        let generic =
            |this: &mut Self| this.call_giving(TypeSet::BOOLEAN, helpers::instance_of(), &[value, constructor]);
        self.note_breadth();
        let only_target =
            || Some(cache.targets()).filter(|_| cache.state() == IcState::Monomorphic).map(|targets| targets[0]);
        let Some(function) = self.graph.value_of(constructor).or_else(only_target).and_then(Value::as_callable) else {
            return generic(self);
        };
        let Some(known) = function.construction(self.vm).filter(|known| known.has_ordinary_instances) else {
            return generic(self);
        };
        let fast = |this: &mut Self| {
            let is_function = this.is_value(constructor, function.into());
            this.require(is_function, true, Check::value(ExitReason::WrongCallTarget, function.into(), constructor))?;
            this.depend_on(known.validity);
            let prototype = this.constant(known.prototype.into());
            let answer = this.emit(Op::InheritsFrom, &[value, prototype], Rep::Int32);
            let is_unknown = this.test(Op::IsAnyOf([2; 4]), &[answer]);
            this.require(
                is_unknown,
                false,
                Check::text(ExitReason::WrongShape, "an object that is no proxy").seeing(value),
            )?;
            Some(this.test(Op::IsAnyOf([1; 4]), &[answer]))
        };
        self.speculate(false, fast, generic)
    }

    /// The scope that a callee closed over.
    pub(super) fn scope_of(&mut self, callee: NodeId) -> NodeId {
        match self.graph.value_of(callee).and_then(Value::downcast::<Closure>) {
            Some(closure) => self.constant(closure.scope),
            None => self
                .new_closures
                .get(&callee)
                .map(|&(_, scope)| scope)
                .unwrap_or_else(|| self.load(callee, Field::ClosureScope)),
        }
    }
}
