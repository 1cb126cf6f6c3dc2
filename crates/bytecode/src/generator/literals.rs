//! Array, object and template literals.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tackjs_syntax::ast::*;
use tackjs_syntax::{FunctionKind, Name, Text};

use super::emit::list_entries;
use super::functions::Naming;
use super::references::Key;
use super::{Dest, Generator, MAX_LIST_LENGTH, folding};
use crate::analysis::ScopeOwner;
use crate::environment::HiddenSlot;
use crate::opcodes::op;
use crate::operand::{Reg, RegList, Special};
use crate::runtime_function::{MethodFlags, RuntimeFunction};
use crate::unit::Constant;

/// The room that `{}` gets, because properties are usually added to it.
const EMPTY_OBJECT_CAPACITY: u16 = 4;

impl Generator<'_> {
    pub(super) fn array(&mut self, elements: &[ExprId], until: u32, dest: Dest) -> Reg {
        let constants: Option<Box<[Constant]>> =
            elements.iter().map(|&id| self.literal(id).map(Constant::from)).collect();
        if let Some(constants) = constants.filter(|constants| !constants.is_empty()) {
            return self.load_list(constants, dest);
        }
        let is_plain = |&&id: &&ExprId| !matches!(self.ast[id].kind, ExprKind::Spread(_));
        let (leading, rest) = elements.split_at(elements.iter().take(MAX_LIST_LENGTH).take_while(is_plain).count());
        let values: SmallVec<[Reg; 8]> =
            self.with_temporaries(|this| leading.iter().map(|&id| this.operand(id, until)).collect());
        let array = if rest.is_empty() { self.target(dest) } else { self.scratch(dest) };
        self.new_array(&values, Dest::Into(array));
        self.append_elements(array, rest);
        self.deliver(array, dest)
    }

    pub(super) fn append_elements(&mut self, array: Reg, elements: &[ExprId]) {
        for &element in elements {
            self.with_temporaries(|this| match this.ast[element].kind {
                ExprKind::Spread(operand) => {
                    let iterable = this.value(operand);
                    this.code.position = this.ast[operand].position;
                    this.code.subject(this.ast[operand].span);
                    this.call_runtime(RuntimeFunction::AppendSpread, &[array, iterable], Dest::Unused);
                }
                _ => {
                    let value = this.value(element);
                    this.emit(op::Append { array, value });
                }
            });
        }
    }

    pub(super) fn template(&mut self, strings: List<TemplateString>, expressions: List<ExprId>, dest: Dest) -> Reg {
        let (ast, mark) = (self.ast, self.mark());
        let mut parts: SmallVec<[Reg; 8]> = SmallVec::new();
        for (index, string) in ast[strings].iter().enumerate() {
            if parts.len() + 2 > MAX_LIST_LENGTH {
                self.release(mark);
                let joined = self.concat(&parts, Dest::Any);
                parts.clear();
                parts.push(joined);
            }
            if let Some(text) = string.cooked.map(|text| &ast[text]).filter(|text| !text.is_empty()) {
                parts.push(self.load_constant(Constant::String(text.clone()), Dest::Any));
            }
            if let Some(&expression) = ast[expressions].get(index) {
                let src = self.with_temporaries(|this| this.value(expression));
                let dst = self.temporary();
                self.code.position = ast[expression].position;
                self.emit(op::ToString { dst: dst.out(), src, site: self.site() });
                parts.push(dst);
            }
        }
        if let [only] = parts[..] {
            return self.deliver(only, dest);
        }
        self.release(mark);
        self.concat(&parts, dest)
    }

    fn concat(&mut self, parts: &[Reg], dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::Concat { dst: dst.out(), parts: RegList(&list_entries(parts)) });
        dst
    }

    pub(super) fn new_object(&mut self, keys: Box<[Text]>, values: &[Reg], capacity: u16, dest: Dest) -> Reg {
        let (dst, keys, entries) = (self.target(dest), self.code.constant(Constant::Keys(keys)), list_entries(values));
        self.emit(op::NewObject { dst: dst.out(), keys, capacity, site: self.site(), values: RegList(&entries) });
        dst
    }

    pub(super) fn object(&mut self, id: ExprId, properties: List<Property>, dest: Dest) -> Reg {
        let until = self.ast[id].span.end;
        let Some(scope) = self.analysis.scope_of(ScopeOwner::Literal(id)) else {
            return self.object_with_home(&self.ast[properties], until, None, dest);
        };
        let object = self.scratch(dest);
        self.enter_scope(scope);
        let home = self.analysis.scope(scope).variables[0];
        self.object_with_home(&self.ast[properties], until, self.hidden_slot(home), Dest::Into(object));
        self.write_binding(self.own_binding(home), object);
        self.leave_scope();
        self.deliver(object, dest)
    }

    fn object_with_home(&mut self, properties: &[Property], until: u32, home: Option<HiddenSlot>, dest: Dest) -> Reg {
        let mark = self.mark();
        let (mut keys, mut values, mut seen) = (Vec::new(), SmallVec::<[Reg; 8]>::new(), FxHashSet::default());
        for property in properties.iter().take(MAX_LIST_LENGTH) {
            let (Property::Value { key: PropertyKey::Name(name), .. }
            | Property::Method { key: PropertyKey::Name(name), .. }) = *property
            else {
                break;
            };
            let text = self.text(name);
            if name == Name::PROTO || folding::is_array_index(&text) || !seen.insert(name) {
                break;
            }
            values.push(match *property {
                Property::Value { value, .. } => {
                    let result = self.named_expression(value, Naming::Property(name), Dest::Any);
                    self.protect(result, self.ast[value].span.end, until)
                }
                Property::Method { function, .. } if self.ast[function].kind == FunctionKind::Method => {
                    self.method(function, Some(name), home)
                }
                _ => break,
            });
            keys.push(text);
        }
        self.release(mark);

        let rest = &properties[keys.len()..];
        let has_spread = rest.iter().any(|property| matches!(property, Property::Spread(_)));
        let spare = if properties.is_empty() || has_spread { EMPTY_OBJECT_CAPACITY } else { 0 };
        let capacity = u16::try_from(properties.len()).unwrap_or(u16::MAX).saturating_add(spare);
        let object = if rest.is_empty() { self.target(dest) } else { self.scratch(dest) };
        self.new_object(keys.into(), &values, capacity, Dest::Into(object));
        for &property in rest {
            self.with_temporaries(|this| this.add_property(object, property, home));
        }
        self.deliver(object, dest)
    }

    fn add_property(&mut self, object: Reg, property: Property, home: Option<HiddenSlot>) {
        match property {
            Property::Value { key, value } => {
                let evaluated = self.property_key(object, key);
                let value = self.named_expression(value, Naming::of_key(key, evaluated), Dest::Any);
                self.define(object, evaluated, value);
            }
            Property::Method { key, function } => {
                self.define_method(object, key, function, home, MethodFlags::ENUMERABLE)
            }
            Property::Prototype(value) => {
                let value = self.value(value);
                self.call_runtime(RuntimeFunction::SetLiteralPrototype, &[object, value], Dest::Unused);
            }
            Property::Spread(value) => {
                let arguments = [object, self.value(value), self.load_special(Special::Undefined, Dest::Any)];
                self.code.position = self.ast[value].position;
                self.call_runtime(RuntimeFunction::CopyProperties, &arguments, Dest::Into(object));
            }
        }
    }

    /// Evaluates and converts a key for use with `object`. No later code can change the result.
    pub(super) fn property_key(&mut self, object: Reg, key: PropertyKey) -> Key {
        match key {
            PropertyKey::Name(name) => {
                let text = self.text(name);
                self.text_key(text)
            }
            PropertyKey::Private(name) => Key::Computed(self.read_special_name(name, Dest::Any)),
            PropertyKey::Numeric(id) | PropertyKey::Computed(id) if self.is_primitive(id) => {
                Key::Computed(self.private_value(id))
            }
            PropertyKey::Numeric(id) | PropertyKey::Computed(id) => {
                let value = self.with_temporaries(|this| this.value(id));
                self.code.position = self.ast[id].position;
                Key::Computed(self.convert_key(object, value))
            }
        }
    }

    pub(super) fn define(&mut self, object: Reg, key: Key, value: Reg) {
        match key {
            Key::Named(name) => self.emit(op::DefineProperty { object, name, value, site: self.site() }),
            Key::Computed(key) => self.define_keyed(object, key, value),
        }
    }

    /// Defines a method, a getter or a setter of a literal or a class.
    pub(super) fn define_method(
        &mut self,
        object: Reg,
        key: PropertyKey,
        function: FunctionId,
        home: Option<HiddenSlot>,
        mut flags: MethodFlags,
    ) {
        let name = if let PropertyKey::Name(name) = key { Some(name) } else { None };
        let key = self.property_key(object, key);
        let closure = self.method(function, name, home);
        flags.set(MethodFlags::GETTER, self.ast[function].kind == FunctionKind::Getter);
        flags.set(MethodFlags::SETTER, self.ast[function].kind == FunctionKind::Setter);
        flags.set(MethodFlags::UNNAMED, name.is_none());
        if flags == MethodFlags::ENUMERABLE {
            return self.define(object, key, closure);
        }
        let arguments = [object, self.key_register(key), closure, self.load_int(flags.bits(), Dest::Any)];
        self.code.position = self.ast[function].span.start;
        self.call_runtime(RuntimeFunction::DefineMethod, &arguments, Dest::Unused);
    }
}
