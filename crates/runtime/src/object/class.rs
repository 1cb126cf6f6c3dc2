//! Classes of object: their internal slots, and how exotic ones behave.

use std::ops::Deref;

use tackjs_heap::{CellPtr, Gc, Tracer};

use super::{ElementKind, KeyList, Object, ObjectCell, OwnProperty, PropertyDescriptor};
use crate::gc::{AsCell, Kind, Trace};
use crate::shape::Shape;
use crate::{JsResult, PropertyKey, Realm, Value, Vm};

/// What objects with the same internal slots have in common. Its address identifies it.
pub struct Class {
    /// As in "[object Map]", for messages.
    pub name: &'static str,
    pub exotic: Option<&'static dyn Exotic>,
    pub(crate) trace: unsafe fn(Object, &mut Tracer),
    pub(crate) sweep: unsafe fn(Object, &Vm, &Tracer),
}

static OBJECT: Class = Class::plain("Object");
static ARRAY: Class = Class::plain("Array");
static FUNCTION: Class = Class::plain("Function");
static ARGUMENTS: Class = Class::plain("Arguments");

impl Class {
    pub const OBJECT: &'static Class = &OBJECT;
    pub const ARRAY: &'static Class = &ARRAY;
    /// Closures and native functions.
    pub const FUNCTION: &'static Class = &FUNCTION;
    /// `arguments` objects that alias no parameter.
    pub const ARGUMENTS: &'static Class = &ARGUMENTS;

    const fn plain(name: &'static str) -> Class {
        Class { name, exotic: None, trace: |_, _| (), sweep: |_, _, _| () }
    }

    pub const fn of<T: InstanceData>(name: &'static str, exotic: Option<&'static dyn Exotic>) -> Class {
        // SAFETY: both are called only with an object of this class, which `Instance::<T>` made.
        unsafe {
            Class {
                name,
                exotic,
                trace: |object, tracer| object.0.cast::<InstanceCell<T>>().data.trace(tracer),
                sweep: |object, vm, tracer| object.0.cast::<InstanceCell<T>>().data.sweep(vm, tracer),
            }
        }
    }

    #[inline(always)]
    pub fn is(&self, other: &Class) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The internal slots of a class. Declare it with [`crate::object_class!`].
pub trait InstanceData: Trace + Sized + 'static {
    fn class() -> &'static Class;

    /// Drops weak entries once marking has ended, if tracing passed this object to `Tracer::sweep_later`.
    fn sweep(&self, _vm: &Vm, _tracer: &Tracer) {}
}

/// Makes a type the internal slots of a class: `object_class!(MapData, "Map")`. Then may come `exotic = VALUE`,
/// and after a semicolon, methods of [`InstanceData`].
#[macro_export]
macro_rules! object_class {
    ($type:ty, $name:literal $(, exotic = $exotic:expr)? $(; $($method:item)+)?) => {
        impl $crate::InstanceData for $type {
            #[inline(always)]
            fn class() -> &'static $crate::Class {
                static CLASS: $crate::Class = $crate::Class::of::<$type>($name, {
                    let _exotic: Option<&'static dyn $crate::Exotic> = None;
                    $(let _exotic: Option<&'static dyn $crate::Exotic> = Some(&$exotic);)?
                    _exotic
                });
                &CLASS
            }
            $($($method)+)?
        }
    };
}

#[repr(C)]
pub(crate) struct InstanceCell<T> {
    object: ObjectCell,
    data: T,
}

/// An object whose internal slots are a `T`.
pub struct Instance<T> {
    cell: Gc<InstanceCell<T>>,
}

impl<T: InstanceData> Instance<T> {
    #[inline]
    pub fn new(vm: &Vm, prototype: Option<Object>, data: T) -> Self {
        Instance::create(vm, Kind::Instance, Shape::root(vm, prototype, T::class(), 0), &[], data)
    }

    /// An object that [`Exotic::call`] runs.
    pub fn new_callable(vm: &Vm, prototype: Option<Object>, data: T) -> Self {
        Instance::create(vm, Kind::CallableInstance, Shape::root(vm, prototype, T::class(), 0), &[], data)
    }

    /// An object with a shared shape of this class, and one value for each of its properties.
    #[inline]
    pub fn with_shape(vm: &Vm, shape: Gc<Shape>, values: &[Value], data: T) -> Self {
        assert!(shape.class.is(T::class()) && shape.inline_capacity() == 0);
        Instance::create(vm, Kind::Instance, shape, values, data)
    }

    #[inline]
    fn create(vm: &Vm, kind: Kind, shape: Gc<Shape>, values: &[Value], data: T) -> Self {
        let object = ObjectCell::new(kind, shape.id(), ElementKind::None);
        let instance = Instance { cell: vm.allocate(InstanceCell { object, data }) };
        instance.object().fill_out_of_line(vm, shape, values);
        instance
    }
}

