//! Case mapping. It is the same in every locale.

use smallvec::SmallVec;
use tackjs_runtime::{Arguments, JsResult, JsString, StrView, Value, Vm};

use super::this_string;
use super::unicode::{lossy_chars, map_well_formed, push_chars};

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase>
pub(super) fn to_lower_case(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(match map_ascii(vm, string, |byte| byte.to_ascii_lowercase()) {
        Some(mapped) => mapped.into(),
        // The lower case of a sigma depends on its neighbours, so this goes by text and not by character.
        None => map_well_formed(vm, string, |out, text| push_chars(vm, out, text.to_string().to_lowercase().chars()))?,
    })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.touppercase>
pub(super) fn to_upper_case(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(match map_ascii(vm, string, |byte| byte.to_ascii_uppercase()) {
        Some(mapped) => mapped.into(),
        None => map_well_formed(vm, string, |out, text| {
            push_chars(vm, out, lossy_chars(text).flat_map(char::to_uppercase))
        })?,
    })
}

/// Maps a string that is all ASCII. One that stays the same is not copied.
#[inline]
fn map_ascii(vm: &Vm, string: JsString, map: impl Fn(u8) -> u8) -> Option<JsString> {
    let mut mapped: SmallVec<[u8; 128]> = match string.view(vm) {
        StrView::Latin1(bytes) if !bytes.is_ascii() => return None,
        StrView::Latin1(bytes) if bytes.iter().all(|&byte| map(byte) == byte) => return Some(string),
        StrView::Latin1(bytes) => SmallVec::from_slice(bytes),
        StrView::Utf16(units) if units.iter().all(|&unit| unit < 0x80) => {
            units.iter().map(|&unit| unit as u8).collect()
        }
        StrView::Utf16(_) => return None,
    };
    mapped.iter_mut().for_each(|byte| *byte = map(*byte));
    Some(JsString::from_latin1(vm, &mapped))
}
