//! The functions that encode and decode URIs.

use tackjs_runtime::{Arguments, ErrorKind, JsResult, StrView, Thrown, Value, Vm};

use super::escape::{AsciiSet, is_not_percent, push_hex, read_hex, rewrite};

/// The characters that separate the components of a URI.
const RESERVED: &[u8] = b";/?:@&=+$,#";
const UNRESERVED: AsciiSet = AsciiSet::WORD.with(b"-.!~*'()");
/// The length of one encoded byte, such as `%20`.
const ESCAPE_LEN: usize = 3;

#[cold]
fn malformed(vm: &Vm) -> Thrown {
    vm.throw_error(ErrorKind::Uri, "URI malformed")
}

fn encode(vm: &Vm, value: Value, unescaped: AsciiSet) -> JsResult<Value> {
    let keeps = |unit| unescaped.contains(unit);
    rewrite(vm, value, keeps, |text, index, output| {
        let (code_point, len) = text.code_point_at(index);
        let character = char::from_u32(code_point).ok_or_else(|| malformed(vm))?;
        character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_hex(output, b"%", byte));
        Ok(len)
    })
}

/// The character whose UTF-8 bytes are encoded from `start` on.
fn read_character(text: StrView<'_>, start: usize) -> Option<char> {
    let byte = |position: usize| {
        let index = start + position * ESCAPE_LEN;
        read_hex(text, index + 1, 2).filter(|_| !is_not_percent(text.at(index))).map(|byte| byte as u8)
    };
    let mut bytes = [byte(0)?, 0, 0, 0];
    let len = (bytes[0].leading_ones() as usize).max(1);
    let bytes = bytes.get_mut(..len)?;
    for (position, slot) in bytes.iter_mut().enumerate().skip(1) {
        *slot = byte(position)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

fn decode(vm: &Vm, value: Value, still_escaped: AsciiSet) -> JsResult<Value> {
    rewrite(vm, value, is_not_percent, |text, index, output| {
        let character = read_character(text, index).ok_or_else(|| malformed(vm))?;
        if character.is_ascii() && still_escaped.contains(character as u16) {
            output.push_view(text.slice(index..index + ESCAPE_LEN));
        } else {
            output.push_code_point(character.into());
        }
        Ok(character.len_utf8() * ESCAPE_LEN)
    })
}

/// <https://tc39.es/ecma262/#sec-decodeuri-encodeduri>
pub(super) fn decode_uri(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    decode(vm, args.get(0), const { AsciiSet::EMPTY.with(RESERVED) })
}

/// <https://tc39.es/ecma262/#sec-decodeuricomponent-encodeduricomponent>
pub(super) fn decode_uri_component(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    decode(vm, args.get(0), AsciiSet::EMPTY)
}

/// <https://tc39.es/ecma262/#sec-encodeuri-uri>
pub(super) fn encode_uri(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    encode(vm, args.get(0), const { UNRESERVED.with(RESERVED) })
}

/// <https://tc39.es/ecma262/#sec-encodeuricomponent-uricomponent>
pub(super) fn encode_uri_component(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    encode(vm, args.get(0), UNRESERVED)
}