impl<T> Instance<T> {
    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an `ObjectCell`.
        Object(unsafe { self.cell.cast() })
    }

    /// The object whose internal slots are `data`, for `Tracer::sweep_later`.
    ///
    /// # Safety
    /// `data` is inside an `Instance`, as it is in `trace` and `sweep`.
    pub unsafe fn cell_of(data: &T) -> CellPtr {
        // SAFETY: the caller's promise.
        unsafe { Gc::from_address(std::ptr::from_ref(data).addr() - std::mem::offset_of!(InstanceCell<T>, data)) }
    }
}

impl Object {
    /// The object as an instance of `T`, if it is one.
    #[inline(always)]
    pub fn instance<T: InstanceData>(self, vm: &Vm) -> Option<Instance<T>> {
        // SAFETY: only `Instance::<T>` makes objects of `T`'s class.
        self.class(vm).is(T::class()).then(|| Instance { cell: unsafe { self.0.cast() } })
    }
}

impl Value {
    /// The value as an instance of `T`, if it is one.
    #[inline(always)]
    pub fn instance<T: InstanceData>(self, vm: &Vm) -> Option<Instance<T>> {
        self.as_object()?.instance(vm)
    }
}

impl<T> Deref for Instance<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.cell.data
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Instance<T> {}

impl<T> PartialEq for Instance<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cell == other.cell
    }
}

impl<T> AsCell for Instance<T> {
    #[inline(always)]
    fn as_cell(self) -> CellPtr {
        self.cell.erase()
    }
}

impl<T> Trace for Instance<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.cell);
    }
}

impl<T> From<Instance<T>> for Value {
    #[inline(always)]
    fn from(instance: Instance<T>) -> Value {
        instance.object().into()
    }
}

/// The internal methods that a class overrides. Those that take a key run only for keys that it `intercepts`,
/// never for private ones, and the native stack has been checked before any runs.
pub trait Exotic: Sync {
    /// Whether this key is special. The answer depends on the key alone. Other keys are ordinary, and get cached.
    fn intercepts(&self, vm: &Vm, key: PropertyKey) -> bool;

    fn get_own_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        Ok(object.ordinary_get_own_property(vm, key))
    }

    fn define(&self, vm: &Vm, object: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        object.ordinary_define(vm, key, descriptor)
    }

    fn has_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        if self.get_own_property(vm, object, key)?.is_some() {
            return Ok(true);
        }
        object.shape(vm).prototype.map_or(Ok(false), |prototype| prototype.has_property(vm, key))
    }

    fn get(&self, vm: &Vm, object: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match (self.get_own_property(vm, object, key)?, object.shape(vm).prototype) {
            (Some(own), _) => own.read(vm, receiver),
            (None, Some(prototype)) => prototype.get_for(vm, key, receiver),
            (None, None) => Ok(Value::UNDEFINED),
        }
    }

    fn set(&self, vm: &Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        match (self.get_own_property(vm, object, key)?, object.shape(vm).prototype) {
            (None, Some(prototype)) => prototype.try_set(vm, key, value, receiver),
            (found, _) => super::methods::set_through(vm, found, key, value, receiver),
        }
    }

    fn delete(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        Ok(object.ordinary_delete(vm, key))
    }

    fn own_keys(&self, vm: &Vm, object: Object) -> JsResult<KeyList> {
        Ok(object.ordinary_own_keys(vm))
    }

    /// Whether `get_prototype` can differ from the shape's prototype, as a proxy's does.
    fn overrides_prototype(&self) -> bool {
        false
    }

    fn get_prototype(&self, vm: &Vm, object: Object) -> JsResult<Option<Object>> {
        Ok(object.shape(vm).prototype)
    }

    fn set_prototype(&self, vm: &Vm, object: Object, prototype: Option<Object>) -> JsResult<bool> {
        Ok(object.ordinary_set_prototype(vm, prototype))
    }

    fn is_extensible(&self, vm: &Vm, object: Object) -> JsResult<bool> {
        Ok(object.ordinary_is_extensible(vm))
    }

    fn prevent_extensions(&self, vm: &Vm, object: Object) -> JsResult<bool> {
        object.ordinary_prevent_extensions(vm);
        Ok(true)
    }

    /// IsArray, which sees through proxies.
    fn is_array(&self, _vm: &Vm, _object: Object) -> JsResult<bool> {
        Ok(false)
    }

    /// Runs an object made by [`Instance::new_callable`].
    fn call(&self, vm: &Vm, object: Object, _this: Value, _arguments: &[Value]) -> JsResult<Value> {
        Err(vm.not_callable(object.into()))
    }

    fn is_constructor(&self, _vm: &Vm, _object: Object) -> bool {
        false
    }

    fn construct(&self, vm: &Vm, object: Object, _arguments: &[Value], _new_target: Object) -> JsResult<Object> {
        Err(vm.not_constructor(object.into()))
    }

    /// The function that a bound function calls.
    fn bound_target(&self, _vm: &Vm, _object: Object) -> Option<Object> {
        None
    }

    /// GetFunctionRealm of a callable instance.
    fn function_realm(&self, vm: &Vm, _object: Object) -> JsResult<Realm> {
        Ok(vm.realm())
    }
}
