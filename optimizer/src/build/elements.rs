//! Accesses with computed keys: elements by their kind, and constant names through their plans.

use tackjs_bytecode::{Comparison, Reg};
use tackjs_profiler::{ExitReason, IcState, TypeSet};
use tackjs_runtime::ic::{Access, KeyedIc, KeyedSeen};
use tackjs_runtime::ops::BinaryOp;
use tackjs_runtime::{ElementKind, PropertyKey, Value};

use super::guards::Check;
use super::properties::Named;
use super::{Builder, Flow};
use crate::helpers;
use crate::ir::{Field, Node, NodeId, Op, Range, Rep};

/// One access with a computed key.
#[derive(Clone, Copy)]
pub(super) struct Keyed<'a> {
    pub(super) access: Access,
    pub(super) receiver: NodeId,
    pub(super) key: NodeId,
    /// What is stored; for a read, the receiver again.
    pub(super) operand: NodeId,
    pub(super) result: Option<Reg>,
    pub(super) strict: bool,
    pub(super) cache: &'a KeyedIc,
}

/// Receivers whose elements are reached in the same way.
#[derive(Clone, Copy)]
enum Layout {
    /// A dense array of a kind in this range.
    Array(ElementKind, ElementKind),
    Indexed,
    Typed(ElementKind),
    String,
}

/// Where the elements of one receiver are.
struct Storage {
    /// The cell for the write barrier.
    owner: NodeId,
    data: NodeId,
    length: NodeId,
}

fn out_of_bounds() -> Check {
    Check::text(ExitReason::OutOfBounds, "an element that exists")
}

