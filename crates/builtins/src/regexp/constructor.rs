//! Making RegExp objects, and giving one a new pattern.

use tackjs_regexp::Flags;
use tackjs_runtime::regexp::{Pattern, RegExp};
use tackjs_runtime::{Arguments, Field, Instance, Intrinsic, JsResult, Object, PropertyFlags, Record, Value, Vm};

use super::{Engine, incompatible_receiver};

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
pub(super) fn regexp(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (mut source, mut flags) = (args.get(0), args.get(1));
    let (callee, is_regexp) = (args.callee.object(), is_regexp(vm, source)?);
    if args.new_target.is_none()
        && is_regexp
        && flags.is_undefined()
        && source.get(vm, vm.names.constructor)? == callee.into()
    {
        return Ok(source);
    }
    let original = source.instance::<RegExp>(vm).map(|regexp| regexp.pattern.get());
    if let Some(original) = original {
        source = original.source.into();
    } else if is_regexp {
        let object = source;
        source = object.get(vm, vm.key("source"))?;
        if flags.is_undefined() {
            flags = object.get(vm, vm.names.flags)?;
        }
    }
    let subclass = args.new_target.filter(|&target| target != callee);
    let prototype = subclass.map(|target| vm.prototype_for(Some(target), Intrinsic::RegExpPrototype)).transpose()?;
    let pattern = original.filter(|_| flags.is_undefined()).map_or_else(|| parse(vm, source, flags), Ok)?;
    if prototype.is_none() {
        return Ok(RegExp::create(vm, pattern).into());
    }
    let object = Instance::new(vm, prototype, RegExp { pattern: Field::new(pattern), home: None }).object();
    object.put(vm, vm.names.last_index, Value::int32(0), PropertyFlags::WRITABLE);
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
pub(super) fn compile(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let regexp = args.this.instance::<RegExp>(vm).filter(|regexp| regexp.home == Some(vm.realm()));
    let regexp = regexp.ok_or_else(|| incompatible_receiver(vm, args))?;
    let pattern = match args.get(0).instance::<RegExp>(vm) {
        Some(original) if args.get(1).is_undefined() => original.pattern.get(),
        Some(_) => return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another")),
        None => parse(vm, args.get(0), args.get(1))?,
    };
    regexp.pattern.set(vm, regexp, pattern);
    Engine::of(vm).set_last_index(vm, regexp.object(), 0)?;
    Ok(args.this)
}

/// RegExpCreate.
pub(crate) fn create(vm: &Vm, source: Value, flags: Value) -> JsResult<Object> {
    Ok(RegExp::create(vm, parse(vm, source, flags)?).object())
}

/// IsRegExp.
#[inline]
pub(crate) fn is_regexp(vm: &Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = object.get(vm, vm.symbols.match_)?;
    Ok(if matcher.is_undefined() { object.instance::<RegExp>(vm).is_some() } else { matcher.is_truthy() })
}

fn parse(vm: &Vm, source: Value, flags: Value) -> JsResult<Record<Pattern>> {
    let text = |value: Value| if value.is_undefined() { Ok(vm.names.empty.to_string(vm)) } else { value.to_string(vm) };
    let (source, letters) = (text(source)?, text(flags)?);
    let letters = letters.view(vm).slice(0..letters.len().min(100)).to_string();
    let flags = Flags::parse(&letters)
        .ok_or_else(|| vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{letters}'")))?;
    Pattern::parse(vm, source, flags)
}
