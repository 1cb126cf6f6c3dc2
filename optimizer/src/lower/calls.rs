//! Calls and polls.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self as clif, Function, InstBuilder, MemFlagsData, Type};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use tackjs_runtime::frames::Frame;
use tackjs_runtime::gc::Kind;
use tackjs_runtime::{Closure, Code, Value, Vm};

use super::{Lowering, signature_of};
use crate::deopt::ExitRecord;
use crate::helpers::{self, Helper};
use crate::ir::{Call, Exit, NodeId, Op, Rep, Target};

/// The stub takes the runtime, three arguments for the helper, the helper, and where to put its result.
const STUB_PARAMETERS: [Type; 6] = [I64; 6];

/// Builds the stub that calls a helper and leaves every register as it was.
pub(crate) fn saving_stub(isa: &OwnedTargetIsa, function: &mut Function, context: &mut FunctionBuilderContext) {
    function.signature = signature_of(CallConv::PreserveAll, &STUB_PARAMETERS, None);
    let mut builder = FunctionBuilder::new(function, context);
    let block = builder.create_block();
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);
    let parameters = builder.block_params(block).to_vec();
    let helper = builder.import_signature(signature_of(isa.default_call_conv(), &[I64; 4], Some(I64)));
    let call = builder.ins().call_indirect(helper, parameters[4], &parameters[..4]);
    let result = builder.inst_results(call)[0];
    builder.ins().store(MemFlagsData::trusted(), result, parameters[5], 0);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
}

