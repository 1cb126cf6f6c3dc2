//! Translates the graph into Cranelift's IR.
//!
//! Constants are made at each use, and a condition is expanded into branches where it is tested, so neither takes a
//! register. Slow paths call through one stub that saves every register, so they cost the fast path nothing.

mod arithmetic;
mod calls;
mod conditions;
mod exits;
mod memory;
mod values;

use std::mem::offset_of;

pub(crate) use calls::saving_stub;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    self as clif, AbiParam, BlockArg, Function, InstBuilder, InstructionData, JumpTableData, MemFlagsData, StackSlot,
    StackSlotData, StackSlotKind, Type,
};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;
use tackjs_bytecode::Reg;
use tackjs_runtime::frames::{Frame, InterpreterFrame};
use tackjs_runtime::{Value, Vm};

use crate::deopt::{ExitRecord, ValueSource};
use crate::ir::{BlockId, Graph, NodeId, Op, Parameter, Rep, Signature, StateId, Terminator};

/// The addresses that every compilation builds in.
#[derive(Clone, Copy)]
pub(crate) struct Addresses {
    vm: usize,
    megamorphic_loads: usize,
    pub(crate) compiled: u64,
}

impl Addresses {
    pub(crate) fn new(vm: &Vm, compiled: u64) -> Addresses {
        Addresses {
            vm: std::ptr::from_ref(vm).expose_provenance(),
            megamorphic_loads: vm.megamorphic_loads(),
            compiled,
        }
    }
}

struct Lowering<'a> {
    graph: &'a Graph,
    builder: FunctionBuilder<'a>,
    addresses: Addresses,
    stub: usize,
    call_conv: CallConv,
    values: Vec<Option<clif::Value>>,
    /// For a condition, whether something other than a branch or a guard uses it.
    is_used_as_value: Vec<bool>,
    blocks: Vec<clif::Block>,
    is_cold: bool,
    /// How often blocks run, for their layout. A block without an entry is likelier than any of the graph's.
    frequencies: FxHashMap<clif::Block, f32>,
    /// For a double, whether it can be a NaN with any payload.
    may_be_impure: Vec<bool>,
    entry_values: Vec<clif::Value>,
    /// An `ExitRecord`, whose values also hold the lists of calls.
    record: StackSlot,
    /// Where the saving stub puts a helper's result.
    stub_result: StackSlot,
    signatures: FxHashMap<clif::Signature, clif::SigRef>,
    exit_blocks: FxHashMap<StateId, clif::Block>,
    /// Cold blocks of one jump, which are filled at the end.
    exit_edges: Vec<(clif::Block, crate::ir::Exit, Option<NodeId>)>,
    throw_block: Option<clif::Block>,
}

fn type_of(rep: Rep) -> Type {
    match rep {
        Rep::Int32 => I32,
        Rep::Float64 => F64,
        Rep::Bool => I8,
        Rep::Tagged | Rep::Word | Rep::None => I64,
    }
}

fn signature_of(call_conv: CallConv, parameters: &[Type], result: Option<Type>) -> clif::Signature {
    let (params, returns) =
        (parameters.iter().copied().map(AbiParam::new).collect(), result.map(AbiParam::new).into_iter().collect());
    clif::Signature { params, returns, call_conv }
}

