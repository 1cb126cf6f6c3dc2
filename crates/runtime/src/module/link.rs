//! Connects each import to the binding that it names.

use rustc_hash::FxHashSet;
use tackjs_bytecode::{CompileError, CompileErrorKind, ImportedName};
use tackjs_syntax::Text;

use super::{Binding, Body, Export, Module};
use crate::gc::AsCell;
use crate::{JsResult, StrView, Value, Vm};

pub(super) enum Unresolved {
    Missing,
    Ambiguous,
}

impl Module {
    /// Loads and links this module and all that it depends on. After a failure, a later call tries again.
    pub fn link(self, vm: &Vm) -> JsResult<()> {
        let (mut graph, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![self]);
        while let Some(module) = pending.pop() {
            if !module.is_linked.get() && seen.insert(module.as_cell()) {
                module.load_dependencies(vm)?;
                pending.extend(module.dependencies.borrow().iter().rev());
                graph.push(module);
            }
        }
        // A fault is reported in the module that is closest to its cause.
        graph.iter().rev().try_for_each(|module| module.bind_imports(vm))?;
        graph.iter().for_each(|module| module.is_linked.set(true));
        Ok(())
    }

    fn bind_imports(self, vm: &Vm) -> JsResult<()> {
        let Some(body) = &self.body else { return Ok(()) };
        for export in &body.tables().indirect_exports {
            self.resolve_import(vm, body, &export.imported)?;
        }
        for import in &body.tables().imports {
            body.scope().set(vm, import.slot, Value::from_cell(self.resolve_import(vm, body, &import.imported)?));
        }
        Ok(())
    }

    fn resolve_import(self, vm: &Vm, body: &Body, imported: &ImportedName) -> JsResult<Binding> {
        vm.poll()?;
        let provider = self.dependency(imported.request);
        let Some(name) = &imported.name else { return Ok(provider.namespace_binding(vm)) };
        provider.resolve_export(vm, name).map_err(|problem| {
            let specifier = StrView::from(&body.tables().requests[imported.request.0 as usize].specifier);
            let problem = match problem {
                Unresolved::Missing => "does not provide an export named",
                Unresolved::Ambiguous => "contains conflicting star exports for name",
            };
            let message = format!("The requested module '{specifier}' {problem} '{}'", StrView::from(name));
            let error = CompileError { kind: CompileErrorKind::Syntax, message, offset: imported.position };
            vm.compile_error(body.template.source(), error)
        })
    }

    /// ResolveExport: the one binding that all the paths for a name lead to.
    pub(super) fn resolve_export(self, vm: &Vm, name: &Text) -> Result<Binding, Unresolved> {
        if let Some(&Export::Local(binding)) = self.exports.0.get(name) {
            return Ok(binding);
        }
        let (mut found, mut seen, mut pending) = (None, FxHashSet::default(), vec![(self, name.clone())]);
        while let Some((module, name)) = pending.pop() {
            if !seen.insert((module.as_cell(), name.clone())) {
                continue;
            }
            let binding = match module.exports.0.get(&name) {
                Some(&Export::Local(binding)) => binding,
                Some(Export::Indirect(ImportedName { request, name: None, .. })) => {
                    module.dependency(*request).namespace_binding(vm)
                }
                Some(Export::Indirect(ImportedName { request, name: Some(name), .. })) => {
                    pending.push((module.dependency(*request), name.clone()));
                    continue;
                }
                None if StrView::from(&name) == "default" => continue,
                None => {
                    pending.extend(module.star_exports().map(|provider| (provider, name.clone())));
                    continue;
                }
            };
            if *found.get_or_insert(binding) != binding {
                return Err(Unresolved::Ambiguous);
            }
        }
        found.ok_or(Unresolved::Missing)
    }

    /// The names that this module might export. Some of them may not resolve.
    pub(super) fn candidate_names(self) -> FxHashSet<Text> {
        let (mut names, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![self]);
        while let Some(module) = pending.pop() {
            if seen.insert(module.as_cell()) {
                names.extend(module.exports.0.keys().cloned());
                pending.extend(module.star_exports());
            }
        }
        names
    }
}
