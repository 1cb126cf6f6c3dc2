//! The dispatch loop.
//!
//! Every handler obeys these rules:
//! - It stores `pc` in the frame before anything that can throw, call, or report an event. `attempt!` does both.
//! - It reads all of its operands before it writes its result, and writes nothing if it throws.
//! - Its fast path records nothing but branch counts; whatever leaves the fast path records what it met.
//! - A call to an interpreted function only pushes a frame, and its return pops one.

use tackjs_bytecode::{Comparison, Opcode, Reg, op};
use tackjs_runtime::frames::OsrEntry;
use tackjs_runtime::ic::FeedbackPtr;
use tackjs_runtime::ops::{BinaryOp, UnaryOp};
use tackjs_runtime::{
    Array, Closure, Coroutine, FunctionFlags, JsResult, Object, Scope, Thrown, Value, ValueArray, Vm, language,
};

use crate::entry::{charge_call, prepare_call, visit_loop};
use crate::frame::{Activation, FramePtr};
use crate::operations::{self, scope_at};

/// Runs the top frame, starting in `compiled` if there is any, until a frame returns to native code.
#[inline(never)]
pub(crate) fn run(vm: &Vm, mut frame: FramePtr, mut compiled: Option<OsrEntry>) -> JsResult<Value> {
    'resume: loop {
        // Leaves the current frame with a result. Unless that ends this run, gives where the caller goes on.
        macro_rules! leave {
            ($result:expr) => {{
                let (mut result, head): (Value, _) = ($result, frame.head());
                if head.return_pc.is_null() {
                    return Ok(result);
                }
                if head.is_construct && !result.is_object() {
                    result = frame.get(Reg::THIS);
                }
                frame = frame.pop(vm);
                frame.set(head.result.out(), result);
                head.return_pc
            }};
        }

        if let Some(entry) = compiled.take() {
            vm.stats.osr_entries.add(1);
            // SAFETY: the code was compiled for this frame's function and instruction. If it gives the hole, it
            // has made an interpreted frame the top one.
            unsafe {
                match entry(frame.head()) {
                    Value::HOLE => frame = FramePtr::from_head(vm.top_frame().cast_mut().cast()),
                    Value::THROWN => frame = operations::unwind(vm, frame, false).ok_or_else(Thrown::pending)?,
                    result => {
                        let pc = leave!(result);
                        frame.head().pc = pc;
                    }
                }
                vm.set_top_frame(&frame.head().link);
            }
        }
        let mut pc = frame.head().pc;
        let mut feedback = frame.code().feedback.get();

        'run: loop {
            macro_rules! operands {
                ($name:ident) => {
                    // SAFETY: `pc` is at an instruction with this opcode, in code that the frame keeps alive.
                    unsafe { op::$name::read(pc) }
                };
            }
            macro_rules! attempt {
                ($action:expr) => {{
                    frame.head().pc = pc;
                    match $action {
                        Ok(value) => value,
                        Err(Thrown { .. }) => break 'run,
                    }
                }};
            }
            // A handler that goes on to the next instruction.
            macro_rules! step {
                ($name:ident, |$o:ident| $body:expr) => {{
                    let $o = operands!($name);
                    $body;
                    pc = pc.wrapping_add($o.size());
                }};
            }
            // A handler that writes `dst` and goes on.
            macro_rules! produce {
                ($name:ident, |$o:ident| $value:expr) => {
                    step!($name, |$o| {
                        let value = $value;
                        frame.set($o.dst, value.into())
                    })
                };
            }
            macro_rules! binary {
                ($name:ident, $op:ident, $right:expr) => {
                    produce!($name, |o| {
                        let (left, right) = (frame.get(o.left), $right(o.right));
                        match operations::on_numbers(BinaryOp::$op, left, right, feedback, o.site) {
                            Some(result) => result,
                            None => attempt!(operations::binary(vm, BinaryOp::$op, left, right, feedback, o.site)),
                        }
                    })
                };
            }
            macro_rules! unary {
                ($name:ident) => {
                    produce!($name, |o| {
                        let value = frame.get(o.src);
                        let (op, right) = UnaryOp::$name.as_binary().unwrap_or((BinaryOp::Mul, 1));
                        match operations::on_numbers(op, value, Value::int32(right), feedback, o.site) {
                            Some(result) => result,
                            None => attempt!(operations::unary(vm, UnaryOp::$name, value, feedback, o.site)),
                        }
                    })
                };
            }
            macro_rules! compare {
                ($comparison:expr, $left:expr, $right:expr, $site:expr) => {{
                    let (left, right) = ($left, $right);
                    match operations::compare_int32($comparison, left, right) {
                        Some(result) => result,
                        None => attempt!(operations::compare(vm, $comparison, left, right, feedback, $site)),
                    }
                }};
            }
            macro_rules! branch {
                ($name:ident, |$o:ident| $jumps:expr) => {{
                    let $o = operands!($name);
                    if $jumps {
                        feedback.count(FeedbackPtr::outcomes_of($o.site), 1);
                        pc = pc.wrapping_offset($o.target.0 as isize);
                    } else {
                        feedback.count(FeedbackPtr::outcomes_of($o.site), 0);
                        pc = pc.wrapping_add($o.size());
                    }
                }};
            }
            macro_rules! branch_on {
                ($name:ident, $comparison:ident, $right:expr) => {
                    branch!($name, |o| {
                        let site = FeedbackPtr::operands_of(o.site);
                        compare!(Comparison::$comparison, frame.get(o.left), $right(o.right), site) == o.when
                    })
                };
            }
            // Pushes a frame for the closure and goes on in it, unless it has compiled code.
            macro_rules! enter {
                ($o:ident, $activation:expr, $arguments:expr, $is_construct:expr) => {{
                    let activation: Activation = $activation;
                    let callee = activation.callee;
                    if charge_call(vm, callee) || (!callee.code.is_compiled() && attempt!(prepare_call(vm, callee))) {
                        frame = attempt!(FramePtr::push(vm, activation, $arguments));
                        frame.return_to(pc.wrapping_add($o.size()), $o.dst.reg());
                        frame.head().is_construct = $is_construct;
                        (pc, feedback) = (callee.code.first_instruction.get(), callee.code.feedback.get());
                        continue 'run;
                    }
                }};
            }
            macro_rules! call {
                ($name:ident, |$o:ident| $this:expr) => {
                    produce!($name, |$o| {
                        let (target, this) = (frame.get($o.callee), $this);
                        frame.head().pc = pc;
                        feedback.call($o.site).record(vm, target);
                        if let Some(callee) = target.downcast::<Closure>() {
                            let activation = Activation { callee, this, new_target: Value::UNDEFINED };
                            enter!($o, activation, frame.values($o.arguments), false);
                        }
                        let cache = feedback.call($o.site);
                        attempt!(
                            frame.with_values(vm, $o.arguments, |arguments| cache.call(vm, target, this, arguments))
                        )
                    })
                };
            }
            let register = move |reg: Reg| frame.get(reg);

            // SAFETY: `pc` is always at the start of an instruction.
            match unsafe { pc.cast::<Opcode>().read() } {
                Opcode::Move => produce!(Move, |o| frame.get(o.src)),
                Opcode::LoadInt => produce!(LoadInt, |o| Value::int32(o.value)),
                Opcode::LoadSpecial => produce!(LoadSpecial, |o| Value::special(o.value)),
                Opcode::LoadConstant => produce!(LoadConstant, |o| frame.constant(o.constant)),

                Opcode::Add => binary!(Add, Add, register),
                Opcode::Sub => binary!(Sub, Sub, register),
                Opcode::Mul => binary!(Mul, Mul, register),
                Opcode::Div => binary!(Div, Div, register),
                Opcode::Mod => binary!(Mod, Mod, register),
                Opcode::Pow => binary!(Pow, Pow, register),
                Opcode::BitAnd => binary!(BitAnd, BitAnd, register),
                Opcode::BitOr => binary!(BitOr, BitOr, register),
                Opcode::BitXor => binary!(BitXor, BitXor, register),
                Opcode::Shl => binary!(Shl, Shl, register),
                Opcode::Sar => binary!(Sar, Sar, register),
                Opcode::Shr => binary!(Shr, Shr, register),
                Opcode::AddInt => binary!(AddInt, Add, Value::int32),
                Opcode::SubInt => binary!(SubInt, Sub, Value::int32),
                Opcode::MulInt => binary!(MulInt, Mul, Value::int32),
                Opcode::ModInt => binary!(ModInt, Mod, Value::int32),
                Opcode::BitAndInt => binary!(BitAndInt, BitAnd, Value::int32),
                Opcode::BitOrInt => binary!(BitOrInt, BitOr, Value::int32),
                Opcode::ShlInt => binary!(ShlInt, Shl, Value::int32),
                Opcode::SarInt => binary!(SarInt, Sar, Value::int32),
                Opcode::ShrInt => binary!(ShrInt, Shr, Value::int32),
                Opcode::Negate => unary!(Negate),
                Opcode::BitNot => unary!(BitNot),
                Opcode::Increment => unary!(Increment),
                Opcode::Decrement => unary!(Decrement),
                Opcode::ToNumber => unary!(ToNumber),
                Opcode::ToNumeric => unary!(ToNumeric),
                Opcode::ToString => produce!(ToString, |o| {
                    feedback.record_values(o.site, frame.get(o.src), frame.get(o.src));
                    attempt!(frame.get(o.src).to_string(vm))
                }),
                Opcode::ToKey => produce!(ToKey, |o| match frame.get(o.src) {
                    key if key.is_int32() => key,
                    key => {
                        feedback.record_values(o.site, key, key);
                        attempt!(key.to_stable_key(vm, frame.get(o.object)))
                    }
                }),
                Opcode::Concat => {
                    produce!(Concat, |o| attempt!(frame.with_values(vm, o.parts, |parts| vm.concat_all(parts))))
                }
                Opcode::Not => produce!(Not, |o| !operations::is_truthy(frame.get(o.src), feedback, o.site)),
                Opcode::TypeOf => produce!(TypeOf, |o| frame.get(o.src).type_name(vm)),
                Opcode::Compare => {
                    produce!(Compare, |o| compare!(o.comparison, frame.get(o.left), frame.get(o.right), o.site)
                        == o.when);
                }
                Opcode::InstanceOf => produce!(InstanceOf, |o| attempt!({
                    feedback.call(o.site).record(vm, frame.get(o.constructor));
                    frame.get(o.value).instance_of(vm, frame.get(o.constructor))
                })),

                Opcode::Goto => pc = pc.wrapping_offset(operands!(Goto).target.0 as isize),
                Opcode::Loop => {
                    let (o, code) = (operands!(Loop), frame.code());
                    let header = pc.wrapping_offset(o.target.0 as isize);
                    feedback.count(o.site, 0);
                    code.budget.set(code.budget.get() - 1);
                    if code.budget.get() < 0 || vm.wants_poll() {
                        compiled = attempt!(visit_loop(vm, frame, code.offset_of(header)));
                        frame.head().pc = header;
                        continue 'resume;
                    }
                    pc = header;
                }
                Opcode::JumpIfTruthy => branch!(JumpIfTruthy, |o| {
                    operations::is_truthy(frame.get(o.value), feedback, FeedbackPtr::operands_of(o.site)) == o.when
                }),
                Opcode::JumpIfNullish => branch!(JumpIfNullish, |o| frame.get(o.value).is_nullish() == o.when),
                Opcode::JumpIfSpecial => {
                    branch!(JumpIfSpecial, |o| (frame.get(o.value) == Value::special(o.special)) == o.when);
                }
                Opcode::JumpIfType => branch!(JumpIfType, |o| frame.get(o.value).passes(vm, o.test) == o.when),
                Opcode::JumpIfLess => branch_on!(JumpIfLess, Less, register),
                Opcode::JumpIfLessEqual => branch_on!(JumpIfLessEqual, LessEqual, register),
                Opcode::JumpIfGreater => branch_on!(JumpIfGreater, Greater, register),
                Opcode::JumpIfGreaterEqual => branch_on!(JumpIfGreaterEqual, GreaterEqual, register),
                Opcode::JumpIfEqual => branch_on!(JumpIfEqual, Equal, register),
                Opcode::JumpIfStrictEqual => branch_on!(JumpIfStrictEqual, StrictEqual, register),
                Opcode::JumpIfLessInt => branch_on!(JumpIfLessInt, Less, Value::int32),
                Opcode::JumpIfLessEqualInt => branch_on!(JumpIfLessEqualInt, LessEqual, Value::int32),
                Opcode::JumpIfGreaterInt => branch_on!(JumpIfGreaterInt, Greater, Value::int32),
                Opcode::JumpIfGreaterEqualInt => branch_on!(JumpIfGreaterEqualInt, GreaterEqual, Value::int32),
                Opcode::JumpIfEqualInt => branch_on!(JumpIfEqualInt, Equal, Value::int32),
                Opcode::JumpIfStrictEqualInt => branch_on!(JumpIfStrictEqualInt, StrictEqual, Value::int32),
                Opcode::JumpIfString => {
                    branch!(JumpIfString, |o| frame.constant(o.right).strict_equals(vm, frame.get(o.left)) == o.when);
                }
                Opcode::Switch => {
                    let (o, code) = (operands!(Switch), frame.code());
                    let table = &code.bytecode().switch_tables[o.table.0 as usize];
                    let entry = frame.get(o.value).switch_key().map(|key| key.wrapping_sub(table.low) as u32 as usize);
                    let entry = entry.filter(|&entry| entry < table.targets.len());
                    feedback.count(o.site, entry.map_or(0, |entry| entry + 1));
                    pc = pc.wrapping_offset(entry.map_or(o.size() as isize, |entry| table.targets[entry].0 as isize));
                }

                Opcode::NewScope => produce!(NewScope, |o| {
                    Value::from_cell(Scope::new(vm, frame.get(o.parent), o.slot_count, o.undefined_count))
                }),
                Opcode::CopyScope => {
                    produce!(CopyScope, |o| Value::from_cell(scope_at(frame.get(o.scope), 0).copy(vm)))
                }
                Opcode::GetScoped => produce!(GetScoped, |o| scope_at(frame.get(o.scope), o.depth).get(o.slot)),
                Opcode::GetScopedChecked => produce!(GetScopedChecked, |o| {
                    match scope_at(frame.get(o.scope), o.depth).get(o.slot) {
                        Value::HOLE => attempt!(Err(vm.uninitialized(frame.name(o.name)))),
                        value => value,
                    }
                }),
                Opcode::SetScoped => {
                    step!(SetScoped, |o| scope_at(frame.get(o.scope), o.depth).set(vm, o.slot, frame.get(o.value)))
                }
                Opcode::CheckInitialized => step!(CheckInitialized, |o| if frame.get(o.value).is_hole() {
                    attempt!(Err(vm.uninitialized(frame.name(o.name))))
                }),
                Opcode::GetGlobal => produce!(GetGlobal, |o| match feedback.property(o.site).try_get_global() {
                    Some(value) => value,
                    None => attempt!(feedback.property(o.site).get_global(vm, frame.name(o.name), o.for_typeof)),
                }),
                Opcode::SetGlobal => step!(SetGlobal, |o| {
                    let (cache, value) = (feedback.property(o.site), frame.get(o.value));
                    if !cache.try_set_global(vm, value) {
                        attempt!(cache.set_global(vm, frame.name(o.name), value, o.strict));
                    }
                }),

                Opcode::GetProperty => produce!(GetProperty, |o| {
                    let (cache, object) = (feedback.property(o.site), frame.get(o.object));
                    match cache.try_get(object) {
                        Some(value) => value,
                        None => attempt!(cache.get(vm, object, frame.name(o.name), object)),
                    }
                }),
                Opcode::GetSuper => produce!(GetSuper, |o| {
                    attempt!(feedback.property(o.site).get(
                        vm,
                        frame.get(o.object),
                        frame.name(o.name),
                        frame.get(o.this)
                    ))
                }),
                Opcode::SetProperty => step!(SetProperty, |o| {
                    let (cache, object, value) = (feedback.property(o.site), frame.get(o.object), frame.get(o.value));
                    if !cache.try_set(vm, object, value) {
                        attempt!(cache.set(vm, object, frame.name(o.name), value, o.strict));
                    }
                }),
                Opcode::DefineProperty => step!(DefineProperty, |o| {
                    attempt!(feedback.property(o.site).define(
                        vm,
                        frame.get(o.object),
                        frame.name(o.name),
                        frame.get(o.value)
                    ))
                }),
                Opcode::GetKeyed => produce!(GetKeyed, |o| {
                    let (cache, object, key) = (feedback.keyed(o.site), frame.get(o.object), frame.get(o.key));
                    match cache.try_get(object, key) {
                        Some(value) => value,
                        None => attempt!(cache.get(vm, object, key)),
                    }
                }),
                Opcode::SetKeyed => step!(SetKeyed, |o| {
                    let (cache, object, key) = (feedback.keyed(o.site), frame.get(o.object), frame.get(o.key));
                    if !cache.try_set(vm, object, key, frame.get(o.value)) {
                        attempt!(cache.set(vm, object, key, frame.get(o.value), o.strict));
                    }
                }),
                Opcode::DefineKeyed => step!(DefineKeyed, |o| {
                    attempt!(feedback.keyed(o.site).define(
                        vm,
                        frame.get(o.object),
                        frame.get(o.key),
                        frame.get(o.value)
                    ))
                }),
                Opcode::HasKeyed => {
                    produce!(HasKeyed, |o| attempt!(feedback.keyed(o.site).has(
                        vm,
                        frame.get(o.object),
                        frame.get(o.key)
                    )));
                }
                Opcode::GetPrototype => {
                    produce!(GetPrototype, |o| feedback.literal(o.site).prototype_of(vm, frame.get(o.object)))
                }

                Opcode::NewObject => produce!(NewObject, |o| {
                    let cache = feedback.literal(o.site);
                    let shape =
                        cache.shape().unwrap_or_else(|| cache.learn_shape(vm, frame.constant(o.keys), o.capacity));
                    Object::with_values(vm, shape, frame.values(o.values))
                }),
                Opcode::NewArray => produce!(NewArray, |o| {
                    frame.with_values(vm, o.values, |values| feedback.literal(o.site).new_array(vm, values))
                }),
                Opcode::NewArrayOf => produce!(NewArrayOf, |o| Array::from_constant(vm, frame.constant(o.list))),
                Opcode::Append => {
                    step!(Append, |o| attempt!(Array::append_to(vm, frame.get(o.array), frame.get(o.value))))
                }
                Opcode::NewClosure => produce!(NewClosure, |o| {
                    Closure::new(vm, frame.code().inner_function(vm, o.function), frame.get(o.scope)).object()
                }),

                Opcode::Call => call!(Call, |o| frame.get(o.this)),
                Opcode::CallPlain => call!(CallPlain, |o| Value::UNDEFINED),
                Opcode::CallForwarding => produce!(CallForwarding, |o| {
                    let (target, this) = (frame.get(o.callee), frame.get(o.this));
                    frame.head().pc = pc;
                    feedback.call(o.site).record(vm, target);
                    if let Some(callee) = target.downcast::<Closure>() {
                        let activation = Activation { callee, this, new_target: Value::UNDEFINED };
                        enter!(o, activation, frame.arguments().iter().copied(), false);
                    }
                    attempt!(vm.call(target, this, frame.arguments()))
                }),
                Opcode::Construct => produce!(Construct, |o| {
                    let (target, new_target) = (frame.get(o.callee), frame.get(o.new_target));
                    frame.head().pc = pc;
                    feedback.call(o.site).record(vm, target);
                    let callee = target
                        .downcast::<Closure>()
                        .filter(|callee| callee.code.flags.contains(FunctionFlags::CONSTRUCTOR));
                    match callee.zip(new_target.as_object()) {
                        Some((callee, constructor)) => {
                            let this = attempt!(callee.new_receiver(vm, constructor));
                            enter!(o, Activation { callee, this, new_target }, frame.values(o.arguments), true);
                            let invoke = |arguments: &[Value]| callee.invoke(vm, this, arguments, new_target);
                            Some(attempt!(frame.with_values(vm, o.arguments, invoke)))
                                .filter(|result| result.is_object())
                                .unwrap_or(this)
                        }
                        None => attempt!(
                            frame.with_values(vm, o.arguments, |values| vm.construct(target, values, new_target))
                        )
                        .into(),
                    }
                }),
                Opcode::CallRuntime => {
                    produce!(CallRuntime, |o| {
                        attempt!(frame.with_values(vm, o.arguments, |arguments| language::call_runtime(
                            vm, o.function, arguments
                        )))
                    })
                }
                Opcode::Return => {
                    pc = leave!(frame.get(operands!(Return).value));
                    feedback = frame.code().feedback.get();
                }
                Opcode::CoerceThis => produce!(CoerceThis, |o| match frame.get(o.src) {
                    this if this.is_object() => this,
                    this => {
                        feedback.record_values(o.site, this, this);
                        this.coerce_this(vm)
                    }
                }),

                Opcode::ArgumentCount => produce!(ArgumentCount, |o| frame.arguments().len()),
                Opcode::JumpUnlessArgument => branch!(JumpUnlessArgument, |o| {
                    frame.get(o.index).as_int32().is_none_or(|index| index as usize >= frame.arguments().len())
                }),
                Opcode::GetArgument => {
                    produce!(GetArgument, |o| frame.arguments()[frame.get(o.index).as_int32().unwrap_or(0) as usize]);
                }
                Opcode::NewRest => {
                    produce!(NewRest, |o| Array::new(vm, frame.arguments().get(o.start.into()..).unwrap_or(&[])))
                }
                Opcode::NewArguments => produce!(NewArguments, |o| {
                    attempt!(Object::new_arguments(vm, frame.arguments(), o.sloppy.then(|| frame.get(o.callee))))
                }),

                Opcode::ForInPrepare => produce!(ForInPrepare, |o| {
                    Value::from_cell::<ValueArray>(attempt!(
                        frame.get(o.object).to_object(vm).and_then(|object| object.for_in_keys(vm))
                    ))
                }),
                Opcode::ForInNext => {
                    produce!(ForInNext, |o| attempt!(vm.for_in_next(
                        frame.get(o.object),
                        frame.get(o.keys),
                        frame.get(o.index)
                    )));
                }

                Opcode::Throw => {
                    let (o, code) = (operands!(Throw), frame.code());
                    let value = frame.get(o.value);
                    attempt!(Err(if o.rethrow {
                        vm.throw(value)
                    } else {
                        vm.throw_at(value, code, code.offset_of(pc))
                    }))
                }
                Opcode::Catch => produce!(Catch, |o| {
                    feedback.count(o.site, 0);
                    attempt!(vm.catch(Thrown::pending()))
                }),

                Opcode::Suspend => {
                    let o = operands!(Suspend);
                    Coroutine::of(frame.get(o.generator)).suspend(vm, frame.code().offset_of(pc), frame.registers());
                    pc = leave!(frame.get(o.value));
                    feedback = frame.code().feedback.get();
                }
                Opcode::ResumeMode => produce!(ResumeMode, |o| Coroutine::of(frame.get(o.generator)).mode.get() as i32),
            }
        }
        frame = operations::unwind(vm, frame, true).ok_or_else(Thrown::pending)?;
    }
}
