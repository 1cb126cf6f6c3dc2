//! Named properties and globals: access plans become shape guards, loads and stores.

use smallvec::SmallVec;
use tackjs_bytecode::{Comparison, Reg};
use tackjs_profiler::{ExitReason, IcState, TypeSet};
use tackjs_runtime::ic::{Access, Action, LiteralIc, Plan, PropertyIc};
use tackjs_runtime::object::SlotPlace;
use tackjs_runtime::ops::BinaryOp;
use tackjs_runtime::shape::ShapeFlags;
use tackjs_runtime::{ElementKind, Gc, Object, PropertyKey, Shape, ShapeId, Value};

use super::calls::CallSite;
use super::guards::Check;
use super::{Builder, Flow};
use crate::compiled::{Expected, MutableMethod};
use crate::helpers;
use crate::ir::{Field, NodeId, Op, Rep};

/// One access with a known key.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) access: Access,
    pub(super) receiver: NodeId,
    pub(super) key: PropertyKey,
    /// What a getter gets as `this`, or what is stored.
    pub(super) operand: NodeId,
    pub(super) result: Option<Reg>,
    pub(super) cache: &'a PropertyIc,
}

/// Shapes that share a plan.
struct Case {
    plan: Plan,
    shapes: SmallVec<[ShapeId; 4]>,
}

