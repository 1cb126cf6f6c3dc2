//! The imports and exports of a module, as the linker needs them.

use rustc_hash::FxHashMap;
use tackjs_syntax::ast::{ExportKind, Module};
pub use tackjs_syntax::ast::{ModuleRequest, RequestIndex};
use tackjs_syntax::{Name, Source, Text};

use crate::analysis::{Analysis, ScopeId};

/// What a module imports and exports.
///
/// Each imported or exported binding is a *cell*: a scope with one slot, held in a slot of the module's scope.
/// The module's code runs in two steps. Calling it makes its scope, the cells of its exports and its hoisted
/// functions, then suspends and returns the array `[coroutine, scope]`. The linker puts a cell in the slot of each
/// import. Resuming the coroutine then evaluates the module; with top-level `await` that gives a promise.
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

impl ModuleTables {
    pub(crate) fn new(source: &Source, module: &Module, analysis: &Analysis) -> ModuleTables {
        let slot_of = |name: Name| {
            let slot = analysis.declared(ScopeId::ROOT, name).and_then(|id| analysis.variable(id).slot);
            slot.expect("the analysis gives every import and export a slot")
        };
        let imported_name = |request, name: Option<Name>, position| ImportedName {
            request,
            name: name.map(|name| source.name_text(name)),
            position,
        };
        let mut tables = ModuleTables {
            requests: module.requests.clone(),
            has_top_level_await: module.has_top_level_await,
            ..ModuleTables::default()
        };
        let mut imports = FxHashMap::default();
        for import in &module.imports {
            let imported = imported_name(import.request, import.imported, import.position);
            imports.insert(import.local, imported.clone());
            tables.imports.push(ImportEntry { imported, slot: slot_of(import.local) });
        }
        for export in &module.exports {
            let (exported, imported) = match export.kind {
                ExportKind::Local { exported, local } if let Some(imported) = imports.get(&local) => {
                    (exported, imported.clone())
                }
                ExportKind::Indirect { exported, request, imported } => {
                    (exported, imported_name(request, imported, export.position))
                }
                ExportKind::Local { exported, local } => {
                    tables
                        .local_exports
                        .push(LocalExport { exported: source.name_text(exported), slot: slot_of(local) });
                    continue;
                }
                ExportKind::Star { request } => {
                    tables.star_exports.push(request);
                    continue;
                }
            };
            tables.indirect_exports.push(IndirectExport { exported: source.name_text(exported), imported });
        }
        tables
    }
}