/// Fills `function`, and gives the table of exits.
pub(crate) fn lower(
    graph: &Graph,
    addresses: Addresses,
    stub: usize,
    isa: &OwnedTargetIsa,
    function: &mut Function,
    context: &mut FunctionBuilderContext,
) -> Vec<Box<[ValueSource]>> {
    let parameter_count = match graph.signature {
        Signature::General => 6,
        Signature::Direct(arity) => 2 + arity,
        Signature::Osr => 1,
    };
    function.signature = signature_of(isa.default_call_conv(), &vec![I64; parameter_count], Some(I64));
    let mut builder = FunctionBuilder::new(function, context);
    let mut slot = |bytes: usize| {
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3))
    };
    let (record, stub_result) = (slot(size_of::<ExitRecord>()), slot(8));
    let blocks: Vec<clif::Block> = graph.blocks.iter().map(|_| builder.create_block()).collect();
    let frequencies = blocks.iter().copied().zip(graph.blocks.iter().map(|block| block.frequency)).collect();
    let mut lowering = Lowering {
        graph,
        builder,
        addresses,
        stub,
        call_conv: isa.default_call_conv(),
        values: vec![None; graph.nodes.len()],
        is_used_as_value: conditions::used_as_values(graph),
        blocks,
        is_cold: false,
        frequencies,
        may_be_impure: values::impure_doubles(graph),
        entry_values: Vec::new(),
        record,
        stub_result,
        signatures: FxHashMap::default(),
        exit_blocks: FxHashMap::default(),
        exit_edges: Vec::new(),
        throw_block: None,
    };
    lowering.lower_blocks();
    let exits = lowering.finish_exits();
    lowering.builder.seal_all_blocks();
    lowering.builder.finalize(isa.frontend_config());
    exits
}

