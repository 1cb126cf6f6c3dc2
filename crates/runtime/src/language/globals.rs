//! The global declarations of scripts and evals.

use crate::{Array, JsResult, OwnProperty, PropertyDescriptor, PropertyFlags, PropertyKey, Thrown, Value, Vm};

/// The keys in a list of identifiers, which are atoms and never indexes.
fn keys(names: Array) -> impl Iterator<Item = PropertyKey> {
    (0..names.length() as usize).map(move |index| PropertyKey::from_stored(names.elements()[index]))
}

fn is_lexical(vm: &Vm, key: PropertyKey) -> bool {
    vm.realm().lexicals().find_named(vm, key).is_some()
}

fn redeclared(vm: &Vm, key: PropertyKey) -> Thrown {
    vm.syntax_error(format!("Identifier '{}' has already been declared", key.describe(vm)))
}

/// Checks all declarations before it makes any. The lists are those of `RuntimeFunction::DeclareGlobals`.
pub(super) fn declare(vm: &Vm, lists: [Array; 6], deletable: bool) -> JsResult<()> {
    let [lets, constants, function_names, functions, variables, block_functions] = lists;
    let (global, lexicals) = (vm.realm().global(), vm.realm().lexicals());
    let existing = |key| global.ordinary_get_own_property(vm, key);
    let is_permanent = |own: &OwnProperty| !own.is_configurable();
    let can_add = |key| global.ordinary_is_extensible(vm) || existing(key).is_some();

    let is_taken = |&key: &PropertyKey| is_lexical(vm, key) || existing(key).filter(is_permanent).is_some();
    let hoisted = || keys(function_names).chain(keys(variables));
    if let Some(key) =
        keys(lets).chain(keys(constants)).find(is_taken).or_else(|| hoisted().find(|&key| is_lexical(vm, key)))
    {
        return Err(redeclared(vm, key));
    }
    let is_fixed = |&key: &PropertyKey| {
        existing(key).filter(is_permanent).is_some_and(|own| !own.is_writable() || !own.is_enumerable())
    };
    if let Some(key) = keys(function_names).find(is_fixed).or_else(|| hoisted().find(|&key| !can_add(key))) {
        return Err(vm.type_error(format!("Cannot declare the global '{}'", key.describe(vm))));
    }

    keys(lets).for_each(|key| lexicals.put(vm, key, Value::HOLE, PropertyFlags::WRITABLE));
    keys(constants).for_each(|key| lexicals.put(vm, key, Value::HOLE, PropertyFlags::empty()));
    let flags = if deletable { PropertyFlags::DATA } else { PropertyFlags::DATA - PropertyFlags::CONFIGURABLE };
    for (index, key) in keys(function_names).enumerate() {
        let flags = existing(key).filter(is_permanent).map_or(flags, |own| own.flags);
        global.define(vm, key, &PropertyDescriptor::data(functions.elements()[index], flags))?;
    }
    for key in keys(block_functions).filter(|&key| !is_lexical(vm, key) && can_add(key)).chain(keys(variables)) {
        if existing(key).is_none() {
            global.put(vm, key, Value::UNDEFINED, flags);
        }
    }
    Ok(())
}

pub(super) fn initialize(vm: &Vm, key: PropertyKey, value: Value) {
    let lexicals = vm.realm().lexicals();
    if let Some(binding) = lexicals.find_named(vm, key) {
        lexicals.overwrite(vm, binding, value);
    }
}

pub(super) fn set_block_function(vm: &Vm, key: PropertyKey, function: Value) -> JsResult<()> {
    let global = vm.realm().global();
    if !is_lexical(vm, key) {
        global.try_set(vm, key, function, global.into())?;
    }
    Ok(())
}

pub(super) fn delete(vm: &Vm, key: PropertyKey) -> JsResult<bool> {
    Ok(!is_lexical(vm, key) && vm.realm().global().try_delete(vm, key)?)
}
