//! ES modules, and where their imports come from.

use std::rc::{Rc, Weak};

use tackjs_runtime::{Promise, Source, Vm};

use crate::function::contain_panic;
use crate::{Context, Result, Runtime, Value};

/// Answers `import` declarations and `import()`. An error's message goes to the script that imports.
pub trait ModuleLoader {
    /// The name of the module that `specifier` means in the script or module named `referrer`. A context loads each
    /// name once.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String>;

    /// The text of the module that has this name.
    fn read(&self, name: &str) -> Result<String>;

    /// The properties of the module's `import.meta`.
    fn meta(&self, _name: &str) -> Vec<(String, String)> {
        Vec::new()
    }
}

/// Keeps a loader's panics out of the engine.
struct Contained<L> {
    loader: L,
    vm: Weak<Box<Vm>>,
}

impl<L> Contained<L> {
    fn ask<T>(&self, question: impl FnOnce(&L) -> Result<T>) -> std::result::Result<T, String> {
        let vm = self.vm.upgrade().expect("whoever runs a script holds its runtime");
        // After a panic the script is being terminated, so nobody reads the message.
        let answer = contain_panic(&vm, || Ok(question(&self.loader))).map_err(|_| String::new())?;
        answer.map_err(|error| error.summary())
    }
}

impl<L: ModuleLoader> tackjs_runtime::module::ModuleLoader for Contained<L> {
    fn resolve(&self, specifier: &str, referrer: &str) -> std::result::Result<String, String> {
        self.ask(|loader| loader.resolve(specifier, referrer))
    }

    fn read(&self, name: &str) -> std::result::Result<String, String> {
        self.ask(|loader| loader.read(name))
    }

    fn meta(&self, name: &str) -> Vec<(String, String)> {
        self.ask(|loader| Ok(loader.meta(name))).unwrap_or_default()
    }
}

impl Runtime {
    /// Lets the scripts of every context import modules. Without a loader, every import fails.
    pub fn set_module_loader(&self, loader: impl ModuleLoader + 'static) {
        self.vm().set_module_loader(Rc::new(Contained { loader, vm: self.downgrade() }));
    }
}

/// A module that has started to run.
#[derive(Clone, Debug)]
pub struct Module {
    exports: Value,
    completion: Value,
}

impl Module {
    /// The namespace object, with a property for each export.
    pub fn exports(&self) -> &Value {
        &self.exports
    }

    /// Whether the module has run to its end, or the error that it ended with. One that awaits at its top level goes on
    /// in [`Runtime::run_jobs`].
    pub fn is_finished(&self, context: &Context) -> Result<bool> {
        context.enter(|vm| match Promise::from_value(vm, self.completion.raw(vm)?).and_then(Promise::outcome) {
            Some(Err(reason)) => Err(vm.throw(reason)),
            outcome => Ok(outcome.is_some()),
        })
    }
}

impl Context {
    /// Loads a module's imports, and runs them and it as far as they go without waiting. From now on, an import that
    /// resolves to `name` gets this module.
    pub fn eval_module(&self, name: &str, source: impl Into<String>) -> Result<Module> {
        let source = Rc::new(Source::new(name, source.into()));
        let module = self.enter(|vm| {
            let module = tackjs_runtime::module::Module::from_source(vm, &source)?;
            let completion = module.evaluate(vm)?;
            completion.mark_handled();
            Ok(Module { exports: Value::new(vm, module.namespace(vm)), completion: Value::new(vm, completion.into()) })
        })?;
        module.is_finished(self).map(|_| module)
    }
}
