//! Functions written in JavaScript, and the properties that all functions make lazily.

use std::mem::offset_of;
use std::rc::Rc;

use tackjs_bytecode::{FunctionFlags, FunctionTemplate};
use tackjs_heap::Gc;

use crate::gc::{CellType, Kind};
use crate::object::ObjectCell;
use crate::shape::ShapeFlags;
use crate::{
    Class, Code, ElementKind, Intrinsic, JsString, NativeFunction, Object, OwnProperty, PropertyFlags, PropertyKey,
    Realm, Shape, Value, Vm, trace_fields,
};

/// Code and the scope that it closed over.
#[repr(C)]
pub struct Closure {
    object: ObjectCell,
    pub code: Gc<Code>,
    /// A scope, or undefined.
    pub scope: Value,
}
trace_fields!(Closure { code, scope });

// SAFETY: an `ObjectCell` starts with the header, and only `Closure::new` uses this kind.
unsafe impl CellType for Closure {
    const KIND: Kind = Kind::Closure;
}

impl Closure {
    pub const CODE_OFFSET: usize = offset_of!(Closure, code);
    pub const SCOPE_OFFSET: usize = offset_of!(Closure, scope);

    #[inline]
    pub fn new(vm: &Vm, code: Gc<Code>, scope: Value) -> Gc<Closure> {
        if code.closure_count.get() < 2 {
            code.closure_count.set(code.closure_count.get() + 1);
        }
        vm.allocate(Closure {
            object: ObjectCell::new(Kind::Closure, code.closure_shape.id(), ElementKind::None),
            code,
            scope,
        })
    }

    /// The function for a freshly compiled script, module, eval or dynamic function, in the current realm.
    pub fn of_template(vm: &Vm, template: Rc<FunctionTemplate>, scope: Value) -> Object {
        Closure::new(vm, Code::new(vm, template), scope).object()
    }

    #[inline(always)]
    pub fn object(&self) -> Object {
        // SAFETY: the cell starts with an `ObjectCell`.
        Object(unsafe { self.as_gc().cast() })
    }

    /// The initial `prototype` property. A class gets its own from its definition.
    fn new_prototype_property(&self, vm: &Vm) -> Option<Object> {
        let (flags, realm) = (self.code.flags, self.code.realm);
        if flags.contains(FunctionFlags::GENERATOR) {
            let is_async = flags.contains(FunctionFlags::ASYNC);
            let parent = if is_async { Intrinsic::AsyncGeneratorPrototype } else { Intrinsic::GeneratorPrototype };
            return Some(Object::with_prototype(vm, Some(realm.intrinsic(vm, parent))));
        }
        (flags.contains(FunctionFlags::CONSTRUCTOR) && !flags.contains(FunctionFlags::CLASS_CONSTRUCTOR)).then(|| {
            let prototype = Object::with_prototype(vm, Some(realm.intrinsic(vm, Intrinsic::ObjectPrototype)));
            prototype.put(vm, vm.names.constructor, self.object(), PropertyFlags::HIDDEN);
            prototype
        })
    }
}

impl Realm {
    /// The shape of a function that has not made its properties yet.
    pub(crate) fn closure_shape(self, vm: &Vm, flags: FunctionFlags) -> Gc<Shape> {
        let prototype = match (flags.contains(FunctionFlags::ASYNC), flags.contains(FunctionFlags::GENERATOR)) {
            (false, false) => Intrinsic::FunctionPrototype,
            (false, true) => Intrinsic::GeneratorFunctionPrototype,
            (true, false) => Intrinsic::AsyncFunctionPrototype,
            (true, true) => Intrinsic::AsyncGeneratorFunctionPrototype,
        };
        let prototype = self.intrinsic(vm, prototype);
        let known = &self.0.lazy_function_shapes[usize::from(flags.contains(FunctionFlags::ASYNC)) * 2
            + usize::from(flags.contains(FunctionFlags::GENERATOR))];
        known.get().unwrap_or_else(|| {
            let shape = Shape::new_root(vm, Some(prototype), Class::FUNCTION, 0);
            shape.add_flags(ShapeFlags::LAZY_FUNCTION);
            known.set(vm, self.0, Some(shape));
            shape
        })
    }
}

impl Vm {
    #[inline]
    pub(crate) fn is_function_property(&self, key: PropertyKey) -> bool {
        key == self.names.prototype || key == self.names.length || key == self.names.name
    }
}

impl Object {
    #[inline(always)]
    pub fn as_closure(self) -> Option<Gc<Closure>> {
        Value::from(self).downcast()
    }

    #[inline(always)]
    pub fn as_native(self) -> Option<Gc<NativeFunction>> {
        Value::from(self).downcast()
    }

    #[inline(never)]
    pub(crate) fn make_function_properties(self, vm: &Vm) {
        self.adopt(Shape::root(vm, self.shape(vm).prototype, Class::FUNCTION, 0));
        let (length, name, prototype) = match (self.as_closure(), self.as_native()) {
            (Some(closure), _) => {
                let template = &closure.code.template;
                (template.length(), JsString::from_text(vm, template.name()), closure.new_prototype_property(vm))
            }
            (_, Some(native)) => (native.length, native.name, None),
            _ => unreachable!("only closures and native functions are lazy"),
        };
        let add = |key, value, flags| self.add_named(vm, key, OwnProperty::data(value, flags));
        add(vm.names.length, Value::int32(length.into()), PropertyFlags::CONFIGURABLE);
        add(vm.names.name, name.into(), PropertyFlags::CONFIGURABLE);
        prototype.inspect(|&prototype| add(vm.names.prototype, prototype.into(), PropertyFlags::WRITABLE));
    }
}
