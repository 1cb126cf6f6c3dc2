//! `Object.prototype.toString`, which libraries call to tell types apart.

use tackjs_runtime::{Arguments, Blueprint, JsResult, Object, RealmSlot, StringBuilder, Unpacked, Value, Vm};

pub(super) static FUNCTION: Blueprint = Blueprint::function("toString", 0, to_string);

/// What a value is called when it has no `Symbol.toStringTag`.
#[derive(Clone, Copy, Debug)]
enum Tag {
    Arguments,
    Array,
    Boolean,
    Date,
    Error,
    Function,
    Null,
    Number,
    Object,
    RegExp,
    String,
    Undefined,
}

impl Tag {
    const COUNT: usize = Tag::Undefined as usize + 1;

    fn of(vm: &Vm, object: Object) -> JsResult<Tag> {
        if object.is_array(vm)? {
            return Ok(Tag::Array);
        }
        Ok(match (object.class(vm).name, object.wrapped_value(vm).map(Value::unpack)) {
            _ if object.is_callable() => Tag::Function,
            (_, Some(Unpacked::Boolean(_))) => Tag::Boolean,
            (_, Some(Unpacked::Number(_))) => Tag::Number,
            (_, Some(Unpacked::String(_))) => Tag::String,
            ("Arguments", _) => Tag::Arguments,
            ("Date", _) => Tag::Date,
            ("Error", _) => Tag::Error,
            ("RegExp", _) => Tag::RegExp,
            _ => Tag::Object,
        })
    }

    /// The result as an atom, so that comparing it with a literal reads no characters.
    fn result(self, vm: &Vm) -> Value {
        static RESULTS: [RealmSlot; Tag::COUNT] = [const { RealmSlot::new() }; Tag::COUNT];
        RESULTS[self as usize].get_or_init(vm, || vm.key(&format!("[object {self:?}]")).to_value(vm))
    }
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.this.is_nullish() {
        return Ok(if args.this.is_null() { Tag::Null } else { Tag::Undefined }.result(vm));
    }
    let object = args.this.to_object(vm)?;
    let tag = Tag::of(vm, object)?;
    let Some(custom) = object.get(vm, vm.symbols.to_string_tag)?.as_string() else { return Ok(tag.result(vm)) };
    let mut text = StringBuilder::with_capacity(custom.len() + "[object ]".len());
    text.push_str("[object ");
    text.push_string(vm, custom);
    text.push_str("]");
    text.finish(vm).map(Value::from)
}
