//! `exec` and `test`, and the result arrays of matches.

use smallvec::SmallVec;
use tackjs_regexp::Flags;
use tackjs_runtime::regexp::RegExp;
use tackjs_runtime::{Arguments, Array, Instance, JsResult, JsString, Object, PropertyFlags, Value, Vm};

use super::engine::{Engine, Match, is_native, step_at};
use super::{incompatible_receiver, this_object};

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
#[inline(never)]
pub(super) fn exec(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let regexp = args.this.instance::<RegExp>(vm).ok_or_else(|| incompatible_receiver(vm, args))?;
    let subject = args.get(0).to_string(vm)?;
    Engine::of(vm).exec(vm, regexp, subject)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
pub(super) fn test(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    Ok(Value::boolean(match Engine::pristine(vm, args.this) {
        Some(pristine) => pristine.engine.find(vm, pristine.regexp, subject)?.is_some(),
        None => call_exec(vm, object, subject)?.is_some(),
    }))
}

/// RegExpExec: runs whatever `exec` method the object has.
pub(super) fn call_exec(vm: &Vm, object: Object, subject: JsString) -> JsResult<Option<Object>> {
    vm.poll()?;
    if let Some(pristine) = Engine::pristine(vm, object.into()) {
        return Ok(pristine.engine.exec(vm, pristine.regexp, subject)?.as_object());
    }
    let method = object.get(vm, vm.names.exec)?;
    let result = if method.is_callable() && !is_native(vm, method, exec) {
        vm.call(method, object.into(), &[subject.into()])?
    } else {
        let regexp = object.instance::<RegExp>(vm);
        let regexp = regexp.ok_or_else(|| vm.incompatible_receiver("RegExp.prototype.exec", object.into()))?;
        Engine::of(vm).exec(vm, regexp, subject)?
    };
    if !result.is_object() && !result.is_null() {
        return Err(vm.type_error(format!("{} is not an object or null", vm.describe(result))));
    }
    Ok(result.as_object())
}

/// One turn of a loop over all matches: the result of `exec` and its matched text. An empty match moves `lastIndex` on.
pub(super) fn call_exec_and_advance(
    vm: &Vm,
    object: Object,
    subject: JsString,
    unicode: bool,
) -> JsResult<Option<(Object, JsString)>> {
    let Some(result) = call_exec(vm, object, subject)? else { return Ok(None) };
    let matched = result.get_index(vm, 0)?.to_string(vm)?;
    if matched.is_empty() {
        let engine = Engine::of(vm);
        let index = engine.last_index(vm, object)?;
        engine.set_last_index(vm, object, index + step_at(vm, subject, index, unicode) as u64)?;
    }
    Ok(Some((result, matched)))
}

impl Engine {
    /// RegExpBuiltinExec.
    #[inline]
    pub(super) fn exec(self, vm: &Vm, regexp: Instance<RegExp>, subject: JsString) -> JsResult<Value> {
        self.find(vm, regexp, subject)?.map_or(Ok(Value::NULL), |found| result_array(vm, found))
    }

    /// Matches once, reading and updating `lastIndex` as the flags say.
    pub(super) fn find(self, vm: &Vm, regexp: Instance<RegExp>, subject: JsString) -> JsResult<Option<Match>> {
        let last_index = self.last_index(vm, regexp.object())?;
        let pattern = regexp.pattern.get();
        if !pattern.flags.intersects(Flags::GLOBAL | Flags::STICKY) {
            return self.run(vm, pattern, subject, 0, false);
        }
        let start = last_index.min(subject.len() as u64 + 1) as usize;
        let found = self.run(vm, pattern, subject, start, pattern.flags.contains(Flags::STICKY))?;
        self.set_last_index(vm, regexp.object(), found.map_or(0, |found| found.end as u64))?;
        Ok(found)
    }
}

fn result_array(vm: &Vm, found: Match) -> JsResult<Value> {
    let engine = found.engine;
    // Nothing here polls, so the values need no root.
    let mut values = SmallVec::<[Value; 16]>::new();
    (0..engine.group_count()).for_each(|group| values.push(engine.group_value(vm, group)));
    let groups = found.named_groups(vm, |group| values[group])?;
    let properties = [found.start.into(), engine.subject().into(), groups];
    let result = Array::with_shape(vm, engine.0.result_shape, &properties, &values);
    if found.pattern.flags.contains(Flags::HAS_INDICES) {
        result.object().put(vm, vm.key("indices"), indices_array(vm, found)?, PropertyFlags::DATA);
    }
    Ok(result.into())
}

#[inline(never)]
fn indices_array(vm: &Vm, found: Match) -> JsResult<Array> {
    let pair = |group| {
        let range = found.engine.group(group);
        range.map_or(Value::UNDEFINED, |range| Array::new(vm, &[range.start.into(), range.end.into()]).into())
    };
    let pairs: Vec<Value> = (0..found.engine.group_count()).map(pair).collect();
    let indices = Array::new(vm, &pairs);
    indices.object().put(vm, vm.names.groups, found.named_groups(vm, |group| pairs[group])?, PropertyFlags::DATA);
    Ok(indices)
}
