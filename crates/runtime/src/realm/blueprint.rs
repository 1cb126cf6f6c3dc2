//! The static tables that built-in objects are made from. An object gets its keys when it is first needed, and each
//! of its members is made when that is first looked up.

use std::rc::Rc;

use tackjs_bytecode::FunctionFlags;
use tackjs_syntax::Source;

use super::Intrinsic;
use crate::function::NativeParts;
use crate::shape::{Property, ShapeFlags};
use crate::{
    Class, Closure, JsResult, JsString, Known, NativeFn, NativeFunction, Object, OwnProperty, PropertyFlags,
    PropertyKey, Shape, Value, Vm,
};

/// The standard library.
pub struct Library {
    pub blueprint: fn(Intrinsic) -> Option<&'static Blueprint>,
    /// The properties of the global object.
    pub globals: &'static [&'static [Member]],
    /// The native functions that built-in scripts call as `$name`.
    pub helpers: &'static [&'static [Member]],
    /// Gives the value of a JSON module.
    pub parse_json: fn(&Vm, JsString) -> JsResult<Value>,
}

#[derive(Clone, Copy)]
enum Base {
    Object,
    Native(&'static str, NativeParts),
    Custom(fn(&Vm) -> Object),
}

/// How to make an intrinsic.
pub struct Blueprint {
    base: Base,
    parent: Option<Intrinsic>,
    /// The `prototype` property of a constructor.
    prototype: Option<Intrinsic>,
    members: &'static [Member],
}

impl Blueprint {
    /// An ordinary object that inherits from `Object.prototype`.
    pub const fn object(members: &'static [Member]) -> Blueprint {
        Blueprint { base: Base::Object, parent: Some(Intrinsic::ObjectPrototype), prototype: None, members }
    }

    /// A function that is no constructor.
    pub const fn function(name: &'static str, length: u16, function: NativeFn) -> Blueprint {
        let base = Base::Native(name, NativeParts { function, length, is_constructor: false, known: None });
        Blueprint { base, parent: Some(Intrinsic::FunctionPrototype), prototype: None, members: &[] }
    }

    /// A constructor, with its `prototype` property if it has one.
    pub const fn constructor(
        name: &'static str,
        length: u16,
        function: NativeFn,
        prototype: Option<Intrinsic>,
        members: &'static [Member],
    ) -> Blueprint {
        let base = Base::Native(name, NativeParts { function, length, is_constructor: true, known: None });
        Blueprint { base, parent: Some(Intrinsic::FunctionPrototype), prototype, members }
    }

    /// An object that `make` gives, such as the array that `Array.prototype` is.
    pub const fn custom(make: fn(&Vm) -> Object, members: &'static [Member]) -> Blueprint {
        Blueprint { base: Base::Custom(make), parent: None, prototype: None, members }
    }

    /// Changes what the object inherits from.
    pub const fn inheriting(self, parent: Option<Intrinsic>) -> Blueprint {
        Blueprint { parent, ..self }
    }

    pub const fn with_members(self, members: &'static [Member]) -> Blueprint {
        Blueprint { members, ..self }
    }

