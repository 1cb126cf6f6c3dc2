//! Printing a RegExp.

use tackjs_runtime::regexp::RegExp;
use tackjs_runtime::{Arguments, Intrinsic, JsResult, JsString, StringBuilder, Value, Vm};

use super::{FlagText, incompatible_receiver, this_object};

/// `//` would start a comment.
const EMPTY_PATTERN: &str = "(?:)";

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
pub(super) fn source(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match args.this.instance::<RegExp>(vm).map(|regexp| regexp.pattern.get().source) {
        Some(source) if !source.is_empty() => Ok(fit_for_literal(vm, source)?.into()),
        None if args.this != vm.intrinsic(Intrinsic::RegExpPrototype).into() => Err(incompatible_receiver(vm, args)),
        _ => Ok(vm.string(EMPTY_PATTERN).into()),
    }
}

/// Escapes what would end a literal: line terminators, and slashes outside classes.
fn fit_for_literal(vm: &Vm, source: JsString) -> JsResult<JsString> {
    let view = source.view(vm);
    let mut out = StringBuilder::new();
    let (mut copied, mut is_escaped, mut in_class) = (0, false, false);
    for (index, unit) in view.units().enumerate() {
        let character = char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let spelling = match character {
            '/' if !is_escaped && !in_class => Some("\\/"),
            '\n' => Some("\\n"),
            '\r' => Some("\\r"),
            '\u{2028}' => Some("\\u2028"),
            '\u{2029}' => Some("\\u2029"),
            _ => None,
        };
        if let Some(spelling) = spelling {
            out.push_view(view.slice(copied..index - usize::from(is_escaped)));
            out.push_str(spelling);
            copied = index + 1;
        } else if !is_escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        is_escaped = !is_escaped && character == '\\';
    }
    if copied == 0 {
        return Ok(source);
    }
    out.push_view(view.slice(copied..view.len()));
    out.finish(vm)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.tostring>
pub(super) fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let source = object.get(vm, vm.key("source"))?.to_string(vm)?;
    let (FlagText(flags), slash) = (FlagText::of(vm, object)?, vm.string("/"));
    Ok(slash.concat(vm, source)?.concat(vm, slash.concat(vm, flags)?)?.into())
}
