//! Normalization, and lone surrogates.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use tackjs_runtime::{Arguments, JsResult, JsString, StrView, StringBuilder, Value, Vm};

use super::this_string;

/// The characters, with U+FFFD for each lone surrogate.
pub(super) fn lossy_chars(view: StrView<'_>) -> impl Iterator<Item = char> {
    char::decode_utf16(view.units()).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// The length of the longest start of the text that has no lone surrogate.
fn well_formed_len(view: StrView<'_>) -> usize {
    match view {
        StrView::Latin1(bytes) => bytes.len(),
        StrView::Utf16(_) => char::decode_utf16(view.units()).map_while(Result::ok).map(char::len_utf16).sum(),
    }
}

pub(super) fn push_chars(vm: &Vm, out: &mut StringBuilder, mut chars: impl Iterator<Item = char>) -> JsResult<()> {
    chars.try_for_each(|character| {
        out.push_code_point(character.into());
        vm.check_string_length(out.len())?;
        vm.poll()
    })
}

/// Keeps each lone surrogate, and lets `convert` write the stretches between them.
pub(super) fn map_well_formed(
    vm: &Vm,
    string: JsString,
    convert: impl Fn(&mut StringBuilder, StrView<'_>) -> JsResult<()>,
) -> JsResult<Value> {
    let mut out = StringBuilder::with_capacity(string.len());
    let mut rest = string.view(vm);
    loop {
        vm.poll()?;
        let len = well_formed_len(rest);
        convert(&mut out, rest.slice(0..len))?;
        let Some(lone) = rest.get(len) else { return Ok(out.finish(vm)?.into()) };
        out.push_unit(lone);
        rest = rest.slice(len + 1..rest.len());
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
pub(super) fn normalize(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let form = if args.get(0).is_undefined() { StrView::Latin1(b"NFC") } else { args.get(0).to_string(vm)?.view(vm) };
    let compose = |normalizer: ComposingNormalizerBorrowed<'_>| {
        map_well_formed(vm, string, |out, text| push_chars(vm, out, normalizer.normalize_iter(lossy_chars(text))))
    };
    let decompose = |normalizer: DecomposingNormalizerBorrowed<'_>| {
        map_well_formed(vm, string, |out, text| push_chars(vm, out, normalizer.normalize_iter(lossy_chars(text))))
    };
    let Some(form) = ["NFC", "NFD", "NFKC", "NFKD"].into_iter().find(|name| form == *name) else {
        return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
    };
    match (form, string.view(vm)) {
        (_, StrView::Latin1(bytes)) if form == "NFC" || bytes.is_ascii() => Ok(string.into()),
        ("NFC", _) => compose(ComposingNormalizerBorrowed::new_nfc()),
        ("NFKC", _) => compose(ComposingNormalizerBorrowed::new_nfkc()),
        ("NFD", _) => decompose(DecomposingNormalizerBorrowed::new_nfd()),
        _ => decompose(DecomposingNormalizerBorrowed::new_nfkd()),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub(super) fn is_well_formed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let view = this_string(vm, args)?.view(vm);
    Ok((well_formed_len(view) == view.len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub(super) fn to_well_formed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    if well_formed_len(string.view(vm)) == string.len() {
        return Ok(string.into());
    }
    let mut out = StringBuilder::new();
    push_chars(vm, &mut out, lossy_chars(string.view(vm)))?;
    Ok(out.finish(vm)?.into())
}