impl Lowering<'_> {
    fn call_with(
        &mut self,
        call_conv: CallConv,
        target: clif::Value,
        arguments: &[clif::Value],
        result: Option<Type>,
    ) -> clif::Inst {
        let types: Vec<Type> = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument)).collect();
        let signature = self.signatures.entry(signature_of(call_conv, &types, result));
        let signature = *signature.or_insert_with_key(|signature| self.builder.import_signature(signature.clone()));
        self.builder.ins().call_indirect(signature, target, arguments)
    }

    pub(super) fn call_address(&mut self, target: clif::Value, arguments: &[clif::Value], result: Type) -> clif::Value {
        let call = self.call_with(self.call_conv, target, arguments, Some(result));
        self.builder.inst_results(call)[0]
    }

    fn call_through_stub(&mut self, helper: usize, arguments: &[clif::Value]) -> clif::Value {
        let mut all = vec![self.word(self.addresses.vm as u64)];
        all.extend(arguments);
        all.resize(4, all[0]);
        all.extend([self.word(helper as u64), self.builder.ins().stack_addr(I64, self.stub_result, 0)]);
        let stub = self.word(self.stub as u64);
        self.call_with(CallConv::PreserveAll, stub, &all, None);
        let address = self.builder.ins().stack_addr(I64, self.stub_result, 0);
        self.load(I64, address, 0)
    }

    /// Calls a helper that needs no frame, from a slow path. The arguments are words.
    pub(super) fn call_slow(&mut self, helper: Helper, arguments: &[clif::Value]) -> clif::Value {
        self.call_through_stub(helper.address, arguments)
    }

    /// Makes this the top frame, at a site.
    fn link_frame(&mut self, site: usize) {
        let owner = self.word(site as u64);
        self.store_in_record(offset_of!(Frame, owner), owner);
        let (top, frame) = (self.word((self.addresses.vm + Vm::TOP_FRAME_OFFSET) as u64), self.record_address(0));
        self.store(top, 0, frame);
    }

    fn propagate(&mut self, result: clif::Value) {
        let (has_thrown, throw) =
            (self.builder.ins().icmp_imm_s(IntCC::Equal, result, Value::THROWN.bits() as i64), self.throw_block());
        self.leave_if(has_thrown, true, throw);
    }

    pub(super) fn poll(&mut self, op: Op, exit: Option<Exit>) -> Option<clif::Value> {
        let word = self.load_from_vm(I64, Vm::POLL_WORD_OFFSET);
        let (is_due, helper, site) = match op {
            Op::CheckStack(site) => {
                let stack_pointer = self.builder.ins().get_stack_pointer(I64);
                (self.builder.ins().icmp(IntCC::UnsignedLessThan, stack_pointer, word), helpers::check_stack(), site)
            }
            Op::Poll(site) => (self.builder.ins().icmp_imm_s(IntCC::Equal, word, -1), helpers::poll(), site),
            _ => unreachable!("{op:?} is no poll"),
        };
        let (slow, done) = (self.cold_block(), self.new_block());
        self.branch(is_due, slow, done);
        self.enter(slow);
        self.link_frame(site);
        let compiled = self.word(self.addresses.compiled);
        let result = self.call_slow(helper, &[compiled]);
        self.propagate(result);
        if let Some(exit) = exit {
            let (should_leave, edge) =
                (self.compare_bits(IntCC::Equal, result, Value::TRUE.bits()), self.exit_edge(exit, None));
            self.leave_if(should_leave, true, edge);
        }
        self.jump(done, &[]);
        self.enter(done);
        None
    }

    fn argument(&mut self, id: NodeId) -> clif::Value {
        let value = self.value(id);
        if self.graph[id].rep == Rep::Int32 { self.builder.ins().uextend(I64, value) } else { value }
    }

    /// Puts values on the stack, and gives their address and their count.
    fn list(&mut self, inputs: &[NodeId]) -> [clif::Value; 2] {
        for (index, &input) in inputs.iter().enumerate() {
            let value = self.value(input);
            self.store_in_record(offset_of!(ExitRecord, values) + index * 8, value);
        }
        let record = self.record_address(0);
        [self.builder.ins().iadd_imm_s(record, offset_of!(ExitRecord, values) as i64), self.word(inputs.len() as u64)]
    }

    /// The entry of any value: its code's if it is a closure.
    fn entry_of(&mut self, id: NodeId) -> clif::Value {
        let (callee, other, (done, entry)) = (self.value(id), self.new_block(), self.join_block(I64));
        self.leave_unless_cell(callee, self.graph[id].types, other);
        let is_closure = self.compare_kind(callee, IntCC::Equal, Kind::Closure);
        self.leave_if(is_closure, false, other);
        let code = self.load(I64, callee, Closure::CODE_OFFSET);
        let own = self.load(I64, code, Code::ENTRY_OFFSET);
        self.jump(done, &[own]);
        self.enter(other);
        let helper = self.word(helpers::call_other as *const () as usize as u64);
        self.jump(done, &[helper]);
        self.enter(done);
        entry
    }

    pub(super) fn call(&mut self, call: Call, inputs: &[NodeId]) -> clif::Value {
        self.link_frame(call.site);
        let result = match call.target {
            Target::Helper { address, .. } if call.is_rare => {
                let arguments: Vec<clif::Value> = inputs.iter().map(|&input| self.argument(input)).collect();
                self.call_through_stub(address, &arguments)
            }
            Target::Helper { address, fixed, has_list, .. } => {
                let (fixed, listed) = inputs.split_at(fixed.into());
                let list = has_list.then(|| self.list(listed));
                let mut arguments = vec![self.word(self.addresses.vm as u64)];
                arguments.extend(fixed.iter().map(|&input| self.argument(input)));
                arguments.extend(list.into_iter().flatten());
                let target = self.word(address as u64);
                self.call_address(target, &arguments, I64)
            }
            Target::Entry | Target::Forward => {
                let entry = self.entry_of(inputs[0]);
                let [list, count] = if call.target == Target::Entry {
                    self.list(&inputs[3..])
                } else {
                    [self.argument(inputs[4]), self.argument(inputs[3])]
                };
                let arguments = [
                    self.word(self.addresses.vm as u64),
                    self.value(inputs[0]),
                    self.value(inputs[1]),
                    count,
                    list,
                    self.value(inputs[2]),
                ];
                self.call_address(entry, &arguments, I64)
            }
            Target::Direct(entry) => {
                let arguments: Vec<clif::Value> = inputs.iter().map(|&input| self.value(input)).collect();
                let entry = self.word(entry as u64);
                let target = self.load(I64, entry, 0);
                self.call_address(target, &arguments, I64)
            }
        };
        if call.propagates {
            self.propagate(result);
        }
        result
    }

    pub(super) fn call_math(&mut self, address: usize, inputs: &[NodeId]) -> clif::Value {
        let arguments: Vec<clif::Value> = inputs.iter().map(|&input| self.value(input)).collect();
        let target = self.word(address as u64);
        self.call_address(target, &arguments, F64)
    }
}