impl Lowering<'_> {
    fn lower_blocks(&mut self) {
        let graph = self.graph;
        for &block in &graph.order {
            if graph[block].is_cold() {
                self.builder.set_cold_block(self.blocks[block.index()]);
            }
            for &phi in &graph[block].phis {
                self.values[phi.index()] =
                    Some(self.builder.append_block_param(self.blocks[block.index()], type_of(graph[phi].rep)));
            }
        }
        for (position, &block) in graph.order.iter().enumerate() {
            self.is_cold = graph[block].is_cold();
            self.enter(self.blocks[block.index()]);
            if position == 0 {
                self.prologue();
            }
            for &id in &graph[block].nodes {
                self.values[id.index()] = self.lower_node(id);
            }
            self.lower_end(block);
        }
    }

    fn prologue(&mut self) {
        let entry = self.builder.current_block().expect("the entry block has been entered");
        self.builder.append_block_params_for_function_params(entry);
        self.entry_values = self.builder.block_params(entry).to_vec();
        let caller = match self.graph.signature {
            Signature::Osr => {
                // The compiled frame stands in for the interpreted one.
                self.store_in_record(offset_of!(ExitRecord, entry_pointer), self.entry_values[0]);
                self.load(I64, self.entry_values[0], offset_of!(Frame, caller))
            }
            Signature::General => {
                self.store_in_record(offset_of!(ExitRecord, argument_count), self.entry_values[3]);
                self.store_in_record(offset_of!(ExitRecord, entry_pointer), self.entry_values[4]);
                self.load_from_vm(I64, Vm::TOP_FRAME_OFFSET)
            }
            Signature::Direct(_) => self.load_from_vm(I64, Vm::TOP_FRAME_OFFSET),
        };
        self.store_in_record(offset_of!(Frame, caller), caller);
    }

    fn parameter(&mut self, parameter: Parameter) -> clif::Value {
        static UNDEFINED: Value = Value::UNDEFINED;
        let entry = self.entry_values.clone();
        let position = |reg: Reg| reg.index() - Reg::FIRST_PARAMETER.index();
        match (self.graph.signature, parameter) {
            (Signature::Osr, Parameter::Register(reg)) => {
                self.load(I64, entry[0], size_of::<InterpreterFrame>() + reg.index() * 8)
            }
            (Signature::Osr, Parameter::ArgumentCount | Parameter::Arguments) => {
                let frame = self.load_from_record(I64, offset_of!(ExitRecord, entry_pointer));
                match parameter {
                    Parameter::Arguments => self.load(I64, frame, offset_of!(InterpreterFrame, arguments)),
                    _ => self.load(I32, frame, offset_of!(InterpreterFrame, argument_count)),
                }
            }
            (_, Parameter::Arguments) => self.load_from_record(I64, offset_of!(ExitRecord, entry_pointer)),
            (_, Parameter::ArgumentCount) => {
                let count = self.load_from_record(I64, offset_of!(ExitRecord, argument_count));
                self.builder.ins().ireduce(I32, count)
            }
            (Signature::Direct(_), Parameter::Register(reg)) => {
                entry[if reg <= Reg::THIS { reg.index() } else { 2 + position(reg) }]
            }
            (Signature::General, Parameter::Register(Reg::CALLEE)) => entry[1],
            (Signature::General, Parameter::Register(Reg::THIS)) => entry[2],
            (Signature::General, Parameter::Register(Reg::NEW_TARGET)) => entry[5],
            (Signature::General, Parameter::Register(reg)) => {
                let is_passed =
                    self.builder.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, entry[3], position(reg) as i64);
                let passed = self.builder.ins().iadd_imm_s(entry[4], position(reg) as i64 * 8);
                let missing = self.word(std::ptr::from_ref(&UNDEFINED).expose_provenance() as u64);
                let address = self.builder.ins().select(is_passed, passed, missing);
                self.load(I64, address, 0)
            }
        }
    }

    fn lower_node(&mut self, id: NodeId) -> Option<clif::Value> {
        let node = &self.graph[id];
        match node.op {
            _ if node.rep == Rep::Bool => self.is_used_as_value[id.index()].then(|| self.materialize(id)),
            Op::Parameter(parameter) => Some(self.parameter(parameter)),
            Op::Guard(when) => {
                let seen = node.inputs.get(1).copied();
                let (pass, fail) = (self.new_block(), self.exit_edge(node.exit.expect("a guard has an exit"), seen));
                if when {
                    self.branch_on(node.inputs[0], pass, fail)
                } else {
                    self.branch_on(node.inputs[0], fail, pass)
                };
                self.enter(pass);
                None
            }
            Op::CheckStack(_) | Op::Poll(_) => self.poll(node.op, node.exit),
            Op::Call(call) => Some(self.call(call, &node.inputs)),
            Op::CallMath(address) => Some(self.call_math(address, &node.inputs)),
            Op::Box
            | Op::UnboxInt32
            | Op::ToFloat64(_)
            | Op::TruncateTagged(_)
            | Op::TruncateFloat64
            | Op::Int32ToFloat64
            | Op::Uint32ToFloat64
            | Op::ExactInt32
            | Op::ClampToByte
            | Op::KindHolding => Some(self.convert(node)),
            Op::Wrapping(_)
            | Op::Exact(_)
            | Op::Float(_)
            | Op::FloatFunction(_)
            | Op::Min
            | Op::Max
            | Op::CountLeadingZeros => Some(self.arithmetic(node)),
            _ => self.access_memory(node),
        }
    }

    fn lower_end(&mut self, block: BlockId) {
        let graph = self.graph;
        match &graph[block].end {
            Terminator::Jump(target) => {
                let position = graph[*target]
                    .predecessors
                    .iter()
                    .position(|&from| from == block)
                    .expect("edges are listed at both ends");
                let values: Vec<clif::Value> =
                    graph[*target].phis.iter().map(|&phi| self.value(graph[phi].inputs[position])).collect();
                self.jump(self.blocks[target.index()], &values);
            }
            Terminator::Branch { condition, if_true, if_false } => {
                self.branch_on(*condition, self.blocks[if_true.index()], self.blocks[if_false.index()]);
            }
            Terminator::Switch { index, targets } => {
                let index = self.value(*index);
                let mut calls: Vec<_> = targets
                    .iter()
                    .map(|target| self.builder.func.dfg.block_call(self.blocks[target.index()], &[]))
                    .collect();
                let default = calls.pop().expect("a switch has a default");
                let table = self.builder.create_jump_table(JumpTableData::new(default, &calls));
                self.builder.ins().br_table(index, table);
            }
            Terminator::Return(value) => {
                let value = self.value(*value);
                self.builder.ins().return_(&[value]);
            }
            Terminator::Exit(exit) => {
                let edge = self.exit_edge(*exit, None);
                self.jump(edge, &[]);
            }
        }
    }

    fn value(&mut self, id: NodeId) -> clif::Value {
        match (self.graph[id].op, self.graph[id].rep) {
            (Op::Constant(bits), Rep::Float64) => self.builder.ins().f64const(f64::from_bits(bits)),
            (Op::Constant(bits), rep) => self.builder.ins().iconst(type_of(rep), bits as i64),
            _ => self.values[id.index()].expect("a definition comes before its uses"),
        }
    }

    fn word(&mut self, bits: u64) -> clif::Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    fn int32(&mut self, number: i32) -> clif::Value {
        self.builder.ins().iconst(I32, i64::from(number as u32))
    }

    fn new_block(&mut self) -> clif::Block {
        self.builder.create_block()
    }

    fn cold_block(&mut self) -> clif::Block {
        let block = self.new_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A block with one parameter, for the result of several paths.
    fn join_block(&mut self, result: Type) -> (clif::Block, clif::Value) {
        let block = self.new_block();
        (block, self.builder.append_block_param(block, result))
    }

    fn enter(&mut self, block: clif::Block) {
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
        self.builder.switch_to_block(block);
    }

    fn jump(&mut self, target: clif::Block, values: &[clif::Value]) {
        let arguments: Vec<BlockArg> = values.iter().map(|&value| value.into()).collect();
        self.builder.ins().jump(target, &arguments);
    }

    fn likelihood(&self, block: clif::Block) -> f32 {
        if self.builder.func.layout.is_cold(block) {
            -1.0
        } else {
            self.frequencies.get(&block).copied().unwrap_or(f32::MAX)
        }
    }

    /// Cranelift lays the second target out first, so that is where the likelier one goes.
    fn branch(&mut self, condition: clif::Value, if_true: clif::Block, if_false: clif::Block) {
        if self.likelihood(if_true) > self.likelihood(if_false) && self.likelihood(if_false) >= 0.0 {
            let inverse = self.invert(condition);
            self.builder.ins().brif(inverse, if_false, &[], if_true, &[]);
        } else {
            self.builder.ins().brif(condition, if_true, &[], if_false, &[]);
        }
    }

    fn invert(&mut self, condition: clif::Value) -> clif::Value {
        let dfg = &self.builder.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [left, right], .. }) => {
                self.builder.ins().icmp(cond.complement(), left, right)
            }
            Some(InstructionData::FloatCompare { cond, args: [left, right], .. }) if cfg!(target_arch = "x86_64") => {
                self.builder.ins().fcmp(cond.complement(), left, right)
            }
            _ => self.builder.ins().icmp_imm_s(IntCC::Equal, condition, 0),
        }
    }

    /// Goes to `target` if the condition equals `when`, and otherwise on in a new block.
    fn leave_if(&mut self, condition: clif::Value, when: bool, target: clif::Block) {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        let next = if is_cold { self.cold_block() } else { self.new_block() };
        self.frequencies.insert(next, f32::INFINITY);
        if when {
            self.branch(condition, target, next)
        } else {
            self.branch(condition, next, target)
        };
        self.enter(next);
    }

    fn load(&mut self, ty: Type, base: clif::Value, offset: usize) -> clif::Value {
        self.builder.ins().load(ty, MemFlagsData::trusted(), base, offset as i32)
    }

    fn store(&mut self, base: clif::Value, offset: usize, value: clif::Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    fn load_from_vm(&mut self, ty: Type, offset: usize) -> clif::Value {
        let address = self.word((self.addresses.vm + offset) as u64);
        self.load(ty, address, 0)
    }

    fn record_address(&mut self, offset: usize) -> clif::Value {
        self.builder.ins().stack_addr(I64, self.record, offset as i32)
    }

    /// Writes a word of the record, which grows to hold it.
    fn store_in_record(&mut self, offset: usize, value: clif::Value) {
        let size = &mut self.builder.func.sized_stack_slots[self.record].size;
        *size = (*size).max(offset as u32 + 8);
        let address = self.record_address(0);
        self.store(address, offset, value);
    }

    fn load_from_record(&mut self, ty: Type, offset: usize) -> clif::Value {
        let address = self.record_address(0);
        self.load(ty, address, offset)
    }
}
