//! Modules: loading, linking and evaluating them.
//!
//! A realm keeps every module that it has loaded, so lists of modules need no rooting. Each walk over the graph has
//! a work list, and its depth costs no native stack.

mod dynamic;
mod evaluate;
mod link;
mod load;
mod namespace;

use std::cell::Cell;
use std::rc::Rc;

pub(crate) use dynamic::{dynamic_import, import_meta};
use evaluate::Evaluation;
pub use load::ModuleLoader;
pub use namespace::Namespace;
use rustc_hash::FxHashMap;
use tackjs_bytecode::{ImportedName, ModuleTables, RequestIndex};
use tackjs_syntax::Text;

use crate::{
    Closure, Coroutine, Field, FunctionTemplate, Gc, GcRefCell, JsResult, Object, Record, Scope, Source, Trace, Tracer,
    Value, Vm, record_class, trace_fields,
};

/// A scope whose one slot is a binding that modules share.
type Binding = Gc<Scope>;

fn new_binding(vm: &Vm, value: Value) -> Binding {
    let binding = Scope::new(vm, Value::UNDEFINED, 1, 0);
    binding.set(vm, 0, value);
    binding
}

enum Export {
    Local(Binding),
    Indirect(ImportedName),
}

/// What a module exports by name.
struct Exports(FxHashMap<Text, Export>);

impl Trace for Exports {
    fn trace(&self, tracer: &mut Tracer) {
        for export in self.0.values() {
            if let Export::Local(binding) = export {
                binding.trace(tracer);
            }
        }
    }
}

/// The code of a module. A JSON module has none.
struct Body {
    template: Rc<FunctionTemplate>,
    scope: Value,
    coroutine: Record<Coroutine>,
}
trace_fields!(Body { scope, coroutine });

impl Body {
    fn tables(&self) -> &ModuleTables {
        self.template.module().expect("the template is that of a module")
    }

    fn scope(&self) -> Gc<Scope> {
        self.scope.downcast().expect("a module that imports or exports has a scope")
    }
}

/// The contents of a [`Module`].
pub struct ModuleData {
    body: Option<Body>,
    exports: Exports,
    /// The module for each request, once it is loaded.
    dependencies: GcRefCell<Vec<Module>>,
    /// This module and all that it depends on have their imports.
    is_linked: Cell<bool>,
    evaluation: Evaluation,
    namespace: Field<Option<Binding>>,
    meta: Field<Option<Object>>,
}
trace_fields!(ModuleData { body, exports, dependencies, evaluation, namespace, meta });
record_class!(ModuleData);

/// A module record.
pub type Module = Record<ModuleData>;

impl Module {
    fn create(vm: &Vm, body: Option<Body>, exports: FxHashMap<Text, Export>) -> Module {
        let data = ModuleData {
            body,
            exports: Exports(exports),
            dependencies: GcRefCell::default(),
            is_linked: Cell::new(false),
            evaluation: Evaluation::default(),
            namespace: Field::default(),
            meta: Field::default(),
        };
        Record::new(vm, data)
    }

    /// Compiles a module, and makes its bindings and its hoisted functions.
    fn compile(vm: &Vm, source: &Rc<Source>) -> JsResult<Module> {
        let template = tackjs_bytecode::compile_module(source, vm.stack_limit())
            .map_err(|error| vm.compile_error(source, error))?;
        let function = Closure::of_template(vm, Rc::clone(&template), Value::UNDEFINED);
        let pair = vm.call(function.into(), Value::UNDEFINED, &[])?.to_object(vm)?;
        let &[coroutine, scope] = pair.dense_elements() else { unreachable!("a module first suspends with a pair") };
        let body = Body { template, scope, coroutine: Record::from_value(coroutine).expect("it is a coroutine") };
        let local = body.tables().local_exports.iter().map(|export| {
            let binding = body.scope().get(export.slot).downcast().expect("the slot of an export holds its binding");
            (export.exported.clone(), Export::Local(binding))
        });
        let indirect = body.tables().indirect_exports.iter();
        let indirect = indirect.map(|export| (export.exported.clone(), Export::Indirect(export.imported.clone())));
        let exports = local.chain(indirect).collect();
        Ok(Module::create(vm, Some(body), exports))
    }

    /// A module that has nothing but a default export.
    fn of_value(vm: &Vm, value: Value) -> Module {
        let export = (Text::Latin1(Rc::from(*b"default")), Export::Local(new_binding(vm, value)));
        Module::create(vm, None, FxHashMap::from_iter([export]))
    }

    fn dependency(self, request: RequestIndex) -> Module {
        self.dependencies.borrow()[request.0 as usize]
    }

    fn star_exports(&self) -> impl DoubleEndedIterator<Item = Module> {
        self.body.iter().flat_map(|body| &body.tables().star_exports).map(|&request| self.dependency(request))
    }
}
