//! Loads, stores, barriers and allocation. The layouts are the runtime's.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Type};
use tackjs_profiler::TypeSet;
use tackjs_runtime::gc::{Allocator, Header, Kind, SizeClass};
use tackjs_runtime::ic::{Action, MegamorphicCache, MegamorphicEntry, Plan};
use tackjs_runtime::object::{Accessor, ArrayCell, ObjectCell};
use tackjs_runtime::shape::Validity;
use tackjs_runtime::string::StringCell;
use tackjs_runtime::{Closure, ElementKind, PropertyKey, Scope, Shape, Value, ValueArray, Vm};

use super::{Lowering, type_of};
use crate::helpers;
use crate::ir::{Field, Node, NodeId, Op};

fn offset_of_field(field: Field) -> usize {
    match field {
        Field::Shape | Field::StoreLength => offset_of!(Header, word),
        Field::ElementKind => Header::FLAGS_OFFSET,
        Field::OutOfLine => ObjectCell::OUT_OF_LINE_OFFSET,
        Field::Inline(index) => ObjectCell::INLINE_OFFSET + index as usize * 8,
        Field::Stored(index) => ValueArray::DATA_OFFSET + index as usize * 8,
        Field::ArrayData | Field::TypedData => ArrayCell::DATA_OFFSET,
        Field::ArrayLength | Field::TypedLength => ArrayCell::LENGTH_OFFSET,
        Field::ArrayCapacity => ArrayCell::CAPACITY_OFFSET,
        Field::ArrayStore => ArrayCell::STORE_OFFSET,
        Field::ScopeSlot(slot) => Scope::SLOTS_OFFSET + slot as usize * 8,
        Field::ScopeParent => Scope::PARENT_OFFSET,
        Field::ClosureCode => Closure::CODE_OFFSET,
        Field::ClosureScope => Closure::SCOPE_OFFSET,
        Field::Getter => offset_of!(Accessor, getter),
        Field::StringLength => StringCell::LEN_OFFSET,
    }
}

fn element_type(kind: ElementKind) -> Type {
    match kind {
        ElementKind::Float32Array => F32,
        ElementKind::Float64Array => F64,
        _ => Type::int_with_byte_size(kind.element_bytes() as u16).expect("elements are 1 to 8 bytes"),
    }
}

