//! Class definitions, methods and the names of functions.

use tackjs_bytecode::MethodFlags;

use crate::{Intrinsic, JsResult, Object, PropertyDescriptor, PropertyFlags, PropertyKey, Value, Vm};

/// Names a function that no script has seen.
pub(super) fn set_function_name(vm: &Vm, function: Object, key: PropertyKey, prefix: &str) -> JsResult<()> {
    let name = vm.string(prefix).concat(vm, key.to_string(vm))?;
    function.put(vm, vm.names.name, name, PropertyFlags::CONFIGURABLE);
    Ok(())
}

pub(super) fn define_method(
    vm: &Vm,
    object: Object,
    key: PropertyKey,
    function: Object,
    flags: MethodFlags,
) -> JsResult<()> {
    let mut descriptor = PropertyDescriptor {
        enumerable: Some(flags.contains(MethodFlags::ENUMERABLE)),
        configurable: Some(true),
        ..PropertyDescriptor::default()
    };
    let (field, prefix) = if flags.contains(MethodFlags::GETTER) {
        (&mut descriptor.getter, "get ")
    } else if flags.contains(MethodFlags::SETTER) {
        (&mut descriptor.setter, "set ")
    } else {
        descriptor.writable = Some(true);
        (&mut descriptor.value, "")
    };
    *field = Some(function.into());
    if flags.contains(MethodFlags::UNNAMED) {
        set_function_name(vm, function, key, prefix)?;
    }
    object.define(vm, key, &descriptor)
}

/// Links a new constructor to its heritage, which is the hole if it has none, and gives its `prototype`.
pub(super) fn initialize_class(vm: &Vm, constructor: Object, heritage: Value) -> JsResult<Object> {
    // The constructor and the prototype are one of a kind, so shared shapes would only pile up for them.
    constructor.make_unique(vm);
    let inherited = match heritage {
        Value::HOLE => Some(vm.intrinsic(Intrinsic::ObjectPrototype)),
        Value::NULL => None,
        _ => {
            let refuse = |problem: String| vm.type_error(format!("Class extends value {problem}"));
            let parent = (heritage.as_constructor(vm))
                .ok_or_else(|| refuse(format!("{} is not a constructor or null", vm.describe(heritage))))?;
            let inherited = parent.get(vm, vm.names.prototype)?;
            if !inherited.is_object() && !inherited.is_null() {
                return Err(refuse(format!("does not have valid prototype property {}", vm.describe(inherited))));
            }
            constructor.replace_prototype(vm, Some(parent));
            inherited.as_object()
        }
    };
    let prototype = Object::with_prototype(vm, inherited);
    prototype.make_unique(vm);
    prototype.put(vm, vm.names.constructor, constructor, PropertyFlags::HIDDEN);
    constructor.put(vm, vm.names.prototype, prototype, PropertyFlags::empty());
    Ok(prototype)
}