impl Builder<'_> {
    fn known_shape(&self, node: NodeId) -> Option<ShapeId> {
        let known = self.path.shapes.iter().find(|known| known.0 == node).map(|known| known.1);
        known.or((self.types(node) == TypeSet::STRING).then_some(ShapeId::STRING))
    }

    pub(super) fn remember_shape(&mut self, node: NodeId, shape: ShapeId) {
        self.vm.shape(shape).inspect(|&shape| self.refer_to(Value::from_cell(shape)));
        self.path.shapes.retain(|known| known.0 != node);
        self.path.shapes.push((node, shape));
    }

    /// Whether a cell has one of up to four shapes.
    pub(super) fn has_shape(&mut self, cell: NodeId, shapes: &[ShapeId]) -> NodeId {
        shapes.iter().filter_map(|&id| self.vm.shape(id)).for_each(|shape| self.refer_to(Value::from_cell(shape)));
        if let Some(known) = self.known_shape(cell) {
            return self.graph.boolean(shapes.contains(&known));
        }
        let shape = self.load(cell, Field::Shape);
        self.test(Op::IsAnyOf(std::array::from_fn(|at| shapes.get(at).unwrap_or(&shapes[0]).0 as i32)), &[shape])
    }

    pub(super) fn require_cell(&mut self, value: NodeId, check: Check) -> Flow {
        let is_cell = self.is_type(value, TypeSet::CELL);
        self.require(is_cell, true, check)
    }

    fn shape_check(receiver: NodeId, shapes: impl Iterator<Item = ShapeId>) -> Check {
        Check { reason: ExitReason::WrongShape, expected: Expected::Shapes(shapes.collect()), seen: Some(receiver) }
    }

    /// The plan for a read from a constant that is watched, which needs no guard at all.
    fn plan_for_watched(&self, named: Named<'_>) -> Option<Plan> {
        let object = self
            .graph
            .value_of(named.receiver)?
            .as_object()
            .filter(|_| named.access == Access::Get && !named.key.is_private())?;
        let (cell, found) =
            object.shape(self.vm).has(ShapeFlags::WATCHED).then(|| object.watched_lookup(self.vm, named.key))??;
        Plan::reading(self.vm, ShapeId::NONE, Some(cell), found)
    }

    /// Builds an access from what is known of the receiver, or from the cache. Any miss goes to `generic`.
    pub(super) fn access_named(
        &mut self,
        named: Named<'_>,
        generic: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let named = Named { receiver: self.boxed(named.receiver), ..named };
        let Named { access, receiver, key, cache, .. } = named;
        self.refer_to(key.to_stored());
        let plan_for = |shape| Plan::for_shape(self.vm, access, shape, key);
        if let Some(plan) = self.plan_for_watched(named).or_else(|| self.known_shape(receiver).and_then(plan_for)) {
            return self.speculate(false, |this| this.run_plan(plan, named), generic);
        }

        self.note_breadth();
        let constant_shape = self.graph.value_of(receiver).map(Value::shape_id);
        let shapes: SmallVec<[ShapeId; 4]> = match constant_shape {
            Some(shape) if cache.shapes().is_empty() => smallvec::smallvec![shape],
            _ => cache.shapes(),
        };
        let is_megamorphic = cache.state() == IcState::Megamorphic;
        let mut needs_fallback = cache.has_uncached() || is_megamorphic;
        let mut cases: Vec<Case> = Vec::new();
        for shape in shapes {
            // A retired shape will not come again, and its successor has yet to be seen.
            let is_retired = self.vm.shape(shape).is_some_and(|shape| shape.has(ShapeFlags::RETIRED));
            let Some(plan) = plan_for(shape).filter(|_| !matches!(shape, ShapeId::NUMBER | ShapeId::BOOLEAN)) else {
                needs_fallback |= !is_retired;
                continue;
            };
            let is_alike = |case: &&mut Case| {
                (case.plan.action, case.plan.place(), case.plan.value) == (plan.action, plan.place(), plan.value)
            };
            plan.validity.inspect(|&cell| self.depend_on(cell));
            match cases.iter_mut().find(is_alike) {
                Some(case) => case.shapes.push(shape),
                None => cases.push(Case { plan, shapes: smallvec::smallvec![shape] }),
            }
        }
        if cases.is_empty() {
            return match cache.state() {
                IcState::Megamorphic if access == Access::Get => {
                    self.speculate(true, |this| this.probe(named), generic)
                }
                IcState::Uninitialized if !needs_fallback => self.prune_unreached().and_then(|()| generic(self)),
                _ => generic(self),
            };
        }
        let check = Self::shape_check(receiver, cases.iter().flat_map(|case| case.shapes.iter().copied()));
        let fast = |this: &mut Self| {
            this.require_cell(receiver, check.clone())?;
            this.dispatch(
                &cases,
                check,
                |this, case| Some(this.has_shape(receiver, &case.shapes)),
                |this, case| {
                    if let [shape] = case.shapes[..] {
                        this.remember_shape(receiver, shape);
                    }
                    this.run_plan(case.plan, named)
                },
            )
        };
        self.speculate(needs_fallback, fast, generic)
    }

    fn probe(&mut self, named: Named<'_>) -> Flow<NodeId> {
        self.require_cell(named.receiver, Check::unreached())?;
        let found = self.emit(Op::ProbeMegamorphic(named.key), &[named.receiver], Rep::Tagged);
        let is_miss = self.is_value(found, Value::HOLE);
        self.require(is_miss, false, Check::unreached()).map(|()| found)
    }

    /// The cell and the field that hold a slot.
    fn locate(&mut self, object: NodeId, place: SlotPlace) -> (NodeId, Field) {
        match place {
            SlotPlace::Inline(index) => (object, Field::Inline(index)),
            SlotPlace::OutOfLine(index) => (self.load(object, Field::OutOfLine), Field::Stored(index)),
        }
    }

    fn run_plan(&mut self, plan: Plan, named: Named<'_>) -> Flow<NodeId> {
        let Named { receiver, operand, result, .. } = named;
        let is_write = matches!(named.access, Access::Set | Access::Define);
        plan.validity.inspect(|&cell| self.depend_on(cell));
        let value = self.constant(plan.value);
        if plan.action == Action::HolderSlot && !is_write {
            self.note_mutable_method(plan.value, named.key);
        }
        match plan.action {
            Action::Constant => Some(value),
            Action::InlineSlot | Action::OutOfLineSlot | Action::HolderSlot => {
                let (cell, field) =
                    self.locate(if plan.action == Action::HolderSlot { value } else { receiver }, plan.place());
                if !is_write {
                    return Some(self.load(cell, field));
                }
                self.store_with_barrier(cell, field, operand);
                Some(self.undefined())
            }
            Action::AddSlot => self.add_slot(receiver, plan, operand),
            Action::Accessor if is_write => self.call(CallSite::new(value, receiver, &[operand], None), None),
            Action::Accessor => self.call(CallSite::new(value, operand, &[], result), None),
            Action::OwnGetter => {
                let (cell, field) = self.locate(receiver, plan.place());
                let accessor = self.load(cell, field);
                let getter = self.load(accessor, Field::Getter);
                let is_absent = self.is_value(getter, Value::UNDEFINED);
                self.if_else(
                    (is_absent, 0.001),
                    |_| Some(getter),
                    |this| this.call(CallSite::new(getter, operand, &[], result), None),
                )
            }
            Action::StringLength => Some(self.load(receiver, Field::StringLength)),
            Action::ArrayLength => {
                let length = self.load(receiver, Field::ArrayLength);
                let is_small = self.compare_int32(length, Comparison::GreaterEqual, 0);
                self.require(is_small, true, Check::text(ExitReason::Overflow, "a length below 2^31")).map(|()| length)
            }
            Action::TypedArrayLength => {
                let this = self.require_type(operand, TypeSet::CELL)?;
                let is_typed = self.has_elements(this, ElementKind::Int8Array, ElementKind::BigUint64Array);
                self.require(is_typed, true, Check::text(ExitReason::WrongElements, "a typed array").seeing(this))?;
                Some(self.load(this, Field::TypedLength))
            }
        }
    }

    /// Notes a function that is read as a variable because it was replaced too often. It may have settled since.
    fn note_mutable_method(&mut self, holder: Value, key: PropertyKey) {
        let method =
            holder.as_object().and_then(|holder| Some((holder, holder.ordinary_get_own_property(self.vm, key)?.value)));
        if let Some((holder, value)) = method.filter(|(_, value)| value.is_callable()) {
            [key.to_stored(), value].into_iter().for_each(|value| self.refer_to(value));
            let site = (self.frame().code, self.frame().pc);
            self.tables.mutable_methods.push(MutableMethod { site, holder, key, value });
        }
    }

    fn add_slot(&mut self, receiver: NodeId, plan: Plan, value: NodeId) -> Flow<NodeId> {
        let next: Gc<Shape> = plan.value.downcast().expect("an added slot leads to a shape");
        let (cell, field) = match plan.place() {
            SlotPlace::OutOfLine(index) if plan.place().may_need_room() => {
                let entry = self.graph.int32(index as i32);
                (
                    self.call_giving(TypeSet::INTERNAL, helpers::reserve_out_of_line(), &[receiver, entry])?,
                    Field::Stored(index),
                )
            }
            place => self.locate(receiver, place),
        };
        self.store_with_barrier(cell, field, value);
        let id = self.graph.int32(next.id().0 as i32);
        self.store(receiver, Field::Shape, id);
        // Any other value with the old shape may be the same object.
        self.path.shapes.retain(|known| known.1 != plan.shape);
        self.remember_shape(receiver, next.id());
        Some(self.undefined())
    }

    /// A read with no `value`, and otherwise a write.
    pub(super) fn access_global(
        &mut self,
        cache: &PropertyIc,
        key: PropertyKey,
        value: Option<NodeId>,
        flag: bool,
    ) -> Flow<NodeId> {
        let undefined = self.undefined();
        if let Some(plan) = Plan::for_global(self.vm, self.frame().code.realm, key, value.is_some()) {
            let access = if value.is_some() { Access::Set } else { Access::Get };
            return self.run_plan(
                plan,
                Named { access, receiver: undefined, key, operand: value.unwrap_or(undefined), result: None, cache },
            );
        }
        let (cache, key, flag) = (self.address_of(cache), self.constant(key.to_stored()), self.graph.word(flag.into()));
        match value {
            Some(value) => self.call_helper(helpers::set_global(), &[cache, key, value, flag]),
            None => self.call_helper(helpers::get_global(), &[cache, key, flag]),
        }
    }

    pub(super) fn prototype_of(&mut self, object: NodeId, cache: &LiteralIc) -> Flow<NodeId> {
        let object = self.boxed(object);
        let generic = |this: &mut Self| {
            let cache = this.address_of(cache);
            this.call_helper(helpers::prototype_of(), &[cache, object])
        };
        let constant_shape =
            self.graph.value_of(object).and_then(Value::as_object).map(|object: Object| object.shape(self.vm));
        let Some(shape) = constant_shape.or(cache.shape()) else { return generic(self) };
        let check = Self::shape_check(object, [shape.id()].into_iter());
        let fast = |this: &mut Self| {
            this.require_cell(object, check.clone())?;
            let has_shape = this.has_shape(object, &[shape.id()]);
            this.require(has_shape, true, check)?;
            Some(this.constant(shape.prototype.map_or(Value::NULL, Value::from)))
        };
        self.speculate(false, fast, generic)
    }

    /// The next key of a `for-in`. While the object keeps the shape that listed the keys, none has been deleted.
    pub(super) fn for_in_next(&mut self, operands @ [object, keys, index]: [NodeId; 3]) -> Flow<NodeId> {
        let fast = |this: &mut Self| {
            let (index, one) = (this.int32(index)?, this.graph.int32(1));
            let (entry, length) = (
                this.emit(Op::Wrapping(BinaryOp::Add), &[index, one], Rep::Int32),
                this.load(keys, Field::StoreLength),
            );
            let has_more = this.test(Op::Below, &[entry, length]);
            let next = |this: &mut Self| {
                let (shape, object) = (this.load(keys, Field::Stored(0)), this.require_type(object, TypeSet::CELL)?);
                let is_unlisted = this.is_value(shape, Value::UNDEFINED);
                this.require(is_unlisted, false, Check::unreached())?;
                // A shape's own header holds its id.
                let ids = [this.load(shape, Field::StoreLength), this.load(object, Field::Shape)];
                let is_unchanged = this.test(Op::Compare(Comparison::Equal), &ids);
                this.require(is_unchanged, true, Check::unreached())?;
                let data = this.emit(Op::StoreData, &[keys], Rep::Word);
                Some(this.emit(Op::LoadElement(ElementKind::Any), &[data, entry], Rep::Tagged))
            };
            this.if_else((has_more, 0.8), next, |this| Some(this.graph.immediate(Value::HOLE)))
        };
        self.speculate(true, fast, |this| this.call_helper(helpers::for_in_next(), &operands))
    }

    /// Whether a value is an array that iterates as an index loop does.
    pub(super) fn is_plain_array(&mut self, value: NodeId) -> Flow<NodeId> {
        let (realm, value) = (self.frame().code.realm, self.boxed(value));
        // The generic protocol is right for any array.
        let Some(cell) = realm.plain_array_iteration(self.vm) else { return Some(self.graph.boolean(false)) };
        self.depend_on(cell);
        let (is_cell, shape) = (self.is_type(value, TypeSet::CELL), realm.array_shape(self.vm).id());
        let result = self.if_else(
            (is_cell, 0.999),
            |this| Some(this.has_shape(value, &[shape])),
            |this| Some(this.graph.boolean(false)),
        )?;
        Some(self.is_value(result, Value::TRUE))
    }
}
