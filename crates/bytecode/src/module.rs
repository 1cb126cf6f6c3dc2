//! The imports and exports of a module, as the linker needs them.
//!
//! Each imported or exported binding is a *cell*: a scope with one slot, held in a slot of the module's scope.
//! The module's code runs in two steps. Calling it makes its scope, the cells of its exports and its hoisted
//! functions, then suspends and returns the array `[coroutine, scope]`. The linker puts a cell in the slot of each
//! import. Resuming the coroutine then evaluates the module; with top-level `await` that gives a promise.

use tackjs_syntax::Text;
pub use tackjs_syntax::ast::{ModuleRequest, RequestIndex};

#[derive(Debug, Default)]
pub struct ModuleTables {
    /// In source order. A request may repeat.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    pub local_exports: Vec<LocalExport>,
    /// These include the imports that are exported again.
    pub indirect_exports: Vec<IndirectExport>,
    pub star_exports: Vec<RequestIndex>,
    pub has_top_level_await: bool,
}

/// Something that another module provides.
#[derive(Clone, Debug)]
pub struct ImportedName {
    pub request: RequestIndex,
    /// `None` stands for the namespace object.
    pub name: Option<Text>,
    /// A byte offset for error messages.
    pub position: u32,
}

#[derive(Clone, Debug)]
pub struct ImportEntry {
    pub imported: ImportedName,
    /// The slot of the module's scope that receives the cell.
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub struct LocalExport {
    pub exported: Text,
    /// The slot of the module's scope that holds the cell.
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub struct IndirectExport {
    pub exported: Text,
    pub imported: ImportedName,
}
