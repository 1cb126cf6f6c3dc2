//! `Uint8Array` to and from base64 and hex.

use std::cell::Cell;

use tackjs_runtime::{Arguments, ElementKind, JsResult, JsString, Object, RealmSlot, StrView, Value, Vm};

use super::{TypedArray, TypedData};
use crate::binary::memory::{self, Bytes};
use crate::binary::method_name;

type Alphabet = [u8; 64];
const STANDARD: &Alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const URL_SAFE: &Alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// What to do with a last chunk of fewer than four digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

/// The bytes that have been decoded so far, and the characters that they came from.
struct Decoded {
    bytes: Vec<u8>,
    limit: usize,
    read: usize,
}

/// The message of a SyntaxError.
type Malformed = &'static str;

impl Decoded {
    fn room(&self) -> usize {
        self.limit - self.bytes.len()
    }

    /// Adds the bytes of a chunk of two to four digits, and says whether the bits left over were zero.
    fn push_chunk(&mut self, chunk: u32, digits: usize) -> bool {
        let bytes = (chunk << (32 - 6 * digits)).to_be_bytes();
        self.bytes.extend_from_slice(&bytes[..digits - 1]);
        bytes[digits - 1] == 0
    }

    fn read_base64(&mut self, text: StrView<'_>, alphabet: &Alphabet, last: LastChunk) -> Result<(), Malformed> {
        const INVALID: Malformed = "Found a character that cannot be part of a valid base64 string";
        const INCOMPLETE: Malformed = "The base64 input ends with an incomplete chunk";
        if self.room() == 0 {
            return Ok(());
        }
        let mut values = [None; 128];
        alphabet.iter().zip(0u8..).for_each(|(&digit, value)| values[usize::from(digit)] = Some(value));
        let mut units = text.units().enumerate().filter(|&(_, unit)| !matches!(unit, 9 | 10 | 12 | 13 | 32));
        let (mut chunk, mut digits, mut padding) = (0, 0, 0);
        for (index, unit) in &mut units {
            if unit == u16::from(b'=') && digits >= 2 && digits + padding < 4 {
                padding += 1;
                continue;
            }
            let value = values.get(usize::from(unit)).copied().flatten().filter(|_| padding == 0).ok_or(INVALID)?;
            if digits > self.room() {
                return Ok(());
            }
            (chunk, digits) = (chunk << 6 | u32::from(value), digits + 1);
            if digits == 4 {
                self.push_chunk(chunk, digits);
                (chunk, digits, self.read) = (0, 0, index + 1);
                if self.room() == 0 {
                    return Ok(());
                }
            }
        }
        if digits > 0 {
            match last {
                _ if digits + padding == 4 => {}
                LastChunk::StopBeforePartial => return Ok(()),
                LastChunk::Loose if digits > 1 && padding == 0 => {}
                _ => return Err(INCOMPLETE),
            }
            if !self.push_chunk(chunk, digits) && last == LastChunk::Strict {
                self.bytes.truncate(self.bytes.len() - (digits - 1));
                return Err("The base64 input ends with padding bits that are not zero");
            }
        }
        self.read = text.len();
        Ok(())
    }

    fn read_hex(&mut self, text: StrView<'_>) -> Result<(), Malformed> {
        const INVALID: Malformed = "Input string must contain hex characters in even length";
        if !text.len().is_multiple_of(2) {
            return Err(INVALID);
        }
        let digit = |index| char::from_u32(text.at(index).into()).and_then(|digit| digit.to_digit(16)).ok_or(INVALID);
        while self.read < text.len() && self.room() > 0 {
            self.bytes.push((digit(self.read)? << 4 | digit(self.read + 1)?) as u8);
            self.read += 2;
        }
        Ok(())
    }
}

/// A text, and how to read it.
enum Input {
    Base64(JsString, &'static Alphabet, LastChunk),
    Hex(JsString),
}

impl Input {
    fn text(vm: &Vm, args: &Arguments<'_>) -> JsResult<JsString> {
        args.get(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))
    }

    fn base64(vm: &Vm, args: &Arguments<'_>) -> JsResult<Input> {
        let (text, options) = (Input::text(vm, args)?, args.get(1));
        let choices = [
            ("loose", LastChunk::Loose),
            ("strict", LastChunk::Strict),
            ("stop-before-partial", LastChunk::StopBeforePartial),
        ];
        Ok(Input::Base64(text, alphabet(vm, options)?, choose(vm, options, "lastChunkHandling", &choices)?))
    }

    fn decode(self, vm: &Vm, limit: usize) -> (Decoded, Result<(), Malformed>) {
        let mut decoded = Decoded { bytes: Vec::new(), limit, read: 0 };
        let result = match self {
            Input::Base64(text, alphabet, last) => decoded.read_base64(text.view(vm), alphabet, last),
            Input::Hex(text) => decoded.read_hex(text.view(vm)),
        };
        (decoded, result)
    }