impl Builder<'_> {
    pub(super) fn has_elements(&mut self, cell: NodeId, first: ElementKind, last: ElementKind) -> NodeId {
        let kind = self.load(cell, Field::ElementKind);
        self.test(Op::InRange(first as i32, last as i32), &[kind])
    }

    /// Relies on holes being missing from prototypes too, if that still holds.
    pub(super) fn rely_on_plain_holes(&mut self) -> bool {
        self.vm.holes_are_plain().then(|| self.depend_on(self.vm.dense_chains())).is_some()
    }

    fn generic_keyed(&mut self, keyed: Keyed<'_>) -> Flow<NodeId> {
        let Keyed { receiver, key, operand, .. } = keyed;
        let (cache, strict) = (self.address_of(keyed.cache), self.graph.word(keyed.strict.into()));
        match keyed.access {
            Access::Get => self.call_helper(helpers::get_keyed(), &[cache, receiver, key]),
            Access::Has => self.call_giving(TypeSet::BOOLEAN, helpers::has_keyed(), &[cache, receiver, key]),
            Access::Set => self.call_helper(helpers::set_keyed(), &[cache, receiver, key, operand, strict]),
            Access::Define => self.call_helper(helpers::define_keyed(), &[cache, receiver, key, operand]),
        }
    }

    pub(super) fn access_keyed(&mut self, keyed: Keyed<'_>) -> Flow<NodeId> {
        let keyed = Keyed { receiver: self.boxed(keyed.receiver), ..keyed };
        self.note_breadth();
        let (cache, seen) = (keyed.cache, keyed.cache.seen());
        let generic = |this: &mut Self| this.generic_keyed(keyed);
        let arrays = cache.kinds().filter(|kind| kind.is_dense_array());
        let mut layouts =
            Vec::from_iter(arrays.clone().min().zip(arrays.max()).map(|(first, last)| Layout::Array(first, last)));
        layouts.extend(
            cache
                .kinds()
                .filter(|kind| !kind.is_dense_array())
                .map(|kind| if kind.is_typed() { Layout::Typed(kind) } else { Layout::Indexed }),
        );
        layouts.extend(seen.contains(KeyedSeen::STRING).then_some(Layout::String));

        if layouts.is_empty() {
            return match cache.constant_key() {
                Some(name) if !seen.contains(KeyedSeen::OTHER) => self.access_constant_key(keyed, name),
                None if seen.is_empty() && cache.state() == IcState::Uninitialized => {
                    self.prune_unreached().and_then(|()| generic(self))
                }
                _ => generic(self),
            };
        }
        let is_write = matches!(keyed.access, Access::Set | Access::Define);
        if (is_write || seen.contains(KeyedSeen::MISSING)) && !self.rely_on_plain_holes() {
            return generic(self);
        }
        let check = Check::text(ExitReason::WrongElements, "the same kind of array as before").seeing(keyed.receiver);
        let test = |this: &mut Self, layout: &Layout| {
            Some(match *layout {
                // A load accepts any narrower kind, and a store any wider one.
                Layout::Array(first, _) if is_write => this.has_elements(keyed.receiver, first, ElementKind::Holey),
                Layout::Array(_, last) => this.has_elements(keyed.receiver, ElementKind::Int32, last),
                Layout::Indexed => this.has_elements(keyed.receiver, ElementKind::Indexed, ElementKind::Indexed),
                Layout::Typed(kind) => this.has_elements(keyed.receiver, kind, kind),
                Layout::String => this.is_type(keyed.receiver, TypeSet::STRING),
            })
        };
        let fast = |this: &mut Self| {
            let is_double =
                seen.contains(KeyedSeen::DOUBLE_INDEX) && this.misses.is_none() && this.rep(keyed.key) == Rep::Tagged;
            let key = if is_double { this.float64(keyed.key, TypeSet::empty())? } else { keyed.key };
            let index = this.int32(key)?;
            this.require_cell(keyed.receiver, check.clone())?;
            this.dispatch(&layouts, check, test, |this, &layout| {
                if is_write {
                    this.store_element(keyed, layout, index)
                } else {
                    this.load_element(keyed, layout, index)
                }
            })
        };
        self.speculate(seen.intersects(KeyedSeen::NAME | KeyedSeen::OTHER), fast, generic)
    }

    fn access_constant_key(&mut self, keyed: Keyed<'_>, name: PropertyKey) -> Flow<NodeId> {
        let Keyed { access, receiver, operand, result, .. } = keyed;
        let generic = |this: &mut Self| this.generic_keyed(keyed);
        let fast = |this: &mut Self| {
            let inputs = [this.boxed(keyed.key), this.constant(name.to_stored())];
            let is_loose = keyed.cache.seen().contains(KeyedSeen::LOOSE_NAME);
            let is_name =
                this.test(if is_loose { Op::StrictEqual { expects_strings: true } } else { Op::Same }, &inputs);
            this.require(is_name, true, Check::value(ExitReason::WrongKey, name.to_stored(), inputs[0]))?;
            this.access_named(
                Named { access, receiver, key: name, operand, result, cache: &keyed.cache.named },
                generic,
            )
        };
        self.speculate(false, fast, generic)
    }

    /// The length of an array that is known to be dense.
    pub(super) fn dense_length(&mut self, array: NodeId) -> NodeId {
        let range = Range::new(0, tackjs_runtime::Array::MAX_DENSE_LEN.into());
        self.emit_node(Node { range, ..Node::new(Op::Load(Field::ArrayLength), &[array], Rep::Int32) })
    }

    fn storage(&mut self, receiver: NodeId, layout: Layout) -> Storage {
        match layout {
            Layout::Array(..) => Storage {
                owner: receiver,
                data: self.load(receiver, Field::ArrayData),
                length: self.dense_length(receiver),
            },
            Layout::Typed(_) => Storage {
                owner: receiver,
                data: self.load(receiver, Field::TypedData),
                length: self.load(receiver, Field::TypedLength),
            },
            Layout::String => {
                Storage { owner: receiver, data: receiver, length: self.load(receiver, Field::StringLength) }
            }
            Layout::Indexed => {
                let out_of_line = self.load(receiver, Field::OutOfLine);
                let owner = self.load(out_of_line, Field::Stored(0));
                Storage {
                    owner,
                    data: self.emit(Op::StoreData, &[owner], Rep::Word),
                    length: self.load(owner, Field::StoreLength),
                }
            }
        }
    }

    fn load_element(&mut self, keyed: Keyed<'_>, layout: Layout, index: NodeId) -> Flow<NodeId> {
        let is_has = keyed.access == Access::Has;
        let Storage { data, length, .. } = self.storage(keyed.receiver, layout);
        let in_bounds = self.test(Op::Below, &[index, length]);
        let allows_missing = keyed.cache.seen().contains(KeyedSeen::MISSING) && !matches!(layout, Layout::String);
        let missing = self.constant(if is_has { Value::FALSE } else { Value::UNDEFINED });
        let read = |this: &mut Self| {
            let (value, may_be_hole) = this.read_element(layout, data, index, keyed.cache.seen())?;
            let found = if is_has { this.graph.boolean(true) } else { value };
            let is_hole = if may_be_hole { this.is_value(value, Value::HOLE) } else { this.graph.boolean(false) };
            if allows_missing {
                return this.if_else((is_hole, 0.2), |_| Some(missing), |_| Some(found));
            }
            this.require(is_hole, false, out_of_bounds()).map(|()| found)
        };
        if !allows_missing {
            return self.require(in_bounds, true, out_of_bounds()).and_then(|()| read(self));
        }
        self.if_else((in_bounds, 0.9), read, |this| {
            // A negative number is a name.
            let is_index = this.compare_int32(index, Comparison::GreaterEqual, 0);
            this.require(is_index, true, out_of_bounds()).map(|()| missing)
        })
    }

    /// The element at an index in bounds, and whether it can be the hole.
    fn read_element(&mut self, layout: Layout, data: NodeId, index: NodeId, seen: KeyedSeen) -> Flow<(NodeId, bool)> {
        use ElementKind::*;
        let kind = match layout {
            Layout::Array(_, kind) | Layout::Typed(kind) => kind,
            Layout::Indexed => Indexed,
            Layout::String => {
                let unit = self.emit(Op::CodeUnit, &[data, index], Rep::Int32);
                return Some((self.unit_string(unit), false));
            }
        };
        let load = |rep| Node::new(Op::LoadElement(kind), &[data, index], rep);
        let int = |low: i64, high: i64| Node { range: Range::new(low, high), ..load(Rep::Int32) };
        let value = self.emit_node(match kind {
            Int32 => Node { types: TypeSet::INT32, ..load(Rep::Tagged) },
            Double => Node { types: TypeSet::NUMBER, ..load(Rep::Tagged) },
            Int8Array => int(-0x80, 0x7f),
            Uint8Array | Uint8ClampedArray => int(0, 0xff),
            Int16Array => int(-0x8000, 0x7fff),
            Uint16Array => int(0, 0xffff),
            Int32Array | Uint32Array => load(Rep::Int32),
            Float32Array | Float64Array => load(Rep::Float64),
            _ => load(Rep::Tagged),
        });
        if kind == Uint32Array && seen.contains(KeyedSeen::LARGE) {
            return Some((self.emit(Op::Uint32ToFloat64, &[value], Rep::Float64), false));
        }
        if kind == Uint32Array {
            let is_small = self.compare_int32(value, Comparison::GreaterEqual, 0);
            self.require(is_small, true, Check::text(ExitReason::Overflow, "an element below 2^31"))?;
        }
        Some((value, (Holey..=Indexed).contains(&kind)))
    }

    pub(super) fn unit_string(&mut self, unit: NodeId) -> NodeId {
        self.emit_node(Node { types: TypeSet::STRING, ..Node::new(Op::UnitString, &[unit], Rep::Tagged) })
    }

    fn store_element(&mut self, keyed: Keyed<'_>, layout: Layout, index: NodeId) -> Flow<NodeId> {
        let (receiver, seen) = (keyed.receiver, keyed.cache.seen());
        let (value, widens) = match layout {
            Layout::Typed(ElementKind::Float32Array | ElementKind::Float64Array) => {
                (self.float64(keyed.operand, TypeSet::empty())?, false)
            }
            Layout::Typed(ElementKind::Uint8ClampedArray) => {
                let number = self.float64(keyed.operand, TypeSet::empty())?;
                (self.emit(Op::ClampToByte, &[number], Rep::Int32), false)
            }
            Layout::Typed(_) => (self.truncated(keyed.operand, TypeSet::empty())?, false),
            Layout::Array(_, ElementKind::Int32) if !seen.contains(KeyedSeen::WIDENED) => {
                (self.int32(keyed.operand)?, false)
            }
            Layout::Array(ElementKind::Double, ElementKind::Double) if !seen.contains(KeyedSeen::WIDENED) => {
                (self.require_type(keyed.operand, TypeSet::NUMBER)?, false)
            }
            Layout::Array(first, _) => (keyed.operand, first < ElementKind::Any),
            Layout::Indexed | Layout::String => (keyed.operand, false),
        };
        let Storage { owner, mut data, length } = self.storage(receiver, layout);
        let in_bounds = self.test(Op::Below, &[index, length]);
        if matches!(layout, Layout::Array(..)) && seen.contains(KeyedSeen::MISSING) {
            self.checkpoint();
            self.if_else((in_bounds, 0.5), |_| Some(receiver), |this| this.extend_array(receiver, index, length))?;
            data = self.load(receiver, Field::ArrayData);
        } else {
            self.require(in_bounds, true, out_of_bounds())?;
        }
        match layout {
            Layout::Typed(kind) => {
                self.emit(Op::StoreElement(kind), &[data, index, value], Rep::None);
                self.note_write(data);
            }
            Layout::Indexed => self.write_element((owner, Field::Stored(0)), data, index, value),
            _ => self.write_array_element(receiver, data, index, value, widens),
        }
        Some(self.undefined())
    }

    fn write_element(&mut self, (owner, field): (NodeId, Field), data: NodeId, index: NodeId, value: NodeId) {
        let value = self.boxed(value);
        self.emit(Op::StoreElement(ElementKind::Holey), &[data, index, value], Rep::None);
        self.emit(Op::Barrier { field, known: TypeSet::all() }, &[owner, value, data, index], Rep::None);
        self.note_write(data);
    }

    /// Writes an element within the length. If the array's kind may be too narrow for the value, it `widens`.
    pub(super) fn write_array_element(
        &mut self,
        array: NodeId,
        data: NodeId,
        index: NodeId,
        value: NodeId,
        widens: bool,
    ) {
        if widens && self.types(value) != TypeSet::INT32 {
            let boxed = self.boxed(value);
            let kinds = [self.load(array, Field::ElementKind), self.emit(Op::KindHolding, &[boxed], Rep::Int32)];
            let range = Range::new(ElementKind::Int32 as i64, ElementKind::Holey as i64);
            let wider = self.emit_node(Node { range, ..Node::new(Op::Max, &kinds, Rep::Int32) });
            self.store(array, Field::ElementKind, wider);
        }
        self.write_element((array, Field::ArrayStore), data, index, value);
    }

    /// Lengthens a writable array to cover an index that it does not. No guard may follow before the store.
    pub(super) fn extend_array(&mut self, array: NodeId, index: NodeId, length: NodeId) -> Flow<NodeId> {
        let capacity = self.load(array, Field::ArrayCapacity);
        let is_next = if index == length {
            self.graph.boolean(true)
        } else {
            self.test(Op::Compare(Comparison::Equal), &[index, length])
        };
        let grow = |this: &mut Self| {
            let is_dense = this.call_rarely(helpers::extend_array(), &[array, index])?;
            let is_dense = this.is_value(is_dense, Value::TRUE);
            this.require(is_dense, true, out_of_bounds()).map(|()| array)
        };
        let append = |this: &mut Self| {
            let one = this.graph.int32(1);
            let longer = this.emit(Op::Wrapping(BinaryOp::Add), &[length, one], Rep::Int32);
            this.store(array, Field::ArrayLength, longer);
            Some(array)
        };
        let has_room = self.test(Op::Below, &[length, capacity]);
        self.if_else((is_next, 0.99), |this| this.if_else((has_room, 0.99), append, grow), grow)
    }
}
