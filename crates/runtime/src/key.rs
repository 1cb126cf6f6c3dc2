//! Property keys.

use crate::gc::Trace;
use crate::{JsString, StrView, Symbol, SymbolKind, Value, Vm};

/// An array index, an atom that spells no array index, or a symbol. Equal keys have equal bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct PropertyKey(Value);

impl PropertyKey {
    /// The largest array index.
    pub const MAX_INDEX: u32 = u32::MAX - 1;

    /// The key for an index up to `MAX_INDEX`.
    #[inline(always)]
    pub const fn index(index: u32) -> PropertyKey {
        PropertyKey(Value::int32(index as i32))
    }

    /// The key for a whole number of any size.
    #[inline]
    pub fn from_u64(vm: &Vm, number: u64) -> PropertyKey {
        match u32::try_from(number) {
            Ok(index) if index <= PropertyKey::MAX_INDEX => PropertyKey::index(index),
            _ => vm.key(&number.to_string()),
        }
    }

    #[inline]
    pub fn from_string(vm: &Vm, string: JsString) -> PropertyKey {
        match string.view(vm).as_array_index() {
            Some(index) => PropertyKey::index(index),
            None => PropertyKey(string.to_atom(vm).into()),
        }
    }

    #[inline]
    pub fn from_view(vm: &Vm, view: StrView<'_>) -> PropertyKey {
        view.as_array_index().map_or_else(|| PropertyKey(JsString::atom(vm, view).into()), PropertyKey::index)
    }

    /// Takes back a value from `to_stored`, or a name among a function's constants.
    #[inline(always)]
    pub fn from_stored(value: Value) -> PropertyKey {
        PropertyKey(value)
    }

    /// The key in a form for a [`crate::ValueList`]. Scripts must get `to_value` instead.
    #[inline(always)]
    pub fn to_stored(self) -> Value {
        self.0
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int32().map(|index| index as u32)
    }

    /// The name, unless this is an index or a symbol.
    #[inline(always)]
    pub fn as_atom(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.is(SymbolKind::Private))
    }

    /// The string or symbol that a script sees.
    #[inline]
    pub fn to_value(self, vm: &Vm) -> Value {
        self.as_index().map_or(self.0, |index| vm.number_to_string(index.into()).into())
    }

    /// The key as a string; for a symbol, its description in brackets, as in a function's name.
    #[inline]
    pub fn to_string(self, vm: &Vm) -> JsString {
        self.to_value(vm).as_string().unwrap_or_else(|| self.symbol_as_name(vm))
    }

    fn symbol_as_name(self, vm: &Vm) -> JsString {
        match self.as_symbol().and_then(Symbol::description) {
            Some(description) if self.is_private() => description,
            Some(description) => {
                let mut name = crate::StringBuilder::new();
                name.push_str("[");
                name.push_string(vm, description);
                name.push_str("]");
                JsString::from_view(vm, name.view())
            }
            None => vm.string(""),
        }
    }

    /// The key as an error message shows it.
    pub fn describe(self, vm: &Vm) -> String {
        self.as_symbol().map_or_else(|| self.to_string(vm).to_rust_string(vm), |symbol| symbol.describe(vm))
    }
}

impl From<Symbol> for PropertyKey {
    #[inline(always)]
    fn from(symbol: Symbol) -> PropertyKey {
        PropertyKey(symbol.into())
    }
}

impl Trace for PropertyKey {
    #[inline]
    fn trace(&self, tracer: &mut tackjs_heap::Tracer) {
        self.0.trace(tracer);
    }
}

impl Vm {
    /// The key with this text. It costs a hash lookup; `Vm::names` has the keys that hot code needs.
    #[inline]
    pub fn key(&self, text: &str) -> PropertyKey {
        StrView::with_str(text, |view| PropertyKey::from_view(self, view))
    }
}