    fn into_new_array(self, vm: &Vm) -> JsResult<Value> {
        let (mut decoded, result) = self.decode(vm, usize::MAX);
        result.map_err(|message| vm.syntax_error(message))?;
        let array = TypedData::zeroed(vm, None, ElementKind::Uint8Array, decoded.bytes.len() as u64)?;
        memory::copy(array.bytes(), as_cells(&mut decoded.bytes));
        Ok(array.into())
    }

    /// Writes what can be decoded, even if an error follows, and gives `{ read, written }`.
    fn write_into(self, vm: &Vm, args: &Arguments<'_>, array: TypedArray) -> JsResult<Value> {
        static SHAPE: RealmSlot = RealmSlot::new();
        let (mut decoded, result) = self.decode(vm, array.checked_length(vm, args)?);
        memory::copy(array.bytes(), as_cells(&mut decoded.bytes));
        result.map_err(|message| vm.syntax_error(message))?;
        let shape = SHAPE.plain_shape(vm, || [vm.key("read"), vm.key("written")]);
        Ok(Object::with_shape(vm, shape, &[decoded.read.into(), decoded.bytes.len().into()]).into())
    }
}

fn as_cells(bytes: &mut [u8]) -> &Bytes {
    Cell::from_mut(bytes).as_slice_of_cells()
}

fn option(vm: &Vm, options: Value, name: &str) -> JsResult<Value> {
    match options.as_object() {
        Some(options) => options.get(vm, vm.key(name)),
        None if options.is_undefined() => Ok(Value::UNDEFINED),
        None => Err(vm.type_error(format!("{} is not an options object", vm.describe(options)))),
    }
}

/// The choice that an option names. The first is the default.
fn choose<T: Copy>(vm: &Vm, options: Value, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let value = option(vm, options, name)?;
    let is_chosen = |spelling| value.is_undefined() || value.as_string().is_some_and(|text| text.view(vm) == spelling);
    let choice = choices.iter().find(|(spelling, _)| is_chosen(*spelling)).map(|&(_, choice)| choice);
    choice.ok_or_else(|| vm.type_error(format!("invalid option {} for {name}", vm.describe(value))))
}

fn alphabet(vm: &Vm, options: Value) -> JsResult<&'static Alphabet> {
    choose(vm, options, "alphabet", &[("base64", STANDARD), ("base64url", URL_SAFE)])
}

fn this_bytes(vm: &Vm, args: &Arguments<'_>) -> JsResult<TypedArray> {
    let array = args.this.instance::<TypedData>(vm).filter(|array| array.kind == ElementKind::Uint8Array);
    array.ok_or_else(|| vm.incompatible_receiver(&method_name(vm, args, "Uint8Array"), args.this))
}

/// <https://tc39.es/ecma262/#sec-uint8array.frombase64>
pub(super) fn from_base64(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Input::base64(vm, args)?.into_new_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.fromhex>
pub(super) fn from_hex(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Input::Hex(Input::text(vm, args)?).into_new_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64>
pub(super) fn set_from_base64(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    Input::base64(vm, args)?.write_into(vm, args, array)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfromhex>
pub(super) fn set_from_hex(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    Input::Hex(Input::text(vm, args)?).write_into(vm, args, array)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64>
pub(super) fn to_base64(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (array, alphabet) = (this_bytes(vm, args)?, alphabet(vm, args.get(0))?);
    let omits_padding = option(vm, args.get(0), "omitPadding")?.is_truthy();
    let length = array.checked_length(vm, args)?;
    let padded_length = length.div_ceil(3) * 4;
    vm.check_string_length(padded_length)?;
    let mut text = Vec::with_capacity(padded_length);
    for bytes in array.bytes_from(0, length).chunks(3) {
        let chunk = bytes.iter().fold(0, |chunk, byte| chunk << 8 | usize::from(byte.get())) << (8 * (3 - bytes.len()));
        text.extend([18, 12, 6, 0].map(|shift| alphabet[chunk >> shift & 63]));
    }
    text.truncate((length * 4).div_ceil(3));
    if !omits_padding {
        text.resize(padded_length, b'=');
    }
    Ok(JsString::from_latin1(vm, &text).into())
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tohex>
pub(super) fn to_hex(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    let length = array.checked_length(vm, args)?;
    vm.check_string_length(length * 2)?;
    let digits = |byte: u8| [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    let text: Vec<u8> = array.bytes_from(0, length).iter().flat_map(|byte| digits(byte.get())).collect();
    Ok(JsString::from_latin1(vm, &text).into())
}
