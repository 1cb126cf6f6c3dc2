//! Finds the module that a request names, through the host's loader.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tackjs_bytecode::ModuleRequest;

use super::Module;
use crate::{
    ErrorKind, GcRefCell, JsResult, RealmSlot, Record, Source, StrView, Trace, Tracer, Vm, VmSlot, record_class,
    trace_fields,
};

/// Where modules come from. A failure is the message of the error that the importer gets.
pub trait ModuleLoader {
    /// The name of the module that `specifier` means in the script or module named `referrer`. A realm loads each
    /// name once.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String>;

    /// The text of the module that has this name.
    fn read(&self, name: &str) -> Result<String, String>;

    /// The properties of the module's `import.meta`.
    fn meta(&self, _name: &str) -> Vec<(String, String)> {
        Vec::new()
    }
}

#[derive(Default)]
struct LoaderSlot(RefCell<Option<Rc<dyn ModuleLoader>>>);
trace_fields!(LoaderSlot {});
impl VmSlot for LoaderSlot {}

impl Vm {
    /// Lets scripts import modules. Without a loader, every import fails.
    pub fn set_module_loader(&self, loader: Rc<dyn ModuleLoader>) {
        self.slot::<LoaderSlot>().0.replace(Some(loader));
    }

    pub(super) fn module_loader(&self) -> Option<Rc<dyn ModuleLoader>> {
        self.slot::<LoaderSlot>().0.borrow().clone()
    }
}

/// What the `type` attribute asks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Format {
    JavaScript,
    Json,
}

impl Format {
    fn of(vm: &Vm, request: &ModuleRequest) -> JsResult<Format> {
        request.attributes.iter().try_fold(Format::JavaScript, |_, (key, value)| {
            match (StrView::from(key), StrView::from(value)) {
                (key, _) if key != "type" => Err(vm.syntax_error(format!("Import attribute '{key}' is not supported"))),
                (_, value) if value == "json" => Ok(Format::Json),
                (_, value) => Err(vm.type_error(format!("Import attribute type '{value}' is not supported"))),
            }
        })
    }
}

#[derive(Default)]
struct Loaded {
    by_name: FxHashMap<(String, Format), Module>,
    by_source: FxHashMap<*const Source, Module>,
}

impl Trace for Loaded {
    fn trace(&self, tracer: &mut Tracer) {
        self.by_name.values().chain(self.by_source.values()).for_each(|module| module.trace(tracer));
    }
}

/// The modules of one realm.
#[derive(Default)]
struct Registry(GcRefCell<Loaded>);
trace_fields!(Registry { 0 });
record_class!(Registry);

fn registry(vm: &Vm) -> Record<Registry> {
    static REGISTRY: RealmSlot = RealmSlot::new();
    let registry = REGISTRY.get_or_init(vm, || Record::new(vm, Registry::default()).to_value());
    Record::from_value(registry).expect("a slot holds one type")
}

impl Module {
    /// Compiles a module in the current realm. From now on, imports of the source's file name get this one.
    pub fn from_source(vm: &Vm, source: &Rc<Source>) -> JsResult<Module> {
        let (module, registry) = (Module::compile(vm, source)?, registry(vm));
        let mut loaded = registry.0.borrow_mut(vm, registry);
        loaded.by_name.insert((source.file_name().into(), Format::JavaScript), module);
        loaded.by_source.insert(Rc::as_ptr(source), module);
        Ok(module)
    }

    /// The module of the current realm that was compiled from this source.
    pub(super) fn compiled_from(vm: &Vm, source: &Rc<Source>) -> Option<Module> {
        registry(vm).0.borrow().by_source.get(&Rc::as_ptr(source)).copied()
    }

    /// The module for a request, without those that it requests in turn.
    pub(super) fn load(vm: &Vm, request: &ModuleRequest, referrer: &str) -> JsResult<Module> {
        let (format, specifier) = (Format::of(vm, request)?, StrView::from(&request.specifier).to_string());
        let loader = vm.module_loader();
        let loader = loader.ok_or_else(|| vm.type_error(format!("Cannot import '{specifier}': there is no loader")))?;
        let failure = |message: String| vm.throw_error(ErrorKind::Error, &message);
        let (key, registry) = ((loader.resolve(&specifier, referrer).map_err(failure)?, format), registry(vm));
        if let Some(&module) = registry.0.borrow().by_name.get(&key) {
            return Ok(module);
        }
        let text = loader.read(&key.0).map_err(failure)?;
        vm.note_external_memory(text.len());
        if format == Format::JavaScript {
            return Module::from_source(vm, &Rc::new(Source::new(key.0, text)));
        }
        vm.check_string_length(text.len())?;
        let module = Module::of_value(vm, (vm.hooks.library.parse_json)(vm, vm.string(&text))?);
        registry.0.borrow_mut(vm, registry).by_name.insert(key, module);
        Ok(module)
    }

    /// Loads the modules that this one requests and still lacks.
    pub(super) fn load_dependencies(self, vm: &Vm) -> JsResult<()> {
        let Some(body) = &self.body else { return Ok(()) };
        let loaded = self.dependencies.borrow().len();
        for request in &body.tables().requests[loaded..] {
            vm.poll()?;
            let dependency = Module::load(vm, request, body.template.source().file_name())?;
            self.dependencies.borrow_mut(vm, self).push(dependency);
        }
        Ok(())
    }
}