impl Lowering<'_> {
    fn load_unsigned(&mut self, ty: Type, base: clif::Value, offset: usize) -> clif::Value {
        let narrow = self.load(ty, base, offset);
        self.builder.ins().uextend(I32, narrow)
    }

    /// `base + index * bytes`, for an index that is not negative.
    fn indexed(&mut self, base: clif::Value, index: clif::Value, bytes: usize) -> clif::Value {
        let wide = self.builder.ins().uextend(I64, index);
        let offset = self.builder.ins().ishl_imm_s(wide, i64::from(bytes.ilog2()));
        self.builder.ins().iadd(base, offset)
    }

    fn element_address(&mut self, data: NodeId, index: NodeId, kind: ElementKind) -> clif::Value {
        let data = self.value(data);
        if let Some(index) = self.graph.value_of(index).and_then(Value::as_int32) {
            return self.builder.ins().iadd_imm_s(data, i64::from(index) * kind.element_bytes() as i64);
        }
        let index = self.value(index);
        self.indexed(data, index, kind.element_bytes())
    }

    pub(super) fn access_memory(&mut self, node: &Node) -> Option<clif::Value> {
        let inputs = &node.inputs;
        if let Op::Allocate { header, bytes } = node.op {
            return Some(self.allocate(header, bytes));
        }
        let (first, last) = (self.value(inputs[0]), self.value(inputs[inputs.len() - 1]));
        match node.op {
            Op::Load(Field::ElementKind) => return Some(self.load_unsigned(I8, first, Header::FLAGS_OFFSET)),
            Op::Load(field) => {
                if field == Field::TypedData {
                    // The data is outside the heap, so nothing else tells the collector that its owner is in use.
                    let slot =
                        self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
                    self.builder.ins().stack_store(I64, first, slot, 0);
                }
                return Some(self.load(type_of(node.rep), first, offset_of_field(field)));
            }
            Op::LoadElement(kind) => return Some(self.load_element(inputs[0], inputs[1], kind)),
            Op::StoreData => return Some(self.builder.ins().iadd_imm_s(first, ValueArray::DATA_OFFSET as i64)),
            Op::CodeUnit => return Some(self.code_unit(first, last)),
            Op::UnitString => return Some(self.unit_string(first)),
            Op::InheritsFrom => return Some(self.inherits_from(first, self.graph[inputs[0]].types, last)),
            Op::ProbeMegamorphic(key) => return Some(self.probe(first, key)),
            Op::Store(field) => {
                let value = if field == Field::ElementKind { self.builder.ins().ireduce(I8, last) } else { last };
                self.store(first, offset_of_field(field), value);
            }
            Op::StoreElement(kind) => {
                let value = match element_type(kind) {
                    F32 => self.builder.ins().fdemote(F32, last),
                    narrow @ (I8 | I16) => self.builder.ins().ireduce(narrow, last),
                    _ => last,
                };
                let address = self.element_address(inputs[0], inputs[1], kind);
                self.store(address, 0, value);
            }
            Op::Barrier { field, known } => self.barrier(node, first, field, known),
            op => unreachable!("{op:?} has no lowering"),
        }
        None
    }

    fn load_element(&mut self, data: NodeId, index: NodeId, kind: ElementKind) -> clif::Value {
        let address = self.element_address(data, index, kind);
        let value = self.load(element_type(kind), address, 0);
        match kind {
            ElementKind::Int8Array | ElementKind::Int16Array => self.builder.ins().sextend(I32, value),
            ElementKind::Uint8Array | ElementKind::Uint8ClampedArray | ElementKind::Uint16Array => {
                self.builder.ins().uextend(I32, value)
            }
            ElementKind::Float32Array => self.builder.ins().fpromote(F64, value),
            _ => value,
        }
    }

    fn barrier(&mut self, node: &Node, cell: clif::Value, field: Field, known: TypeSet) {
        let (value, slow, done) = (self.value(node.inputs[1]), self.cold_block(), self.new_block());
        self.leave_unless_cell(value, known, done);
        let owner = if field == Field::ArrayStore { self.load(I64, cell, ArrayCell::STORE_OFFSET) } else { cell };
        let state = self.load(I8, owner, Header::STATE_OFFSET);
        let is_old = self.builder.ins().band_imm_s(state, i64::from(Header::OLD_BIT));
        self.branch(is_old, slow, done);
        self.enter(slow);
        let slot = match node.inputs[..] {
            [_, _, data, index] => self.element_address(data, index, ElementKind::Holey),
            _ => self.builder.ins().iadd_imm_s(owner, offset_of_field(field) as i64),
        };
        self.call_slow(helpers::barrier(), &[owner, slot]);
        self.jump(done, &[]);
        self.enter(done);
    }

    fn allocate(&mut self, header: u64, bytes: u32) -> clif::Value {
        let class = SizeClass::of(bytes as usize).expect("only small cells are made in line");
        let address = (self.addresses.vm + Vm::allocator_offset(class)) as u64;
        let (refill, (done, cell)) = (self.cold_block(), self.join_block(I64));
        let allocator = self.word(address);
        let (cursor, limit) = (
            self.load(I64, allocator, offset_of!(Allocator, cursor)),
            self.load(I64, allocator, offset_of!(Allocator, limit)),
        );
        let is_empty = self.builder.ins().icmp(IntCC::Equal, cursor, limit);
        self.builder.ins().brif(is_empty, refill, &[], done, &[cursor.into()]);
        self.enter(refill);
        let index = self.word(class.index() as u64);
        self.call_slow(helpers::refill(), &[index]);
        let cursor = self.load(I64, allocator, offset_of!(Allocator, cursor));
        self.jump(done, &[cursor]);

        self.enter(done);
        let (next, header) = (self.builder.ins().iadd_imm_s(cell, class.bytes() as i64), self.word(header));
        self.store(allocator, offset_of!(Allocator, cursor), next);
        self.store(cell, 0, header);
        cell
    }

    fn code_unit(&mut self, string: clif::Value, index: clif::Value) -> clif::Value {
        let (flatten, wide) = (self.cold_block(), self.new_block());
        let ((flat, data), (done, unit)) = (self.join_block(I64), self.join_block(I32));
        let found = self.load(I64, string, StringCell::DATA_OFFSET);
        self.builder.ins().brif(found, flat, &[found.into()], flatten, &[]);
        self.enter(flatten);
        self.call_slow(helpers::flatten(), &[string]);
        let found = self.load(I64, string, StringCell::DATA_OFFSET);
        self.jump(flat, &[found]);

        self.enter(flat);
        let flags = self.load(I8, string, Header::FLAGS_OFFSET);
        let is_wide = self.builder.ins().band_imm_s(flags, i64::from(StringCell::WIDE));
        self.leave_if(is_wide, true, wide);
        for (ty, next) in [(I8, wide), (I16, done)] {
            let address = self.indexed(data, index, ty.bytes() as usize);
            let found = self.load_unsigned(ty, address, 0);
            self.jump(done, &[found]);
            self.enter(next);
        }
        unit
    }

    fn unit_string(&mut self, unit: clif::Value) -> clif::Value {
        let (slow, (done, string)) = (self.cold_block(), self.join_block(I64));
        let is_latin1 = self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, unit, 256);
        self.leave_if(is_latin1, false, slow);
        let table = self.word((self.addresses.vm + Vm::UNIT_STRINGS_OFFSET) as u64);
        let entry = self.indexed(table, unit, 8);
        let known = self.load(I64, entry, 0);
        self.builder.ins().brif(known, done, &[known.into()], slow, &[]);
        self.enter(slow);
        let wide = self.builder.ins().uextend(I64, unit);
        let made = self.call_slow(helpers::unit_string(), &[wide]);
        self.jump(done, &[made]);
        self.enter(done);
        string
    }

    fn inherits_from(&mut self, value: clif::Value, known: TypeSet, prototype: clif::Value) -> clif::Value {
        let ((step, object), (done, answer)) = (self.join_block(I64), self.join_block(I32));
        let [no, yes, end] = [(); 3].map(|()| self.new_block());
        self.leave_unless_cell(value, known, no);
        let is_object = self.compare_kind(value, IntCC::UnsignedGreaterThanOrEqual, Kind::Object);
        self.builder.ins().brif(is_object, step, &[value.into()], no, &[]);

        self.enter(step);
        let (shapes, id) =
            (self.load_from_vm(I64, Vm::SHAPE_TABLE_OFFSET), self.load(I32, object, offset_of!(Header, word)));
        let entry = self.indexed(shapes, id, 8);
        let shape = self.load(I64, entry, 0);
        let next = self.load(I64, shape, offset_of!(Shape, prototype));
        let is_found = self.builder.ins().icmp(IntCC::Equal, next, prototype);
        self.leave_if(is_found, true, yes);
        self.builder.ins().brif(next, step, &[next.into()], end, &[]);

        // A proxy's shape has no prototype, so only the last object can be one.
        self.enter(end);
        let (is_plain, unknown) = (self.compare_kind(object, IntCC::Equal, Kind::Object), self.cold_block());
        self.branch(is_plain, no, unknown);
        for (number, block) in (0..).zip([no, yes, unknown]) {
            self.enter(block);
            let number = self.int32(number);
            self.jump(done, &[number]);
        }
        self.enter(done);
        answer
    }

    fn probe(&mut self, cell: clif::Value, key: PropertyKey) -> clif::Value {
        let ([miss, not_inline, not_constant], (done, result)) =
            ([self.cold_block(), self.new_block(), self.new_block()], self.join_block(I64));
        let shape = self.load(I32, cell, offset_of!(Header, word));
        let sum = self.builder.ins().iadd_imm_s(shape, i64::from(MegamorphicCache::key_offset(key)));
        let (index, table) = (
            self.builder.ins().band_imm_s(sum, MegamorphicCache::LEN as i64 - 1),
            self.word(self.addresses.megamorphic_loads as u64),
        );
        let entry = self.indexed(table, index, size_of::<MegamorphicEntry>());
        let found_shape = self.load(I32, entry, offset_of!(Plan, shape));
        let is_shape = self.builder.ins().icmp(IntCC::Equal, found_shape, shape);
        self.leave_if(is_shape, false, miss);
        let found_key = self.load(I64, entry, MegamorphicEntry::KEY_OFFSET);
        let is_key = self.compare_bits(IntCC::Equal, found_key, key.to_stored().bits());
        self.leave_if(is_key, false, miss);

        let action = self.load(I8, entry, Plan::ACTION_OFFSET);
        let expect = |this: &mut Self, wanted: Action, otherwise: clif::Block| {
            let is_wanted = this.compare_bits(IntCC::Equal, action, wanted as u64);
            this.leave_if(is_wanted, false, otherwise);
        };
        let read_slot = |this: &mut Self, base: clif::Value, offset: usize| {
            let slot = this.builder.ins().uload16(I32, MemFlagsData::trusted(), entry, Plan::INDEX_OFFSET as i32);
            let address = this.indexed(base, slot, 8);
            let value = this.load(I64, address, offset);
            this.jump(done, &[value]);
        };
        expect(self, Action::InlineSlot, not_inline);
        read_slot(self, cell, ObjectCell::INLINE_OFFSET);

        self.enter(not_inline);
        expect(self, Action::Constant, not_constant);
        let validity = self.load(I64, entry, Plan::VALIDITY_OFFSET);
        self.leave_if(validity, false, miss);
        let is_valid = self.load(I8, validity, Validity::VALID_OFFSET);
        self.leave_if(is_valid, false, miss);
        let constant = self.load(I64, entry, Plan::VALUE_OFFSET);
        self.jump(done, &[constant]);

        self.enter(not_constant);
        expect(self, Action::OutOfLineSlot, miss);
        let store = self.load(I64, cell, ObjectCell::OUT_OF_LINE_OFFSET);
        read_slot(self, store, ValueArray::DATA_OFFSET);

        self.enter(miss);
        let hole = self.word(Value::HOLE.bits());
        self.jump(done, &[hole]);
        self.enter(done);
        result
    }
}
