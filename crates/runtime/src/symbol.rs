//! Symbols and private names.

use tackjs_heap::{Gc, Header};

use crate::gc::{Kind, cell_type};
use crate::shape::ShapeId;
use crate::{JsResult, JsString, Vm, trace_fields};

/// How a symbol was made. The values are not those of any element kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum SymbolKind {
    Unique = 0x80,
    /// From `Symbol.for`.
    Registered,
    /// A private name, whose description starts with `#`, or a key of the engine's own. It is never listed, is not
    /// inherited, and bypasses proxies.
    Private,
}

#[repr(C)]
pub struct SymbolCell {
    header: Header,
    description: Option<JsString>,
}
cell_type!(SymbolCell, Symbol);
trace_fields!(SymbolCell { description });

/// A JavaScript symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Symbol(pub(crate) Gc<SymbolCell>);
trace_fields!(Symbol { 0 });

impl Symbol {
    pub fn new(vm: &Vm, kind: SymbolKind, description: Option<JsString>) -> Symbol {
        let header = Header::with_flags(Kind::Symbol as u8, ShapeId::SYMBOL.0, kind as u8);
        let cell = vm.allocate(SymbolCell { header, description });
        vm.heap.tenure(cell);
        Symbol(cell)
    }

    #[inline]
    pub fn description(self) -> Option<JsString> {
        self.0.description
    }

    #[inline]
    pub fn is(self, kind: SymbolKind) -> bool {
        self.0.header.flags.get() == kind as u8
    }

    /// SymbolDescriptiveString.
    pub fn descriptive_string(self, vm: &Vm) -> JsResult<JsString> {
        let opening = vm.string("Symbol(");
        self.description().map_or(Ok(opening), |text| opening.concat(vm, text))?.concat(vm, vm.string(")"))
    }

    /// `Symbol(description)`, or the bare description of a private name.
    pub fn describe(self, vm: &Vm) -> String {
        let description = self.description().map(|text| text.to_rust_string(vm)).unwrap_or_default();
        if self.is(SymbolKind::Private) { description } else { format!("Symbol({description})") }
    }
}
