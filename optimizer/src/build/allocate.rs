//! Objects, arrays, scopes and closures that compiled code makes in line.

use tackjs_bytecode::FunctionId;
use tackjs_profiler::TypeSet;
use tackjs_runtime::gc::{Header, Kind};
use tackjs_runtime::ic::LiteralIc;
use tackjs_runtime::object::{ArrayCell, ObjectCell};
use tackjs_runtime::{Closure, ElementKind, Gc, Scope, Shape, Value, ValueArray};

use super::{Builder, Flow};
use crate::helpers;
use crate::ir::{Field, Node, NodeId, Op, Rep};

/// A cell with more values than this is left to the runtime.
const MAX_INLINE_VALUES: usize = 40;

impl Builder<'_> {
    fn allocate(&mut self, header: Header, bytes: usize) -> NodeId {
        // With a checkpoint from before the cell, filling it is no effect, and no exit needs it.
        self.checkpoint();
        let is_object = header.kind() >= Kind::Object as u8;
        let op = Op::Allocate { header: header.to_bits(), bytes: bytes as u32 };
        let types = if is_object { TypeSet::OBJECT } else { TypeSet::INTERNAL };
        let cell = self.emit_node(Node { types, ..Node::new(op, &[], Rep::Tagged) });
        if is_object {
            let none = self.graph.immediate(Value::HOLE);
            self.store(cell, Field::OutOfLine, none);
        }
        cell
    }

    pub(super) fn new_object(&mut self, shape: Gc<Shape>, values: &[NodeId]) -> Flow<NodeId> {
        let object = if shape.slot_count() > shape.inline_capacity() {
            let inputs = [&[self.cell(shape)], values].concat();
            self.call_giving(TypeSet::OBJECT, helpers::new_object(), &inputs)?
        } else {
            let object = self.allocate(
                Kind::Object.header(shape.id().0),
                ObjectCell::INLINE_OFFSET + shape.inline_capacity() as usize * 8,
            );
            (0..).zip(values).for_each(|(slot, &value)| self.store(object, Field::Inline(slot), value));
            object
        };
        self.remember_shape(object, shape.id());
        Some(object)
    }

    /// An array literal. Its kind is the widest that the site has made, which may take guards on the values.
    pub(super) fn new_array(&mut self, values: &[NodeId], cache: Option<&LiteralIc>) -> Flow<NodeId> {
        if values.len() > MAX_INLINE_VALUES {
            return self.call_giving(TypeSet::OBJECT, helpers::new_array(), values);
        }
        let seen = cache.and_then(LiteralIc::element_kind).filter(|_| self.is_confident()).unwrap_or(ElementKind::Any);
        let mut kind = if cache.is_some() && seen < ElementKind::Any { seen } else { ElementKind::Int32 };
        for &value in values {
            kind = kind.max(match (self.types(value), seen) {
                (TypeSet::INT32, _) => ElementKind::Int32,
                (types, _) if types.is_within(TypeSet::NUMBER) => ElementKind::Double,
                (TypeSet::INTERNAL, _) => ElementKind::Holey,
                (_, ElementKind::Int32) => self.require_type(value, TypeSet::INT32).map(|_| seen)?,
                (_, ElementKind::Double) => self.require_type(value, TypeSet::NUMBER).map(|_| seen)?,
                _ => ElementKind::Any,
            });
        }
        let (store, data) = if values.is_empty() {
            (self.graph.immediate(Value::HOLE), self.graph.word(align_of::<Value>()))
        } else {
            let store =
                self.allocate(Kind::ValueArray.header(values.len() as u32), ValueArray::DATA_OFFSET + values.len() * 8);
            let data = self.emit(Op::StoreData, &[store], Rep::Word);
            for (index, &value) in (0..).zip(values) {
                let inputs = [data, self.graph.int32(index), self.boxed(value)];
                self.emit(Op::StoreElement(ElementKind::Holey), &inputs, Rep::None);
            }
            (store, data)
        };
        let (shape, length) =
            (self.frame().code.realm.array_shape(self.vm).id(), self.graph.int32(values.len() as i32));
        let array = self.allocate(ArrayCell::header(shape, kind), size_of::<ArrayCell>());
        for (field, value) in [
            (Field::ArrayData, data),
            (Field::ArrayLength, length),
            (Field::ArrayCapacity, length),
            (Field::ArrayStore, store),
        ] {
            self.store(array, field, value);
        }
        self.remember_shape(array, shape);
        Some(array)
    }

    fn scope_with(&mut self, parent: NodeId, slots: &[NodeId]) -> NodeId {
        let scope = self.allocate(Kind::Scope.header(slots.len() as u32), Scope::SLOTS_OFFSET + slots.len() * 8);
        self.store(scope, Field::ScopeParent, parent);
        (0..).zip(slots).for_each(|(slot, &value)| self.store(scope, Field::ScopeSlot(slot), value));
        self.scope_parents.insert(scope, parent);
        scope
    }

    pub(super) fn new_scope(&mut self, parent: NodeId, slot_count: u32, undefined_count: u32) -> Flow<NodeId> {
        if slot_count as usize > MAX_INLINE_VALUES {
            let inputs = [parent, self.graph.int32(slot_count as i32), self.graph.int32(undefined_count as i32)];
            return self.call_giving(TypeSet::INTERNAL, helpers::new_scope(), &inputs);
        }
        let initial = |slot| if slot < undefined_count { Value::UNDEFINED } else { Value::HOLE };
        let slots: Vec<NodeId> = (0..slot_count).map(|slot| self.graph.immediate(initial(slot))).collect();
        Some(self.scope_with(parent, &slots))
    }

    pub(super) fn copy_scope(&mut self, scope: NodeId, slot_count: u32) -> Flow<NodeId> {
        if slot_count as usize > MAX_INLINE_VALUES {
            return self.call_giving(TypeSet::INTERNAL, helpers::copy_scope(), &[scope]);
        }
        let parent = self.outer_scope(scope, 1);
        let slots: Vec<NodeId> = (0..slot_count).map(|slot| self.load(scope, Field::ScopeSlot(slot))).collect();
        Some(self.scope_with(parent, &slots))
    }

    /// The scope `depth` parents up.
    pub(super) fn outer_scope(&mut self, scope: NodeId, depth: u16) -> NodeId {
        (0..depth).fold(scope, |scope, _| match self.graph.value_of(scope).and_then(Value::downcast::<Scope>) {
            Some(constant) => self.constant(constant.parent()),
            None => self.scope_parents.get(&scope).copied().unwrap_or_else(|| self.load(scope, Field::ScopeParent)),
        })
    }

    /// A captured variable. One that is `fixed` and has its value is a constant if its scope is.
    pub(super) fn scoped(&mut self, scope: NodeId, depth: u16, slot: u32, fixed: bool) -> NodeId {
        let scope = self.outer_scope(scope, depth);
        let value = self.graph.value_of(scope).and_then(Value::downcast::<Scope>).map(|scope| scope.get(slot));
        match value.filter(|value| fixed && !value.is_hole() && !value.is_undefined()) {
            Some(value) => self.constant(value),
            None => self.load(scope, Field::ScopeSlot(slot)),
        }
    }

    pub(super) fn new_closure(&mut self, function: FunctionId, scope: NodeId) -> Flow<NodeId> {
        let outer = self.frame().code;
        let code = outer.inner_function(self.vm, function);
        let code_node = self.cell(code);
        // Until there have been two closures, the runtime counts them.
        let closure = if code.closure_count.get() < 2 {
            let inputs = [self.cell(outer), self.graph.int32(function.0 as i32), scope];
            self.call_giving(TypeSet::OBJECT, helpers::new_closure(), &inputs)?
        } else {
            let closure = self.allocate(Kind::Closure.header(code.closure_shape.id().0), size_of::<Closure>());
            self.store(closure, Field::ClosureCode, code_node);
            self.store(closure, Field::ClosureScope, scope);
            closure
        };
        self.remember_shape(closure, code.closure_shape.id());
        self.new_closures.insert(closure, (code, scope));
        Some(closure)
    }
}