    pub const fn known(mut self, known: &'static Known) -> Blueprint {
        if let Base::Native(_, parts) = &mut self.base {
            parts.known = Some(known);
        }
        self
    }
}

pub(super) fn build(vm: &Vm, id: Intrinsic) -> Object {
    static EMPTY: Blueprint = Blueprint::object(&[]);
    let blueprint = (vm.hooks.library.blueprint)(id).unwrap_or(&EMPTY);
    let parent = blueprint.parent.filter(|_| id != Intrinsic::ObjectPrototype).map(|parent| vm.intrinsic(parent));
    let object = match blueprint.base {
        Base::Object => Object::with_shape(vm, Shape::root(vm, parent, Class::OBJECT, 0), &[]),
        Base::Custom(make) => make(vm),
        Base::Native(name, parts) => {
            let shape = Shape::root(vm, parent, Class::FUNCTION, 0);
            let function = NativeFunction::allocate(vm, shape.id(), vm.string(name), parts, Value::UNDEFINED);
            function.make_function_properties(vm);
            function
        }
    };
    let realm = vm.realm().0;
    realm.intrinsics[id as usize].set(vm, realm, Some(object));
    if let Some(prototype) = blueprint.prototype {
        object.put(vm, vm.names.prototype, vm.intrinsic(prototype), PropertyFlags::empty());
    }
    if !blueprint.members.is_empty() {
        object.add_members(vm, blueprint.members);
    }
    if id == Intrinsic::ObjectPrototype {
        object.become_watched(vm).add_flags(ShapeFlags::FIXED_PROTOTYPE);
    }
    object
}

#[derive(Clone, Copy)]
enum Content {
    Method(NativeParts),
    Script(&'static str),
    Accessor(Option<NativeFn>, Option<NativeFn>, Option<&'static Known>),
    Number(f64),
    Text(&'static str),
    Intrinsic(Intrinsic),
    Computed(fn(&Vm) -> Value),
}

/// One property of a built-in object. A key such as "Symbol.iterator" names a well-known symbol.
#[derive(Clone, Copy)]
pub struct Member {
    key: &'static str,
    flags: PropertyFlags,
    content: Content,
}

impl Member {
    const fn hidden(key: &'static str, content: Content) -> Member {
        Member { key, flags: PropertyFlags::HIDDEN, content }
    }

    pub const fn method(key: &'static str, length: u16, function: NativeFn) -> Member {
        Member::hidden(key, Content::Method(NativeParts { function, length, is_constructor: false, known: None }))
    }

    /// A method written as one named JavaScript function, so that it can be inlined with its callback.
    pub const fn script(key: &'static str, source: &'static str) -> Member {
        Member::hidden(key, Content::Script(source))
    }

    pub const fn accessor(key: &'static str, getter: Option<NativeFn>, setter: Option<NativeFn>) -> Member {
        let flags = PropertyFlags::ACCESSOR.union(PropertyFlags::CONFIGURABLE);
        Member { key, flags, content: Content::Accessor(getter, setter, None) }
    }

    pub const fn getter(key: &'static str, getter: NativeFn) -> Member {
        Member::accessor(key, Some(getter), None)
    }

    /// A number that is not writable, enumerable or configurable.
    pub const fn constant(key: &'static str, number: f64) -> Member {
        Member { key, flags: PropertyFlags::empty(), content: Content::Number(number) }
    }

    pub const fn text(key: &'static str, text: &'static str) -> Member {
        Member::hidden(key, Content::Text(text))
    }

    /// `Symbol.toStringTag`
    pub const fn tag(text: &'static str) -> Member {
        Member::text("Symbol.toStringTag", text).with_flags(PropertyFlags::CONFIGURABLE)
    }

    pub const fn intrinsic(key: &'static str, id: Intrinsic) -> Member {
        Member::hidden(key, Content::Intrinsic(id))
    }

    /// A value that `make` gives. It must not run script code or poll.
    pub const fn computed(key: &'static str, make: fn(&Vm) -> Value) -> Member {
        Member::hidden(key, Content::Computed(make))
    }

    /// Replaces the attributes, which are otherwise those of a method.
    pub const fn with_flags(self, flags: PropertyFlags) -> Member {
        Member { flags: flags.union(self.flags.intersection(PropertyFlags::ACCESSOR)), ..self }
    }

    /// Tells the optimizer what a method or a getter does.
    pub const fn known(mut self, what: &'static Known) -> Member {
        match &mut self.content {
            Content::Method(NativeParts { known, .. }) | Content::Accessor(_, _, known) => *known = Some(what),
            _ => panic!("only native functions can be known"),
        }
        self
    }

    fn property_key(&self, vm: &Vm) -> PropertyKey {
        self.key
            .starts_with("Symbol.")
            .then(|| vm.symbols.named(self.key))
            .flatten()
            .unwrap_or_else(|| vm.key(self.key))
    }

    /// The value, in the current realm.
    fn make(&self, vm: &Vm) -> Value {
        let native = |prefix: &str, parts: NativeParts| {
            let (open, close) = if self.key.starts_with("Symbol.") { ("[", "]") } else { ("", "") };
            let name = vm.string(&[prefix, open, self.key, close].concat());
            let shape = vm.realm().closure_shape(vm, FunctionFlags::empty());
            Value::from(NativeFunction::allocate(vm, shape.id(), name, parts, Value::UNDEFINED))
        };
        match self.content {
            Content::Method(parts) => native("", parts),
            Content::Script(text) => {
                let source = Rc::new(Source::new("<built-in>", text.into()));
                let template = tackjs_bytecode::compile_builtin(&source, 0);
                let template = template.unwrap_or_else(|error| panic!("built-in {} is not valid: {error}", self.key));
                Closure::of_template(vm, template, Value::UNDEFINED).into()
            }
            Content::Accessor(getter, setter, known) => {
                let half = |prefix, function: Option<NativeFn>, length, known| {
                    let parts = |function| NativeParts { function, length, is_constructor: false, known };
                    function.map_or(Value::UNDEFINED, |function| native(prefix, parts(function)))
                };
                OwnProperty::with_accessors(
                    vm,
                    half("get ", getter, 0, known),
                    half("set ", setter, 1, None),
                    self.flags,
                )
                .value
            }
            Content::Number(number) => Value::number(number),
            Content::Text(text) => vm.string(text).into(),
            Content::Intrinsic(id) => vm.intrinsic(id).into(),
            Content::Computed(make) => make(vm),
        }
    }
}

impl Object {
    /// Adds properties that the object lacks, to be made in the current realm when they are first looked up.
    pub fn add_members(self, vm: &Vm, members: &'static [Member]) {
        let shape = self.become_watched(vm);
        shape.unique_data().realm = Some(vm.realm());
        shape.reserve(members.len());
        self.reserve_out_of_line(vm, shape.slot_count() as usize + members.len());
        for member in members {
            // As a denormal double, the address is invisible to the collector.
            let address = Value::double(f64::from_bits(std::ptr::from_ref(member).expose_provenance() as u64));
            self.add_named(vm, member.property_key(vm), OwnProperty::data(address, member.flags | PropertyFlags::LAZY));
        }
    }

    #[inline(never)]
    pub(crate) fn make_member(self, vm: &Vm, property: Property) -> Property {
        let address = self.read_slot(vm, property.slot).bits() - Value::DOUBLE_OFFSET;
        // SAFETY: `add_members` put the address of a static member in each lazy slot.
        let member: &Member = unsafe { &*std::ptr::with_exposed_provenance(address as usize) };
        let realm = self.shape(vm).unique_data().realm.expect("an object with lazy members has a realm");
        self.write_slot(vm, property.slot, vm.in_realm(realm, || member.make(vm)));
        self.shape(vm).update_property(property.key, |entry| entry.flags -= PropertyFlags::LAZY);
        Property { flags: property.flags - PropertyFlags::LAZY, ..property }
    }
}

impl Vm {
    /// What built-in scripts call `$name`.
    pub fn builtin_helper(&self, name: crate::StrView<'_>) -> Option<Value> {
        let mut helpers = self.hooks.library.helpers.iter().copied().flatten();
        helpers.find(|member| name == member.key).map(|member| member.make(self))
    }
}
